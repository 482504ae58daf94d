/** Pure edits of an experiment's arms. Each throws an InputError, or gives an experiment that can run. */
import { ALGORITHMS, type AlgorithmName } from "../../schema/algorithms";
import { withCompanions } from "../../schema/companions";
import {
  configure,
  differences,
  parseOverrides,
  type Config,
  type Overrides,
  type Path,
} from "../../schema/config";
import { InputError } from "../../schema/errors";
import { MAX_ARMS, MAX_CHANGES, type Arm, type Experiment } from "../../schema/experiment";
import { configAt, parseChange, timeline, type Change } from "../../schema/run";
import type { SettingValue } from "../../schema/settings";
import { describeValues, unusedName } from "./names";
import type { Marker } from "./types";

export { isRemedyOn } from "./remedy";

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

export function markersOf(experiment: Experiment): Marker[] {
  return experiment.arms.flatMap(({ id, fork, changes }) => {
    const made = changes.filter(({ step }) => step > (fork?.step ?? 0));
    return [...new Set(made.map(({ step }) => step))].map((step) => {
      const together = made.filter((change) => change.step === step);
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

/**
 * The parent's changes for a fork that has `overrides` from `step` on. It has them all, those of that step and later
 * ones too, so that the two differ only in the overrides. Later changes of the overridden settings are left out.
 */
function inherited(config: Config, changes: readonly Change[], step: number, overrides: Overrides): Change[] {
  const usual = configAt({ config, changes }, step);
  const altered = configure(usual, overrides);
  const held = new Set([...Object.keys(parseOverrides(overrides)), ...differences(usual, altered)] as Path[]);
  const kept = changes.flatMap((change): Change[] => {
    if (change.step <= step) return [change];
    if (held.has(change.path)) return [];
    // A later algorithm brings its bundle, which the overrides must outlast.
    const bundle = change.path === "algorithm" ? ALGORITHMS[change.value as AlgorithmName].settings : {};
    const restated = [...held].filter((path) => path in bundle);
    return [change, ...restated.map((path) => parseChange(change.step, path, altered[path]))];
  });
  return merged(config, kept, step, overrides);
}

/** Adds an arm that shares its parent's steps up to `fork.step`, and then differs from it only by `overrides`. */
export function forkArm(
  experiment: Experiment,
  { id, fork, name }: { id: number; fork: NonNullable<Arm["fork"]>; name?: string },
  overrides: Overrides,
): Experiment {
  const { arms, config, locked } = experiment;
  if (arms.length >= MAX_ARMS) {
    const wayOut = locked.includes("arms") ? "Reset begins again with fewer" : "remove one first";
    throw new InputError(`That needs a new arm, and there can be at most ${MAX_ARMS} arms; ${wayOut}.`);
  }
  const arm: Arm = {
    id,
    name: unusedName(arms, name || describeValues(parseOverrides(overrides)) || `Fork at step ${fork.step}`),
    colour: [...Array(MAX_ARMS).keys()].findIndex((colour) => arms.every((other) => other.colour !== colour)),
    fork,
    changes: inherited(config, armOf(experiment, fork.parent).changes, fork.step + 1, overrides),
  };
  return { ...experiment, arms: [...arms, arm] };
}

/**
 * Adds the control for an arm's filter: as many groups, chosen at random. If the filter is already on after `step`,
 * the control leaves where it came on, or it would start with the filter's gains.
 */
export function withRandomControl(
  experiment: Experiment,
  id: number,
  parent: number,
  step: number,
): Experiment {
  const { changes } = armOf(experiment, parent);
  const stages = timeline({ config: experiment.config, changes }).filter(({ from }) => from <= step + 1);
  const cameOn = stages.at(stages.findLastIndex(({ config }) => !config["filter.enabled"]) + 1);
  const first = Math.max(1, cameOn?.from ?? step + 1);
  // Beside a filter, the control goes off and on with it.
  const random = { "filter.strategy": "random", ...(!cameOn && { "filter.enabled": true }) };
  const { overrides } = withCompanions(configAt({ config: experiment.config, changes }, first), random);
  return forkArm(experiment, { id, fork: { parent, step: first - 1 }, name: "Random filter" }, overrides);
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
