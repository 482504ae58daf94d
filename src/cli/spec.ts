import { InputError, quote } from "../schema/errors";
import { idleSettings } from "../schema/idle";
import { DEFAULT_PRESET, parsePreset, presetConfig } from "../schema/presets";
import { MAX_SEED, parseChange, timeline, type Change, type RunSpec } from "../schema/run";
import { parsePath, parseWhole } from "../schema/values";

export interface SpecOptions {
  readonly preset?: string;
  readonly seed?: string;
  readonly set?: readonly string[];
  readonly at?: readonly string[];
}

export function parseSet(text: string): [path: string, value: string] {
  const [, path, value] = /^([^=]*)=(.*)$/s.exec(text) ?? [];
  if (path === undefined)
    throw new InputError(`--set takes PATH=VALUE, such as entropyCoef=0.01; got ${quote(text)}.`);
  return [path.trim(), value];
}

export function parseAt(text: string): Change {
  const [, step, path, value] = /^([^:=]*):([^=]*)=(.*)$/s.exec(text) ?? [];
  if (path === undefined) {
    throw new InputError(`--at takes STEP:PATH=VALUE, such as 100:filter.enabled=true; got ${quote(text)}.`);
  }
  return parseChange(step, path.trim(), value);
}

/** The run that the flags describe, checked to its last change before any training starts. */
export function specOf({ preset = DEFAULT_PRESET, seed = "1", set = [], at = [] }: SpecOptions): RunSpec {
  const spec = {
    config: presetConfig(parsePreset(preset), Object.fromEntries(set.map(parseSet))),
    seed: parseWhole("--seed", seed, 0, MAX_SEED),
    changes: at.map(parseAt),
  };
  timeline(spec);
  return spec;
}

/** Tells on stderr of each setting in the flags that cannot act in this run. */
export function warnOfIdleSettings(run: RunSpec, options: SpecOptions, steps: number): void {
  const given = (options.set ?? []).map((text) => parsePath(parseSet(text)[0]));
  const preset = parsePreset(options.preset ?? DEFAULT_PRESET);
  for (const { message } of idleSettings({ runs: [run], given, preset, steps }))
    console.error(`warning: ${message}`);
}

/** Gathers the values of a flag that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
