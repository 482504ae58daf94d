import { configure, type Config, type Path } from ".";
import { InputError } from "./errors";
import { type SettingValue } from "./settings";
import { parsePath, parseValue, parseWhole } from "./values";
import { settingOf, type Registry } from "./registry";

export const MAX_SEED = 2 ** 32 - 1;
export const MAX_STEPS = 1_000_000;

/** From `step` on, `path` has `value`. Every earlier step is untouched. */
export interface Change {
  readonly step: number;
  readonly path: Path;
  readonly value: SettingValue;
  /** The value then moves in a straight line, to reach `to` at step `until`. A later change of `path` ends that. */
  readonly ramp?: { readonly until: number; readonly to: number };
}

/** All that decides a run, given the environment's version and its base weights. */
export interface RunSpec {
  readonly config: Config;
  readonly seed: number;
  readonly changes: readonly Change[];
}

/** What a run started from. A stored run resumes only on the same. */
export interface Origin {
  readonly envVersion: number;
  readonly baseHash: string;
}

/** All that the next step reads. It needs no generator state, since streams are keyed by step. */
export interface Checkpoint {
  /** The last finished step. */
  readonly step: number;
  /** The policy's, then the critic's. */
  readonly weights: Float32Array;
  readonly firstMoments: Float32Array;
  readonly secondMoments: Float32Array;
  readonly updates: number;
  /** Running averages, early-stop counters and what methods remember, as JSON-safe data. */
  readonly memory: unknown;
}

/** A change as it comes from flags, links and files: typed or as text, and not yet checked. */
export interface GivenChange {
  readonly step?: unknown;
  readonly path: string;
  readonly value?: unknown;
  readonly ramp?: { readonly until?: unknown; readonly to?: unknown };
}

export function parseChange({ step, path: given, value, ramp }: GivenChange, registry: Registry): Change {
  const path = parsePath(given, registry);
  const setting = registry.settings[path];
  if (!setting.live) throw new InputError(`${path} cannot change during a run; set it at the start.`);
  if (ramp && typeof setting.default !== "number")
    throw new InputError(`${path} is not a number, so it cannot be ramped; change it at one step.`);
  const change = {
    step: parseWhole("The step of a change", step, 0, MAX_STEPS),
    path,
    value: parseValue(path, setting, value),
  };
  if (!ramp) return change;
  const until = parseWhole("The last step of a ramp", ramp.until, change.step + 1, MAX_STEPS);
  return { ...change, ramp: { until, to: parseValue(path, setting, ramp.to) as number } };
}

/** Where these ramps stand at a step. */
function rampValues(config: Config, ramps: readonly Change[], at: number): Partial<Config> {
  return Object.fromEntries(
    ramps.map(({ step, path, value, ramp }) => {
      const { until, to } = ramp!;
      const exact = at >= until ? to : Number(value) + ((to - Number(value)) * (at - step)) / (until - step);
      return [path, settingOf(config, path).type === "integer" ? Math.round(exact) : exact];
    }),
  );
}

/** The steps from one change, or the end of a ramp, to the next. */
export interface Period {
  readonly from: number;
  /** That of step `from`. */
  readonly config: Config;
  /** Those that go on moving it. */
  readonly ramps: readonly Change[];
}

/**
 * A run's periods, in order of step. Changes of one step apply together, and later entries win. Throws if any
 * of the configs cannot work.
 */
export function timeline({ config, changes }: Omit<RunSpec, "seed">): Period[] {
  const periods: Period[] = [{ from: 0, config, ramps: [] }];
  const steps = changes.flatMap(({ step, ramp }) => (ramp ? [step, ramp.until] : step));
  for (const from of [...new Set(steps)].sort((a, b) => a - b)) {
    const before = periods[periods.length - 1];
    const together = new Map(
      changes.filter(({ step }) => step === from).map((change) => [change.path, change]),
    );
    const going = before.ramps.filter(({ path }) => !together.has(path));
    const ramps = [...going, ...together.values()].filter(({ ramp }) => ramp && ramp.until > from);
    const values = Object.fromEntries([...together].map(([path, { value }]) => [path, value]));
    try {
      periods.push({
        from,
        config: configure(before.config, { ...rampValues(config, going, from), ...values }),
        ramps,
      });
      // A value between two good ones may be bad, as a quartile of 1.5 is.
      if (ramps.length > 0)
        configure(periods[periods.length - 1].config, rampValues(config, ramps, from + 1));
    } catch (error) {
      throw new InputError(`From step ${from}: ${(error as Error).message}`, { cause: error });
    }
  }
  return periods;
}

export function configIn(periods: readonly Period[], step: number): Config {
  const { config, ramps } = periods.findLast(({ from }) => from <= step) ?? periods[0];
  return ramps.length > 0 ? { ...config, ...rampValues(config, ramps, step) } : config;
}

/** The config that step number `step` trains with, unless a controller changes it. */
export function configAt(spec: Omit<RunSpec, "seed">, step: number): Config {
  return configIn(timeline(spec), step);
}
