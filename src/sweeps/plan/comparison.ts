import * as z from "zod/mini";
import { splitName } from "./armText";
import type { Config, Overrides, Path } from "../../config";
import { definitionOf } from "../../config/environment";
import { holdsTask } from "../../config/settings";
import { InputError, quote } from "../../config/errors";
import { cleanName } from "../../formats/experiment";
import { parseShape, VALUES } from "../../formats/parseExperiment";
import { OWN_PRESET, parsePreset, presetConfig, PRESETS } from "../../config/presets";
import { timeline, type Change } from "../../config/run";
import { RATES, SUITE, type Task } from "./suite";
import {
  changeFlags,
  CHANGES,
  changeWords,
  commandLine,
  setFlags,
  settingWords,
  sortedChanges,
  sortedSettings,
  spelledChange,
  type GivenChanges,
} from "./flags";
import { checkLoaded, digestsOf, moduleFlags, namedIn, type WithModules } from "./modules";
import { armLabel, parseSeeds, parseSteps, withRuns, type Plan, type Seeds, type SweepArm } from "./runs";
import { parseChoice } from "../../config/values";
import { BUILT_IN_REGISTRY, registryOf, settingOf, type Registry } from "../../config/registry";
import { SHARED_SETTINGS } from "../../config/settings";

/** The seeds of the published table, so that a new arm can be read beside it. */
export const COMPARISON_SEEDS: Seeds = { seed: 101, seeds: 10 };
export const OWN_TASK_STEPS = 300;
/** More would not fit one figure. */
const MAX_NAMED_ARMS = 32;

/** Settings from the start, and timed changes. */
export interface Method {
  readonly set: Partial<Config>;
  readonly changes: readonly Change[];
}

/** What one arm changes in every task. */
export interface NamedArm extends Method {
  readonly name: string;
}

/**
 * Every arm on every task, where the first arm is the baseline. Its own `set` and `changes` are what all arms share:
 * an arm's settings win over these, and these over the task's. Equal comparisons give equal JSON.
 */
export interface Comparison extends Method, Seeds, WithModules {
  /** Stored whole, so that the results keep their meaning if the suite ever changes. */
  readonly tasks: readonly Task[];
  readonly arms: readonly NamedArm[];
}

const METHOD = { set: VALUES, changes: z._default(CHANGES, []) };
const TEXT = z.string().check(z.overwrite(cleanName));
const FACTORS = z.array(z.number().check(z.positive())).check(z.minLength(1), z.maxLength(MAX_NAMED_ARMS));
const TASK = { name: TEXT, title: TEXT, preset: z.string(), set: VALUES, steps: z.unknown(), metric: TEXT };
const COMPARISON = z.object({
  tasks: z.array(z.object({ ...TASK, rates: z.optional(FACTORS) })).check(z.maxLength(MAX_NAMED_ARMS)),
  ...METHOD,
  arms: z.array(z.object({ name: z.optional(TEXT), ...METHOD })),
  seed: z.unknown(),
  seeds: z.unknown(),
  modules: z.optional(z.array(z.string())),
});

/** The tasks with these names, in the suite's order. */
export function suiteTasks(names: readonly string[]): Task[] {
  const all = SUITE.map(({ name }) => name);
  const chosen = names.map((name) => parseChoice("A task", name, all));
  return SUITE.filter(({ name }) => chosen.includes(name));
}

/** A preset as a task, in the suite's place. `set` is what all arms will share. */
export function presetTask(
  given: unknown,
  set: Overrides,
  steps: unknown,
  registry = BUILT_IN_REGISTRY,
): Task {
  const preset = parsePreset(given);
  const config = presetConfig(preset, set, registry);
  const [name, { title }] =
    preset === OWN_PRESET ? [config.env, definitionOf(config)] : [preset, PRESETS[preset]];
  return { name, title, preset, set: {}, steps: parseSteps(steps), metric: "val/success", rates: RATES };
}

/** A preset's task has no settings of its own, and each of the suite's has some. */
export function isOnSuite({ tasks }: Pick<Comparison, "tasks">): boolean {
  return tasks.every(({ set }) => Object.keys(set).length > 0);
}

export function methodWords({ set, changes }: Method): string[] {
  return [...settingWords(set), ...changeWords(changes)];
}

type Shared = Pick<Comparison, "tasks" | "set" | "changes">;

/** What an arm is called if the user does not say. */
export function defaultName({ set: { algorithm, ...set }, changes }: Method, shared: Shared): string {
  const { algorithms } = registryOf(set);
  const words = [...(algorithm ? [algorithms[algorithm].title] : []), ...methodWords({ set, changes })];
  const plain = isOnSuite(shared) && methodWords(shared).length === 0;
  return cleanName(words.join(", ")) || (plain ? algorithms.grpo.title : "Baseline");
}

/** A stored name stands, since it may be a default name from when an algorithm had another title. */
function checkComparison(comparison: Comparison, isStored: boolean): void {
  const { tasks, set, arms } = comparison;
  if (tasks.length === 0) throw new InputError("Choose at least one task.");
  if (arms.length < 2) throw new InputError("Add an arm to compare with the baseline.");
  if (set.env && isOnSuite({ tasks }))
    throw new InputError("The suite's tasks have their own environments. For another one, add --preset.");
  for (const [place, arm] of arms.entries()) {
    if (Object.keys(arm.set).some((path) => path === "env" || holdsTask(settingOf(set, path as Path))))
      throw new InputError(`The arm ${quote(arm.name)} changes the environment, which all arms must share.`);
    if (namedIn(arm).some((set) => "matchScale" in set))
      throw new InputError(`The arm ${quote(arm.name)} sets matchScale, which all arms must share.`);
    if (!isStored && arm.name !== defaultName(arm, comparison) && splitName(`${arm.name}:`).name !== arm.name)
      throw new InputError(
        `${quote(arm.name)} has a colon or reads as a step, so give the arm another name.`,
      );
    if (arms.slice(0, place).some(({ name }) => name === arm.name))
      throw new InputError(`Two arms are called ${quote(arm.name)}; remove or rename one.`);
  }
}

type GivenMethod = { set: Overrides; changes: readonly GivenChanges[number][] };

function settingsIn(given: GivenMethod & { arms: readonly GivenMethod[] }): Overrides[] {
  return [given, ...given.arms].flatMap(namedIn);
}

function parseMethod({ set, changes }: GivenMethod, registry: Registry): Method {
  return { set: sortedSettings(set, registry), changes: sortedChanges([...changes], registry) };
}

/** A comparison from flags, a form or a file, with its values typed or as text. Its size is checked first. */
export function parseComparison(input: unknown, registry = BUILT_IN_REGISTRY): Comparison {
  const given = parseShape(COMPARISON, input);
  if (given.arms.length > MAX_NAMED_ARMS)
    throw new InputError(`This comparison has ${given.arms.length} arms; the limit is ${MAX_NAMED_ARMS}.`);
  const seeds = parseSeeds(given, [given.arms.length, given.tasks.length]);
  checkLoaded(given, settingsIn(given), registry);
  const tasks = given.tasks.map((task) => ({
    ...task,
    preset: parsePreset(task.preset),
    set: sortedSettings(task.set, registry),
    steps: parseSteps(task.steps),
  }));
  const shared = { tasks, ...parseMethod(given, registry) };
  const arms = given.arms.map((arm) => {
    const method = parseMethod(arm, registry);
    return { name: arm.name || defaultName(method, shared), ...method };
  });
  const modules = given.modules ?? digestsOf(settingsIn({ ...shared, arms }), registry);
  const comparison = { ...shared, arms, ...seeds, modules };
  checkComparison(comparison, given.modules !== undefined);
  return comparison;
}

/** An arm on a task, before the search. */
export function armOn(task: Task, { name, set, changes }: NamedArm, shared: Method): SweepArm {
  const { preset, steps, title, rates } = task;
  try {
    const settings = { matchScale: rates !== undefined, ...task.set, ...shared.set, ...set };
    const spec = {
      config: presetConfig(preset, settings, registryOf(set)),
      changes: [...shared.changes, ...changes].sort((a, b) => a.step - b.step),
    };
    timeline(spec);
    return { ...spec, name, task: title, values: [task.name], preset, steps };
  } catch (error) {
    throw new InputError(`With ${armLabel({ name, task: title })}: ${(error as Error).message}`, {
      cause: error,
    });
  }
}

/** The arm with `factor` times this learning rate, and its later changes of rate in proportion. */
function atRate(arm: SweepArm, rate: number, factor: number): SweepArm {
  const scaled = (value: unknown): number =>
    Math.min(factor * Number(value), SHARED_SETTINGS.learningRate.max);
  const learningRate = scaled(rate);
  const changes = arm.changes.map((change) => {
    const { path, value, ramp } = change;
    if (path !== "learningRate") return change;
    return { ...change, value: scaled(value), ...(ramp && { ramp: { ...ramp, to: scaled(ramp.to) } }) };
  });
  const [task, values] = [`${arm.task} at learning rate ${learningRate}`, [...arm.values, learningRate]];
  return { ...arm, config: { ...arm.config, learningRate }, changes, task, values };
}

/** Each arm searches around its own rate. The baseline also searches around every rate that another arm names. */
function armsOn(task: Task, sweep: Comparison): SweepArm[] {
  const { rates } = task;
  const arms = sweep.arms.map((arm) => armOn(task, arm, sweep));
  if (!rates) return arms;
  const timed = sweep.arms
    .slice(1)
    .flatMap(({ changes }) => changes.filter(({ path }) => path === "learningRate"))
    .flatMap(({ value, ramp }) => [value, ramp?.to ?? value].map(Number));
  const named = [...arms.map(({ config }) => config.learningRate), ...timed];
  return arms.flatMap((arm, place) => {
    const centres = place === 0 ? named : [arm.config.learningRate];
    const tried = centres.flatMap((rate) => rates.map((factor) => atRate(arm, rate, factor)));
    return [...new Map(tried.map((each) => [JSON.stringify([each.values, each.changes]), each])).values()];
  });
}

/** Spells out every run, task by task. Throws if any arm cannot work on any task. */
export function planComparison(sweep: Comparison): Plan<Comparison> {
  const arms = sweep.tasks.flatMap((task) => armsOn(task, sweep));
  parseSeeds(sweep, [arms.length]);
  return withRuns({ sweep, columns: sweep.tasks[0].rates ? ["task", "learningRate"] : ["task"], arms });
}

/** The places among the plan's arms of these named arms on this task, at all rates. By default, of all on all. */
export function placesOf(
  plan: Plan<Comparison>,
  { task, arms }: { task?: Task; arms?: readonly number[] },
): number[] {
  const names = arms?.map((arm) => plan.sweep.arms[arm].name);
  return plan.arms.flatMap(({ name, values }, place) =>
    (!task || values[0] === task.name) && (!names || names.includes(name)) ? place : [],
  );
}

/** What multiplies to the number of runs that each seed has. */
export function comparisonFactors(sweep: Comparison): [count: number, noun: string][] {
  const { arms, tasks } = sweep;
  const count = tasks.flatMap((task) => armsOn(task, sweep)).length;
  const rates = tasks[0].rates?.length ?? 1;
  if (count !== arms.length * tasks.length * rates) return [[count, "combination"]];
  const factors: [number, string][] = [
    [arms.length, "arm"],
    [tasks.length, "task"],
    [rates, "learning rate"],
  ];
  return rates > 1 ? factors : factors.slice(0, 2);
}

/** A stored comparison goes on with the tasks that it began with, if it is what was asked for in all else. */
export function asStored(asked: Comparison, stored: Comparison): Comparison {
  const same = JSON.stringify({ ...asked, tasks: stored.tasks }) === JSON.stringify(stored);
  return same && compareCommand(asked) === compareCommand(stored) ? stored : asked;
}

/** The command line that runs this comparison. */
export function compareCommand(comparison: Comparison): string {
  const { tasks, set, changes, arms, seed, seeds } = comparison;
  const spelled = arms.map((arm) => {
    const name = arm.name === defaultName(arm, comparison) ? "" : `${arm.name}:`;
    return name + [...settingWords(arm.set), ...arm.changes.map(spelledChange)].join(",");
  });
  const some = tasks.length < SUITE.length ? tasks.map(({ name }) => ["--task", name]) : [];
  return commandLine("compare", [
    ...moduleFlags(settingsIn(comparison), registryOf(set)),
    ...(isOnSuite(comparison) ? some : [["--preset", tasks[0].preset, "--steps", String(tasks[0].steps)]]),
    ...setFlags(set),
    ...changeFlags(changes),
    ...spelled.map((text, place) => (place > 0 ? ["--arm", text] : text ? ["--baseline", text] : [])),
    seed === COMPARISON_SEEDS.seed ? [] : ["--seed", String(seed)],
    ["--seeds", String(seeds)],
  ]);
}
