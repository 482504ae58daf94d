import { Option } from "commander";
import { InputError, quote } from "../schema/errors";
import { idleSettings } from "../schema/config/idle";
import { unusedPlugins } from "../schema/plugins/use";
import { DEFAULT_PRESET, parsePreset, presetConfig } from "../schema/presets";
import {
  MAX_SEED,
  parseChange,
  timeline,
  type Change,
  type GivenChange,
  type RunSpec,
} from "../schema/formats/run";
import { parsePath, parseWhole } from "../schema/config/values";
import { BUILT_IN_REGISTRY, registryOf, type Registry } from "../schema/registry";

export interface SpecOptions {
  /** What the flags may name, once the user's modules are loaded. */
  readonly registry?: Registry;
  readonly preset?: string;
  readonly seed?: string;
  readonly set?: readonly string[];
  readonly at?: readonly string[];
  readonly ramp?: readonly string[];
}

export function parseSet(text: string): [path: string, value: string] {
  const [, path, value] = /^([^=]*)=(.*)$/s.exec(text) ?? [];
  if (path === undefined)
    throw new InputError(`--set takes PATH=VALUE, such as entropyCoef=0.01; got ${quote(text)}.`);
  return [path.trim(), value];
}

function parseAt(text: string): GivenChange {
  const [, step, path, value] = /^([^:=]*):([^=]*)=(.*)$/s.exec(text) ?? [];
  if (path === undefined) {
    throw new InputError(`--at takes STEP:PATH=VALUE, such as 100:filter.enabled=true; got ${quote(text)}.`);
  }
  return { step, path: path.trim(), value };
}

function parseRamp(text: string): GivenChange {
  const [, step, until, path, value, to] = /^([^:=]*):([^:=]*):([^:=]*)=([^:]*):([^:]*)$/.exec(text) ?? [];
  if (path === undefined) {
    throw new InputError(
      `--ramp takes FIRST:LAST:PATH=FROM:TO, such as 0:300:entropyCoef=0.025:0.001; got ${quote(text)}.`,
    );
  }
  return { step, path: path.trim(), value, ramp: { until, to } };
}

export function rampOption(): Option {
  const help = "move a setting in a straight line between two steps, as in 0:300:entropyCoef=0.025:0.001";
  return new Option("--ramp <first:last:path=from:to>", `${help}; may be repeated`).argParser<string[]>(
    collect,
  );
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
  const { preset = DEFAULT_PRESET, seed = "1", set = [], registry } = options;
  const spec = {
    config: presetConfig(parsePreset(preset), Object.fromEntries(set.map(parseSet)), registry),
    seed: parseWhole("--seed", seed, 0, MAX_SEED),
    changes: changesOf(options),
  };
  timeline(spec);
  return spec;
}

/** Tells on stderr of each setting in the flags that cannot act in this run. */
export function warnOfIdleSettings(run: RunSpec, options: SpecOptions, steps: number): void {
  const registry = registryOf(run.config);
  const given = (options.set ?? []).map((text) => parsePath(parseSet(text)[0], registry));
  const preset = parsePreset(options.preset ?? DEFAULT_PRESET);
  for (const { message } of idleSettings({ runs: [run], given, preset, steps }))
    console.error(`warning: ${message}`);
  for (const message of unusedPlugins(
    timeline(run).map(({ config }) => config),
    registry,
  ))
    console.error(`warning: ${message}`);
}

/** Gathers the values of a flag that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}
