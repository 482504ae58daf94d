/** Pure edits of an experiment's arms. Each throws an InputError, or gives an experiment that can run. */
import { withCompanions } from "../../config/companions";
import { differences, type Config, type Overrides, type Path } from "../../config";
import { InputError } from "../../config/errors";
import { MAX_ARMS, type Arm, type Experiment } from "../../formats/experiment";
import { configAt, type Change } from "../../config/run";
import { type SettingValue } from "../../config/settings";
import { valueOf } from "../../config/registry";
import { inherited, merged, type Schedule } from "./changes";

export { isRemedyOn } from "./remedy";

export function armOf(experiment: Experiment, armId: number): Arm {
  const arm = experiment.arms.find(({ id }) => id === armId);
  if (!arm) throw new InputError("That arm has been removed.");
  return arm;
}

export function armConfig({ config }: Experiment, { changes }: Arm, step: number): Config {
  return configAt({ config, changes }, step);
}

export function scheduleOf(experiment: Experiment, armId: number): Schedule {
  return { config: experiment.config, changes: armOf(experiment, armId).changes };
}

/**
 * The settings in which the arms differ at `step`, with each arm's value in the order of the arms. Pass
 * `lab.settings` to count what controllers have set.
 */
export function armDifferences(
  experiment: Experiment,
  step: number,
  settings = (armId: number, at: number): Config => configAt(scheduleOf(experiment, armId), at),
): { path: Path; values: SettingValue[] }[] {
  const configs = experiment.arms.map(({ id }) => settings(id, step));
  const paths = new Set(configs.flatMap((config) => differences(configs[0], config)));
  return [...paths].map((path) => ({ path, values: configs.map((config) => valueOf(config, path)) }));
}

/** Changes one arm from `step` on. Arms that share that step with it no longer do, and their forks say so. */
export function changeArm(
  experiment: Experiment,
  armId: number,
  step: number,
  overrides: Overrides,
): Experiment {
  const changes = merged(scheduleOf(experiment, armId), step, overrides);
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
 * Adds an arm that shares its parent's steps up to `fork.step`, and then differs from it only by `overrides`. `name`
 * is an alias for those; the arm's own is left to `withNames`.
 */
export function forkArm(
  experiment: Experiment,
  { id, fork, name }: { id: number; fork: NonNullable<Arm["fork"]>; name?: string },
  overrides: Overrides,
): Experiment {
  const { arms, locked } = experiment;
  if (arms.length >= MAX_ARMS) {
    const wayOut = locked.includes("arms") ? "Reset begins again with fewer" : "remove one first";
    throw new InputError(`That needs a new arm, and there can be at most ${MAX_ARMS} arms; ${wayOut}.`);
  }
  const arm: Arm = {
    id,
    name: "",
    typed: false,
    ...(name && { alias: { name, settings: overrides } }),
    colour: [...Array(MAX_ARMS).keys()].findIndex((colour) => arms.every((other) => other.colour !== colour)),
    fork,
    changes: inherited(scheduleOf(experiment, fork.parent), fork.step + 1, overrides),
  };
  return { ...experiment, arms: [...arms, arm] };
}

/**
 * Adds the control for an arm's filter: as many groups, chosen at random. If the filter is already on after `step`,
 * the control leaves where it came on, or it would start with the filter's gains. `settings` are the parent's.
 */
export function withRandomControl(
  experiment: Experiment,
  { id, parent, step }: { id: number; parent: number; step: number },
  settings: (step: number) => Config,
): Experiment {
  const isFiltered = settings(step + 1)["filter.enabled"];
  let first = step + 1;
  while (isFiltered && first > 1 && settings(first - 1)["filter.enabled"]) first--;
  // Beside a filter, the control goes off and on with it.
  const random = { "filter.strategy": "random", ...(!isFiltered && { "filter.enabled": true }) };
  const { overrides } = withCompanions(settings(first), random);
  return forkArm(experiment, { id, fork: { parent, step: first - 1 } }, overrides);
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

/** The arms that have been there since step 0, with nothing that was done to the run later. */
export function openingArms({ arms }: Experiment): Arm[] {
  const [first, ...others] = arms.filter(({ fork }, index) => index === 0 || !fork?.step);
  const begun = (arm: Arm, fork?: Arm["fork"]): Arm => ({
    ...arm,
    fork,
    changes: arm.changes.filter(({ step }) => step <= 1),
  });
  return [begun(first), ...others.map((arm) => begun(arm, arm.fork && { parent: first.id, step: 0 }))];
}
