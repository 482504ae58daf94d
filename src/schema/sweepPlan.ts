import * as z from "zod/mini";
import { parseOverrides, type Config, type Path } from "./config";
import { InputError, quote } from "./errors";
import { OWN_ENVIRONMENTS, type OwnEnvironment } from "./own";
import { parseShape } from "./parseExperiment";
import { parsePreset, presetConfig, type PresetName } from "./presets";
import { MAX_SEED, parseChange, timeline, type Change, type RunSpec } from "./run";
import { SETTINGS, type SettingValue } from "./settings";
import type { Job } from "./sweep";
import { parsePath, parseValue, parseWhole } from "./values";

export const MAX_RUNS = 10_000;
/** The metrics of a longer run could pass the size that can be stored in one piece. */
export const MAX_SWEEP_STEPS = 100_000;

/** A setting and the values to try: from the start or, with `step`, from that step on. */
export interface Axis {
  readonly path: Path;
  readonly step?: number;
  readonly values: readonly SettingValue[];
}

/** Every combination of the axes' values, on seeds `seed` to `seed + seeds − 1`. Equal sweeps give equal JSON. */
export interface Sweep {
  readonly preset: PresetName;
  readonly set: Partial<Config>;
  readonly changes: readonly Change[];
  readonly axes: readonly Axis[];
  readonly seed: number;
  readonly seeds: number;
  readonly steps: number;
  /** The digests of the user's modules that it trains on. After an edit of one, it is another sweep. */
  readonly modules: readonly string[];
}

/** One combination. */
export interface SweepArm extends Omit<RunSpec, "seed"> {
  readonly name: string;
  /** One for each axis. */
  readonly values: readonly SettingValue[];
}

/** A run's `index` counts arms first, so that a sweep cut short has its first seeds on every arm. */
export interface SweepRun {
  readonly index: number;
  readonly arm: number;
  readonly seed: number;
}

export interface Plan {
  readonly sweep: Sweep;
  readonly arms: readonly SweepArm[];
  readonly runs: readonly SweepRun[];
}

const SWEEP = z.object({
  preset: z.string(),
  set: z.record(z.string(), z.unknown()),
  changes: z.array(z.object({ step: z.unknown(), path: z.string(), value: z.unknown() })),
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

function parseAxis(given: z.infer<typeof SWEEP>["axes"][number], lastStep: number): Axis {
  const path = parsePath(given.path);
  if (SETTINGS[path].type === "text")
    throw new InputError(`${path} holds your own task, and cannot vary within a sweep.`);
  if (given.values.length === 0) throw new InputError(`${path} has no values to try.`);
  const values = given.values.map((value) => parseValue(path, SETTINGS[path], value));
  const twice = values.find((value, place) => values.indexOf(value) < place);
  if (twice !== undefined) throw new InputError(`${path} has the value ${twice} twice.`);
  if (given.step === undefined) return { path, values };
  const { step } = parseChange(given.step, path, values[0]);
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

function modulesOf({ set, axes }: Pick<Sweep, "set" | "axes">): OwnEnvironment[] {
  const names = axes.find(({ path }) => path === "env")?.values ?? [set.env];
  return names.flatMap((name) => OWN_ENVIRONMENTS.get(name as Config["env"]) ?? []);
}

/** Refuses to add runs of an edited module to those of the old one. */
export function checkModules(sweep: Sweep): void {
  const edited = modulesOf(sweep).find(({ digest }) => !sweep.modules.includes(digest));
  if (edited) throw new InputError(`${edited.file} has changed since this sweep began, so start a new one.`);
}

/** A sweep from flags, a form or a file, with its values typed or as text. Its size is checked first. */
export function parseSweep(input: unknown): Sweep {
  const given = parseShape(SWEEP, input);
  const seeds = parseWhole("The number of seeds", given.seeds, 1, MAX_SEED);
  const runs = given.axes.reduce((count, { values }) => count * values.length, seeds);
  if (runs > MAX_RUNS) {
    const factors = [...given.axes.map(({ values }) => values.length), `${seeds} seeds`].join(" × ");
    throw new InputError(
      `This sweep has ${runs.toLocaleString("en")} runs (${factors}); the limit is ${MAX_RUNS.toLocaleString("en")}.`,
    );
  }
  if (given.modules?.length && OWN_ENVIRONMENTS.size === 0)
    throw new InputError("It trains on an environment of your own, which is not loaded; add --env FILE.");
  const steps = parseWhole("The number of steps", given.steps, 0, MAX_SWEEP_STEPS);
  const set = Object.entries(parseOverrides(given.set)).sort(([a], [b]) => (a < b ? -1 : 1));
  const changes = given.changes.map(({ step, path, value }) => parseChange(step, path, value));
  const grid = {
    preset: parsePreset(given.preset),
    set: Object.fromEntries(set),
    changes: changes.sort((a, b) => a.step - b.step),
    axes: given.axes.map((axis) => parseAxis(axis, steps)),
    seed: parseWhole("The first seed", given.seed, 0, MAX_SEED - seeds + 1),
    seeds,
    steps,
  };
  const sweep = { ...grid, modules: given.modules ?? modulesOf(grid).map(({ digest }) => digest) };
  checkAxes(sweep);
  return sweep;
}

export function armCount({ axes }: Sweep): number {
  return axes.reduce((count, { values }) => count * values.length, 1);
}

function armOf({ preset, set, changes, axes }: Sweep, values: readonly SettingValue[]): SweepArm {
  const name = axes.map((axis, place) => `${axisName(axis)}=${values[place]}`).join(", ") || preset;
  const fixed = axes.flatMap(({ path, step }, place) => (step === undefined ? [[path, values[place]]] : []));
  const timed = axes.flatMap(({ path, step }, place) =>
    step === undefined ? [] : [{ step, path, value: values[place] }],
  );
  try {
    const spec = {
      config: presetConfig(preset, { ...set, ...Object.fromEntries(fixed) }),
      changes: [...changes, ...timed].sort((a, b) => a.step - b.step),
    };
    timeline(spec);
    return { ...spec, name, values };
  } catch (error) {
    if (axes.length === 0) throw error;
    throw new InputError(`With ${name}: ${(error as Error).message}`, { cause: error });
  }
}

/** Spells out every arm and run, the last axis varying fastest. Throws if any arm cannot work. */
export function planOf(sweep: Sweep): Plan {
  const combinations = sweep.axes.reduce<SettingValue[][]>(
    (heads, { values }) => heads.flatMap((head) => values.map((value) => [...head, value])),
    [[]],
  );
  const arms = combinations.map((values) => armOf(sweep, values));
  const runs = Array.from({ length: arms.length * sweep.seeds }, (_, index) => ({
    index,
    arm: index % arms.length,
    seed: sweep.seed + Math.floor(index / arms.length),
  }));
  return { sweep, arms, runs };
}

/** In order of seed. */
export function runsOfArm({ sweep, arms, runs }: Plan, arm: number): SweepRun[] {
  return Array.from({ length: sweep.seeds }, (_, offset) => runs[offset * arms.length + arm]);
}

export function jobOf({ sweep, arms }: Plan, { arm, seed }: SweepRun): Job {
  return { config: arms[arm].config, changes: arms[arm].changes, seed, steps: sweep.steps };
}

export function runName({ arms }: Plan, { arm, seed }: SweepRun): string {
  return `${arms[arm].name}, seed ${seed}`;
}

function shellWord(word: string): string {
  return /^[\w.,:=+@/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The settings that hold the user's own problems, and the flags that read those from a file. */
const FILE_FLAGS: Partial<Record<Path, string>> = {
  "sokoban.levels": "--levels",
  "bandit.arms": "--payoffs",
};
const LONGEST_INLINE = 200;

function setFlag([path, value]: [string, SettingValue]): string[] {
  const flag = String(value).length > LONGEST_INLINE && FILE_FLAGS[path as Path];
  return flag ? [flag, "YOUR-FILE"] : ["--set", `${path}=${value}`];
}

/** The command line that runs this sweep. */
export function commandOf({ preset, set, changes, axes, seed, seeds, steps }: Sweep): string {
  const words = [
    ...modulesOf({ set, axes }).map(({ file }) => ["--env", file]),
    ["--preset", preset],
    ...Object.entries(set).map(setFlag),
    ...changes.map(({ step, path, value }) => ["--at", `${step}:${path}=${value}`]),
    ...axes.map((axis) => ["--grid", `${axisName(axis)}=${axis.values.join(",")}`]),
    seed === 1 ? [] : ["--seed", String(seed)],
    ["--seeds", String(seeds), "--steps", String(steps)],
  ];
  return `collapse-lab sweep ${words.flat().map(shellWord).join(" ")}`;
}
