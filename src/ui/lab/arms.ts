/** Pure edits of an experiment's arms. Each throws an InputError, or gives an experiment that can run. */
import { ALGORITHMS } from "../../schema/algorithms";
import {
  configure,
  differences,
  parseOverrides,
  type Config,
  type Overrides,
  type Path,
} from "../../schema/config";
import { InputError } from "../../schema/errors";
import {
  cleanName,
  MAX_ARMS,
  MAX_CHANGES,
  MAX_NAME_LENGTH,
  type Arm,
  type Experiment,
} from "../../schema/experiment";
import { presetConfig, PRESETS, type PresetName } from "../../schema/presets";
import { configAt, parseChange, timeline, type Change } from "../../schema/run";
import { SETTINGS, type SettingValue } from "../../schema/settings";
import type { Marker } from "./types";

export function armOf(experiment: Experiment, armId: number): Arm {
  const arm = experiment.arms.find(({ id }) => id === armId);
  if (!arm) throw new InputError("That arm has been removed.");
  return arm;
}

export function armConfig({ config }: Experiment, { changes }: Arm, step: number): Config {
  return configAt({ config, changes }, step);
}

/** The settings in which the arms differ at `step`, with each arm's value in the order of the arms. */
export function armDifferences(
  experiment: Experiment,
  step: number,
): { path: Path; values: SettingValue[] }[] {
  const configs = experiment.arms.map((arm) => armConfig(experiment, arm, step));
  const paths = new Set(configs.flatMap((config) => differences(configs[0], config)));
  return [...paths].map((path) => ({ path, values: configs.map((config) => config[path]) }));
}

export function isRemedyOn(preset: PresetName, config: Config): boolean {
  return Object.entries(PRESETS[preset].remedy.settings).every(
    ([path, value]) => config[path as Path] === value,
  );
}

/** What the main switch sets. Off goes back to the preset's own values. */
export function remedySettings(preset: PresetName, on: boolean): Overrides {
  const { settings } = PRESETS[preset].remedy;
  const own = presetConfig(preset);
  return on ? settings : Object.fromEntries(Object.keys(settings).map((path) => [path, own[path as Path]]));
}

/** Values in a few words, such as "Filter on" or "Entropy bonus 0.01". An algorithm stands for its bundle. */
export function describeValues(values: Partial<Config>): string {
  const shown = values.algorithm ? { algorithm: values.algorithm } : values;
  return Object.entries(shown)
    .map(([path, value]) => {
      const word = typeof value === "boolean" ? (value ? "on" : "off") : value;
      return `${path === "filter.enabled" ? "Filter" : SETTINGS[path as Path].label} ${word}`;
    })
    .join(", ");
}

export function markersOf(experiment: Experiment): Marker[] {
  return experiment.arms.flatMap(({ id, fork, changes }) => {
    const own = changes.filter(({ step }) => step > (fork?.step ?? 0));
    return [...new Set(own.map(({ step }) => step))].map((step) => {
      const together = own.filter((change) => change.step === step);
      const label = describeValues(Object.fromEntries(together.map(({ path, value }) => [path, value])));
      return { armId: id, step, label, paths: together.map(({ path }) => path) };
    });
  });
}

/** `changes` with `overrides` from `step` on. Only what differs from the step before is kept, bundles spelled out. */
function merged(config: Config, changes: readonly Change[], step: number, overrides: Overrides): Change[] {
  const before = configAt({ config, changes }, step - 1);
  const after = configure(configAt({ config, changes }, step), overrides);
  const changed = differences(before, after);
  // A change of algorithm brings its bundle again on replay, so values that resist the bundle are stated too.
  const replayed = { ...before, ...bundleOf(before, after) };
  const paths = new Set([...changed, ...differences(replayed, after)]);
  const result = [
    ...changes.filter((change) => change.step < step),
    ...[...paths].map((path) => parseChange(step, path, after[path])),
    ...changes.filter((change) => change.step > step),
  ];
  if (result.length > MAX_CHANGES) throw new InputError(`An arm can hold at most ${MAX_CHANGES} changes.`);
  timeline({ config, changes: result });
  return result;
}

function bundleOf(before: Config, after: Config): Partial<Config> {
  return before.algorithm === after.algorithm ? {} : ALGORITHMS[after.algorithm].settings;
}

/** Changes one arm from `step` on. Arms that share that step with it no longer do, and their forks say so. */
export function changeArm(
  experiment: Experiment,
  armId: number,
  step: number,
  overrides: Overrides,
): Experiment {
  const changes = merged(experiment.config, armOf(experiment, armId).changes, step, overrides);
  return replaceFuture(experiment, armId, step - 1, changes);
}

/** Gives an arm other `changes`, which agree with its old ones up to `lastKept`. */
export function replaceFuture(
  experiment: Experiment,
  armId: number,
  lastKept: number,
  changes: readonly Change[],
): Experiment {
  const arms = experiment.arms.map((arm) => {
    const related = arm.fork && (arm.id === armId || arm.fork.parent === armId);
    const fork = related ? { ...arm.fork, step: Math.min(arm.fork.step, lastKept) } : arm.fork;
    return { ...arm, fork, changes: arm.id === armId ? changes : arm.changes };
  });
  return { ...experiment, arms };
}

function unusedName(arms: readonly Arm[], wanted: string): string {
  const stem = cleanName(wanted).slice(0, MAX_NAME_LENGTH - 2);
  const names = [stem, ...arms.map((_, index) => `${stem} ${index + 2}`)];
  return names.find((name) => arms.every((arm) => arm.name !== name)) ?? stem;
}

/** Adds an arm that shares its parent's steps up to `fork.step`, and has `overrides` from the next. */
export function forkArm(
  experiment: Experiment,
  { id, fork, name }: { id: number; fork: NonNullable<Arm["fork"]>; name?: string },
  overrides: Overrides,
): Experiment {
  const { arms, config } = experiment;
  if (arms.length >= MAX_ARMS)
    throw new InputError(`There can be at most ${MAX_ARMS} arms; remove one first.`);
  const parent = armOf(experiment, fork.parent);
  const past = parent.changes.filter(({ step }) => step <= fork.step);
  const arm: Arm = {
    id,
    name: unusedName(arms, name || describeValues(parseOverrides(overrides)) || `Fork at step ${fork.step}`),
    colour: [...Array(MAX_ARMS).keys()].findIndex((colour) => arms.every((other) => other.colour !== colour)),
    fork,
    changes: merged(config, past, fork.step + 1, overrides),
  };
  return { ...experiment, arms: [...arms, arm] };
}

/**
 * Adds the control for an arm's filter: as many groups, chosen at random. If the filter is already on after `step`,
 * the control leaves where it came on and repeats the arm's later changes, or it would start with the filter's gains.
 */
export function withRandomControl(
  experiment: Experiment,
  id: number,
  parent: number,
  step: number,
): Experiment {
  const { changes } = armOf(experiment, parent);
  const stages = timeline({ config: experiment.config, changes }).filter(({ from }) => from <= step + 1);
  const lastOff = stages.findLastIndex(({ config }) => !config["filter.enabled"]);
  const filtered = stages.slice(lastOff + 1);
  const first = Math.max(1, filtered[0]?.from ?? step + 1);
  const random = { "filter.enabled": true, "filter.strategy": "random" };
  const forked = forkArm(experiment, { id, fork: { parent, step: first - 1 }, name: "Random filter" }, {});
  return (filtered.length > 0 ? filtered : stages.slice(-1)).reduce(
    (result, { from, config }) => changeArm(result, id, Math.max(from, first), { ...config, ...random }),
    forked,
  );
}

/** Its forks pass to its own parent, for as long as they share that one's past. */
export function withoutArm(experiment: Experiment, armId: number): Experiment {
  if (experiment.arms.length === 1) throw new InputError("The last arm cannot be removed.");
  const { fork: above } = armOf(experiment, armId);
  const arms = experiment.arms
    .filter(({ id }) => id !== armId)
    .map((arm) =>
      arm.fork?.parent === armId
        ? { ...arm, fork: above && { parent: above.parent, step: Math.min(above.step, arm.fork.step) } }
        : arm,
    );
  return { ...experiment, arms };
}

/** The first arm as it began, with nothing that was done to the run later. */
export function openingArms({ arms: [first] }: Experiment): Arm[] {
  return [{ ...first, fork: undefined, changes: first.changes.filter(({ step }) => step <= 1) }];
}
