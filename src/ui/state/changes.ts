/** Pure edits of one arm's timed changes. Each throws an InputError, or gives changes that can run. */
import { algorithmOf, type AlgorithmName } from "../../config/algorithms";
import { configure, differences, parseOverrides, type Config, type Overrides, type Path } from "../../config";
import { InputError } from "../../config/errors";
import { MAX_CHANGES } from "../../formats/experiment";
import { methodsInUse } from "../../config/methods";
import { configAt, configIn, parseChange, timeline, type Change, type RunSpec } from "../../config/run";
import { registryOf, valueOf } from "../../config/registry";

/** An arm's starting config and its changes. */
export type Schedule = Omit<RunSpec, "seed">;

function checked(config: Config, changes: Change[]): Change[] {
  if (changes.length > MAX_CHANGES) throw new InputError(`An arm can hold at most ${MAX_CHANGES} changes.`);
  timeline({ config, changes });
  return changes.sort((a, b) => a.step - b.step);
}

function bundleOf(config: Config, algorithm: unknown): Partial<Config> {
  return algorithm === undefined ? {} : algorithmOf(config, algorithm as AlgorithmName).settings;
}

/** Whether a ramp or a controller may move `path` at `step`. Setting it then matters even if the value stays. */
export function mayMove(schedule: Schedule, path: Path, step: number): boolean {
  const last = schedule.changes.findLast((change) => change.path === path && change.step <= step);
  if (last?.ramp && last.ramp.until >= step) return true;
  return timeline(schedule).some(
    ({ from, config }) => from < step && methodsInUse(config).controllers.length > 0,
  );
}

/** The changes with `overrides` from `step` on. Only what makes a difference is kept, with bundles spelled out. */
export function merged({ config, changes }: Schedule, step: number, overrides: Overrides): Change[] {
  const given = parseOverrides(overrides, registryOf(config));
  const others = { config, changes: changes.filter((change) => change.step !== step) };
  const [standing, current] = [configAt(others, step), configAt({ config, changes }, step)];
  const after = configure(current, given);
  // A change of algorithm brings its bundle again on replay, so values that resist the bundle are stated too.
  const replayed = {
    ...standing,
    ...(after.algorithm !== standing.algorithm && bundleOf(config, after.algorithm)),
  };
  const touched = new Set([
    ...differences(current, after),
    ...Object.keys({ ...bundleOf(config, given.algorithm), ...given }),
  ] as Path[]);
  const matters = (path: Path): boolean =>
    [standing, replayed].some((other) => valueOf(other, path) !== valueOf(after, path)) ||
    (path in given && mayMove(others, path, step));
  return checked(config, [
    ...changes.filter((change) => change.step !== step || !touched.has(change.path)),
    ...[...touched]
      .filter(matters)
      .map((path) => parseChange({ step, path, value: valueOf(after, path) }, registryOf(config))),
  ]);
}

/**
 * A parent's changes for a fork that has `overrides` from `step` on. It has them all, those of that step and later
 * ones too, so that the two differ only in the overrides. Later changes of the overridden settings are left out.
 */
export function inherited({ config, changes }: Schedule, step: number, overrides: Overrides): Change[] {
  const usual = configAt({ config, changes }, step);
  const altered = configure(usual, overrides);
  const held = new Set([
    ...Object.keys(parseOverrides(overrides, registryOf(config))),
    ...differences(usual, altered),
  ] as Path[]);
  const kept = changes.flatMap((change): Change[] => {
    if (change.step <= step) return [change];
    if (held.has(change.path)) return [];
    // A later algorithm brings its bundle, which the overrides must outlast.
    const restated = [...held].filter(
      (path) => change.path === "algorithm" && path in bundleOf(config, change.value),
    );
    return [change, ...restated.map((path) => ({ step: change.step, path, value: altered[path] }))];
  });
  return merged({ config, changes: kept }, step, overrides);
}

/** The changes with `ramp`, in place of those of its setting that lie within it. */
export function withRamp({ config, changes }: Schedule, ramp: Change): Change[] {
  const within = ({ step, path }: Change): boolean =>
    path === ramp.path && step >= ramp.step && step <= ramp.ramp!.until;
  return checked(config, [...changes.filter((change) => !within(change)), ramp]);
}

/** The change that ended a ramp early by holding the value that it had reached, if one did. */
export function holdOf(schedule: Schedule, { step, path, ramp }: Change): Change | undefined {
  const next = ramp && schedule.changes.find((change) => change.path === path && change.step > step);
  const endsIt = next && !next.ramp && next.step <= ramp.until;
  return endsIt && next.value === configAt(schedule, next.step - 1)[path] ? next : undefined;
}

/** The changes without a ramp, and without its hold. */
export function withoutRamp(schedule: Schedule, { step, path }: Pick<Change, "step" | "path">): Change[] {
  const { config, changes } = schedule;
  const ramp = changes.find((change) => change.ramp && change.path === path && change.step === step);
  const gone = ramp ? [ramp, holdOf(schedule, ramp)] : [];
  return checked(
    config,
    changes.filter((change) => !gone.includes(change)),
  );
}

/** The changes up to `step`, after which every setting stays as it is there. */
export function frozenAt({ config, changes }: Schedule, step: number): Change[] {
  const past = { config, changes: changes.filter((change) => change.step <= step) };
  const periods = timeline(past);
  const { ramps } = periods.findLast(({ from }) => from <= step)!;
  const values = ramps.map(({ path }) => [path, valueOf(configIn(periods, step), path)]);
  return merged(past, step + 1, Object.fromEntries(values));
}

/** Whether a fork's changes are its parent's at `step`, and it has none later that the parent lacks. */
export function addsNothing(forks: readonly Change[], parents: readonly Change[], step: number): boolean {
  const isAmong = (all: readonly Change[]) => (change: Change) =>
    all.some((other) => JSON.stringify(other) === JSON.stringify(change));
  return (
    forks.every(isAmong(parents)) && parents.filter((change) => change.step === step).every(isAmong(forks))
  );
}
