import * as z from "zod/mini";
import type { Config, Overrides, Path } from "../../config";
import { holdsTask } from "../../config/settings";
import { InputError, quote } from "../../config/errors";
import { parseShape, VALUES } from "../../formats/parseExperiment";
import { parsePreset, presetConfig, type PresetName } from "../../config/presets";
import { parseChange, timeline, type Change } from "../../config/run";
import { type SettingValue } from "../../config/settings";
import { changeFlags, CHANGES, commandLine, setFlags, sortedChanges, sortedSettings } from "./flags";
import { checkLoaded, digestsOf, moduleFlags, namedIn, type WithModules } from "./modules";
import { parseSeeds, parseSteps, withRuns, type Plan, type Seeds, type SweepArm } from "./runs";
import { parsePath, parseValue } from "../../config/values";
import { BUILT_IN_REGISTRY, registryOf, type Registry } from "../../config/registry";

/** A setting and the values to try: from the start or, with `step`, from that step on. */
export interface Axis {
  readonly path: Path;
  readonly step?: number;
  readonly values: readonly SettingValue[];
}

/** Every combination of the axes' values, on every seed. Equal sweeps give equal JSON. */
export interface Sweep extends Seeds, WithModules {
  readonly preset: PresetName;
  readonly set: Partial<Config>;
  readonly changes: readonly Change[];
  readonly axes: readonly Axis[];
  readonly steps: number;
}

const SWEEP = z.object({
  preset: z.string(),
  set: VALUES,
  changes: CHANGES,
  axes: z.array(z.object({ path: z.string(), step: z.optional(z.unknown()), values: z.array(z.unknown()) })),
  seed: z.unknown(),
  seeds: z.unknown(),
  steps: z.unknown(),
  modules: z.optional(z.array(z.string())),
});

export function axisName({ path, step }: Pick<Axis, "path" | "step">): string {
  return step === undefined ? path : `${step}:${path}`;
}

/** A typed list, whose values may stand between commas, semicolons or spaces. */
export function splitValues(path: string, text: string): string[] {
  if (/\d,0\d/.test(text) || (text.includes(";") && /\d,\d/.test(text))) {
    throw new InputError(
      `The values of ${path} seem to have a comma inside a number; got ${quote(text)}. Write them as in 0.01, 0.5, 1024.`,
    );
  }
  return text.split(/[,;\s]+/).filter((value) => value !== "");
}

function parseAxis(given: z.infer<typeof SWEEP>["axes"][number], lastStep: number, registry: Registry): Axis {
  const path = parsePath(given.path, registry);
  const setting = registry.settings[path];
  if (holdsTask(setting))
    throw new InputError(`${path} holds your own task, and cannot vary within a sweep.`);
  if (given.values.length === 0) throw new InputError(`${path} has no values to try.`);
  const values = given.values.map((value) => parseValue(path, setting, value));
  const twice = values.find((value, place) => values.indexOf(value) < place);
  if (twice !== undefined) throw new InputError(`${path} has the value ${twice} twice.`);
  if (given.step === undefined) return { path, values };
  const { step } = parseChange({ step: given.step, path, value: values[0] }, registry);
  if (step > lastStep)
    throw new InputError(`${path} would vary from step ${step}, but the last is ${lastStep}.`);
  return { path, step, values };
}

/** An axis that something else overrides would give arms that differ only in name. */
function checkAxes({ axes, set, changes }: Sweep): void {
  for (const [place, axis] of axes.entries()) {
    const { path, step } = axis;
    if (axes.slice(0, place).some((other) => axisName(other) === axisName(axis)))
      throw new InputError(`${path} is in the grid twice; list all its values in one place.`);
    if (step === undefined && Object.hasOwn(set, path))
      throw new InputError(`${path} is both set and in the grid; leave out one of the two.`);
    const hiding = changes.find(
      (change) => change.path === path && (step ? change.step === step : change.step <= 1),
    );
    if (hiding)
      throw new InputError(`The change of ${path} at step ${hiding.step} would undo its values in the grid.`);
  }
}

function settingsIn(sweep: Pick<Sweep | z.infer<typeof SWEEP>, "set" | "changes" | "axes">): Overrides[] {
  return [
    ...namedIn(sweep),
    ...sweep.axes.flatMap(({ path, values }) => values.map((value) => ({ [path]: value }))),
  ];
}

/** A sweep from flags, a form or a file, with its values typed or as text. Its size is checked first. */
export function parseSweep(input: unknown, registry = BUILT_IN_REGISTRY): Sweep {
  const given = parseShape(SWEEP, input);
  const seeds = parseSeeds(
    given,
    given.axes.map(({ values }) => values.length),
  );
  checkLoaded(given, settingsIn(given), registry);
  const steps = parseSteps(given.steps);
  const grid = {
    preset: parsePreset(given.preset),
    set: sortedSettings(given.set, registry),
    changes: sortedChanges(given.changes, registry),
    axes: given.axes.map((axis) => parseAxis(axis, steps, registry)),
    ...seeds,
    steps,
  };
  const sweep = { ...grid, modules: given.modules ?? digestsOf(settingsIn(grid), registry) };
  checkAxes(sweep);
  return sweep;
}

function armOf({ preset, set, changes, axes, steps }: Sweep, values: readonly SettingValue[]): SweepArm {
  const name = axes.map((axis, place) => `${axisName(axis)}=${values[place]}`).join(", ") || preset;
  const fixed = axes.flatMap(({ path, step }, place) => (step === undefined ? [[path, values[place]]] : []));
  const timed = axes.flatMap(({ path, step }, place) =>
    step === undefined ? [] : [{ step, path, value: values[place] }],
  );
  try {
    const spec = {
      config: presetConfig(preset, { ...set, ...Object.fromEntries(fixed) }, registryOf(set)),
      changes: [...changes, ...timed].sort((a, b) => a.step - b.step),
    };
    timeline(spec);
    return { ...spec, name, values, preset, steps };
  } catch (error) {
    if (axes.length === 0) throw error;
    throw new InputError(`With ${name}: ${(error as Error).message}`, { cause: error });
  }
}

/** Spells out every arm and run, the last axis varying fastest. Throws if any arm cannot work. */
export function planSweep(sweep: Sweep): Plan<Sweep> {
  const combinations = sweep.axes.reduce<SettingValue[][]>(
    (heads, { values }) => heads.flatMap((head) => values.map((value) => [...head, value])),
    [[]],
  );
  const arms = combinations.map((values) => armOf(sweep, values));
  return withRuns({ sweep, columns: sweep.axes.map(axisName), arms });
}

/** The command line that runs this sweep. */
export function sweepCommand(sweep: Sweep): string {
  const { preset, set, changes, axes, seed, seeds, steps } = sweep;
  return commandLine("sweep", [
    ...moduleFlags(settingsIn(sweep), registryOf(set)),
    ["--preset", preset],
    ...setFlags(set),
    ...changeFlags(changes),
    ...axes.map((axis) => ["--grid", `${axisName(axis)}=${axis.values.join(",")}`]),
    seed === 1 ? [] : ["--seed", String(seed)],
    ["--seeds", String(seeds), "--steps", String(steps)],
  ]);
}
