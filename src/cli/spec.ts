import { InputError, quote } from "../config/errors";
import { idleSettings } from "../config/idle";
import { unusedPlugins } from "../config/plugins/use";
import { DEFAULT_PRESET, parsePreset, presetConfig } from "../config/presets";
import { MAX_SEED, parseChange, timeline, type Change, type GivenChange, type RunSpec } from "../config/run";
import { parsePath, parseWhole } from "../config/values";
import { BUILT_IN_REGISTRY, registryOf, type Registry } from "../config/registry";

export interface SpecOptions {
  /** What the flags may name, once the user's modules are loaded. */
  readonly registry?: Registry;
  readonly preset?: string;
  readonly seed?: string;
  readonly set?: readonly string[];
  readonly at?: readonly string[];
  readonly ramp?: readonly string[];
}

/** The parts of a flag's value. `form` says what the flag takes. */
export function partsOf(text: string, pattern: RegExp, form: string): string[] {
  const parts = pattern.exec(text)?.slice(1);
  if (!parts) throw new InputError(`${form}; got ${quote(text)}.`);
  return parts;
}

function parseSet(text: string): [path: string, value: string] {
  const [path, value] = partsOf(text, /^([^=]*)=(.*)$/s, "--set takes PATH=VALUE, such as entropyCoef=0.01");
  return [path.trim(), value];
}

/** The values of all `--set` flags, by path. */
export function settingsOf({ set = [] }: SpecOptions): Record<string, string> {
  return Object.fromEntries(set.map(parseSet));
}

function parseAt(text: string): GivenChange {
  const form = "--at takes STEP:PATH=VALUE, such as 100:filter.enabled=true";
  const [step, path, value] = partsOf(text, /^([^:=]*):([^=]*)=(.*)$/s, form);
  return { step, path: path.trim(), value };
}

function parseRamp(text: string): GivenChange {
  const form = "--ramp takes FIRST:LAST:PATH=FROM:TO, such as 0:300:entropyCoef=0.025:0.001";
  const [step, until, path, value, to] = partsOf(text, /^([^:=]*):([^:=]*):([^:=]*)=([^:]*):([^:]*)$/, form);
  return { step, path: path.trim(), value, ramp: { until, to } };
}

/** The changes of all `--at` and `--ramp` flags. */
export function changesOf({ at = [], ramp = [], registry = BUILT_IN_REGISTRY }: SpecOptions): Change[] {
  const changes = [...at.map(parseAt), ...ramp.map(parseRamp)].map((change) => parseChange(change, registry));
  const clash = changes.find(
    (a) => a.ramp && changes.some((b) => a !== b && a.step === b.step && a.path === b.path),
  );
  if (clash)
    throw new InputError(
      `A ramp of ${clash.path} and another change of it both begin at step ${clash.step}; keep one.`,
    );
  return changes;
}

/** The run that the flags describe, checked to its last change before any training starts. */
export function specOf(options: SpecOptions): RunSpec {
  const { preset = DEFAULT_PRESET, seed = "1", registry } = options;
  const spec = {
    config: presetConfig(parsePreset(preset), settingsOf(options), registry),
    seed: parseWhole("--seed", seed, 0, MAX_SEED),
    changes: changesOf(options),
  };
  timeline(spec);
  return spec;
}

/** Tells on stderr of each setting in the flags that cannot act in this run. */
export function warnOfIdleSettings(run: RunSpec, options: SpecOptions, steps: number): void {
  const registry = registryOf(run.config);
  const given = Object.keys(settingsOf(options)).map((path) => parsePath(path, registry));
  const preset = parsePreset(options.preset ?? DEFAULT_PRESET);
  const idle = idleSettings({ runs: [run], given, preset, steps }).map(({ message }) => message);
  const configs = timeline(run).map(({ config }) => config);
  for (const message of [...idle, ...unusedPlugins(configs, registry)]) console.error(`warning: ${message}`);
}

/** Gathers the values of a flag that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
