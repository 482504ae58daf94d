/** What the user should know before reading a study's results. None of it stops the training. */
import { armOn, type Comparison } from "./comparison";
import { DEFAULTS, type Config, type Path } from "../../config";
import { baseName } from "../../config/environment";
import { idleSettings, trainingKey } from "../../config/idle";
import { presetConfig } from "../../config/presets";
import type { SettingValue } from "../../config/settings";
import { comparesArms, type Study } from "./study";
import type { Sweep } from "./plan";
import type { Plan, SweepArm } from "./runs";
import { registryOf } from "../../config/registry";

const MOST_LISTED = 4;
const NEVER_STAGED: readonly Path[] = ["algorithm", "learningRate"];

const pathsOf = (set: Partial<Config>): Path[] => Object.keys(set) as Path[];

function listed(words: readonly string[]): string {
  const more = words.length > MOST_LISTED ? [`${words.length - MOST_LISTED} more`] : [];
  return new Intl.ListFormat("en-GB").format([...words.slice(0, MOST_LISTED), ...more]);
}

const quoted = (names: readonly string[]): string => listed(names.map((name) => `“${name}”`));

/** The names of the arms that train alike, in sets of two or more. */
function twinsIn(arms: readonly SweepArm[]): string[][] {
  const byKey = new Map<string, string[]>();
  for (const arm of arms) {
    const ramps = arm.changes.filter(({ step, ramp }) => ramp && step < arm.steps);
    const key = trainingKey(arm, arm.steps) + JSON.stringify(ramps);
    byKey.set(key, [...(byKey.get(key) ?? []), arm.name]);
  }
  return [...byKey.values()].filter(({ length }) => length > 1);
}

/** A later change of algorithm brings its bundle, which may hold a setting of the grid. */
function replacedAxes({ set, axes, changes }: Sweep): string[] {
  return changes.flatMap(({ step, path, value }) => {
    const bundle = path === "algorithm" ? registryOf(set).algorithms[String(value)].settings : {};
    return axes
      .filter((axis) => axis.path in bundle && (axis.step ?? -1) < step)
      .map((axis) => `From step ${step}, algorithm=${value} gives every arm the same ${axis.path}.`);
  });
}

function sweepWarnings({ sweep, arms }: Plan<Sweep>): string[] {
  const { preset, set, axes, steps } = sweep;
  const given = [...pathsOf(set), ...axes.filter(({ step }) => step === undefined).map(({ path }) => path)];
  const idle = idleSettings({ runs: arms, given, preset, steps });
  const twins = twinsIn(arms);
  const named = twins
    .slice(0, MOST_LISTED)
    .map((names) => `The arms ${quoted(names)} train identically, so they will give the same results.`);
  const others = twins.length - named.length;
  return [
    ...idle.map(({ message }) => message),
    ...replacedAxes(sweep),
    ...named,
    ...(others > 0
      ? [`So do ${others === 1 ? "the arms of one more set" : `${others} more sets of arms`}.`]
      : []),
  ];
}

function comparisonWarnings(sweep: Comparison): string[] {
  const { tasks } = sweep;
  const byTask = tasks.map((task) => sweep.arms.map((arm) => armOn(task, arm, sweep)));
  const steps = Math.max(...tasks.map((task) => task.steps));
  const shared = idleSettings({ runs: byTask.flat(), given: pathsOf(sweep.set), steps }).map(
    ({ message }) => message,
  );
  const own = sweep.arms.flatMap(({ name, set, changes }, arm) => {
    const runs = byTask.map((arms) => arms[arm]);
    const idle = idleSettings({ runs, given: pathsOf(set), steps })
      .filter(({ message }) => !shared.includes(message))
      .map(({ message }) => `In “${name}”, ${message}`);
    const values = [
      ...Object.entries(set),
      ...changes.map(({ path, value, ramp }) => [path, ramp?.to ?? value]),
    ];
    const unstaged = [...new Map(values as [Path, SettingValue][])].flatMap(([path, value]) => {
      const changed = tasks.filter((task) => {
        const staged = presetConfig(task.preset, task.set, registryOf(task.set))[path];
        return !NEVER_STAGED.includes(path) && staged !== DEFAULTS[path] && staged !== value;
      });
      if (changed.length === 0 || tasks.length === 1) return [];
      return `“${name}” replaces the value of ${path} that is part of ${quoted(changed.map(({ title }) => title))}, so it may face an easier or a harder task there.`;
    });
    const said = [...idle, ...unstaged];
    if (runs.some(({ config }, task) => baseName(config) !== baseName(byTask[task][0].config)))
      said.push(
        `“${name}” starts from another base policy, so it can differ from the baseline without learning.`,
      );
    if (tasks[0].rates && values.length > 0 && values.every(([path]) => path === "learningRate"))
      said.push(
        `“${name}” sets only the learning rate, which every arm searches. To compare rates, use a sweep.`,
      );
    return said;
  });
  const where = new Map<string, string[]>();
  for (const [task, { title }] of tasks.entries()) {
    for (const names of twinsIn(byTask[task]))
      where.set(quoted(names), [...(where.get(quoted(names)) ?? []), title]);
  }
  const twins = [...where].map(
    ([names, titles]) =>
      `The arms ${names} train identically${titles.length < tasks.length ? ` on ${quoted(titles)}` : ""}, so they will tie.`,
  );
  return [...shared, ...own, ...twins];
}

/** Settings that cannot act, and arms that differ only in name. */
export function warningsOf(plan: Plan<Study>): string[] {
  return comparesArms(plan) ? comparisonWarnings(plan.sweep) : sweepWarnings(plan as Plan<Sweep>);
}
