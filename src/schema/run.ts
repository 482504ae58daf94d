import { configure, parseOverrides, type Config, type Path } from "./config";
import { InputError } from "./errors";
import { SETTINGS, type SettingValue } from "./settings";
import { parsePath, parseWhole } from "./values";

export const MAX_SEED = 2 ** 32 - 1;
export const MAX_STEPS = 1_000_000;

/** From `step` on, `path` has `value`. Every earlier step is untouched. */
export interface Change {
  readonly step: number;
  readonly path: Path;
  readonly value: SettingValue;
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
  /** Running averages, the CARL phase and the early-stop counters, as JSON-safe data. */
  readonly memory: unknown;
}

export function parseChange(step: unknown, given: string, value: unknown): Change {
  const path = parsePath(given);
  if (!SETTINGS[path].live) throw new InputError(`${path} cannot change during a run; set it at the start.`);
  return {
    step: parseWhole("The step of a change", step, 0, MAX_STEPS),
    path,
    value: parseOverrides({ [path]: value })[path] as SettingValue,
  };
}

/**
 * The config from each change on, in order of step. Changes of one step apply together, and later entries
 * win. Throws if any of the configs cannot work.
 */
export function timeline({ config, changes }: Omit<RunSpec, "seed">): { from: number; config: Config }[] {
  const stages = [{ from: 0, config }];
  for (const from of [...new Set(changes.map(({ step }) => step))].sort((a, b) => a - b)) {
    const together = changes.filter(({ step }) => step === from).map(({ path, value }) => [path, value]);
    try {
      stages.push({
        from,
        config: configure(stages[stages.length - 1].config, Object.fromEntries(together)),
      });
    } catch (error) {
      throw new InputError(`From step ${from}: ${(error as Error).message}`, { cause: error });
    }
  }
  return stages;
}

/** The config that step number `step` trains with. */
export function configAt(spec: Omit<RunSpec, "seed">, step: number): Config {
  return timeline(spec).findLast(({ from }) => from <= step)?.config ?? spec.config;
}
