import * as z from "zod/mini";
import { ALGORITHMS } from "./algorithms";
import type { Config, Overrides, Path } from "./config";
import { definitionOf } from "./environment";
import { InputError, quote } from "./errors";
import { cleanName } from "./experiment";
import { parseShape } from "./parseExperiment";
import { OWN_PRESET, parsePreset, presetConfig, PRESETS } from "./presets";
import { SETTINGS } from "./settings";
import { SUITE, type Task } from "./suite";
import { commandLine, setFlags, settingWords, sortedSettings } from "./sweepFlags";
import { checkLoaded, digestsOf, moduleFlags, type WithModules } from "./sweepModules";
import {
  armLabel,
  parseSeeds,
  parseSteps,
  withRuns,
  type Plan,
  type Seeds,
  type SweepArm,
} from "./sweepRuns";
import { parseChoice } from "./values";

/** The seeds of the published table, so that a new arm can be read beside it. */
export const COMPARISON_SEEDS: Seeds = { seed: 101, seeds: 10 };
export const OWN_TASK_STEPS = 300;
/** More would not fit one figure. */
const MAX_NAMED_ARMS = 32;

/** A method: the settings that it changes in every task. */
export interface NamedArm {
  readonly name: string;
  readonly set: Partial<Config>;
}

/** Every arm on every task. The first arm is the baseline. Equal comparisons give equal JSON. */
export interface Comparison extends Seeds, WithModules {
  /** Stored whole, so that the results keep their meaning if the suite ever changes. */
  readonly tasks: readonly Task[];
  /** What all arms share. An arm's own settings win over these, and these over the task's. */
  readonly set: Partial<Config>;
  readonly arms: readonly NamedArm[];
}

const SET = z.record(z.string(), z.unknown());
const TEXT = z.string().check(z.overwrite(cleanName));
const COMPARISON = z.object({
  tasks: z
    .array(
      z.object({ name: TEXT, title: TEXT, preset: z.string(), set: SET, steps: z.unknown(), metric: TEXT }),
    )
    .check(z.maxLength(MAX_NAMED_ARMS)),
  set: SET,
  arms: z.array(z.object({ name: z.optional(TEXT), set: SET })),
  seed: z.unknown(),
  seeds: z.unknown(),
  modules: z.optional(z.array(z.string())),
});

/** An arm's settings as typed: `path=value` or an algorithm's name, between commas, semicolons or spaces. */
export function splitSettings(text: string): Overrides {
  const set = new Map<string, string>();
  const words = text.replace(/\s*=\s*/g, "=").split(/[,;\s]+/);
  for (const word of words.filter((each) => each !== "")) {
    const [, path = "algorithm", value] = /^(?:([^=]*)=)?(.*)$/.exec(word)!;
    if (!word.includes("=") && !Object.hasOwn(ALGORITHMS, word.toLowerCase().replaceAll("_", "-"))) {
      const advice = /^\d/.test(word)
        ? "A setting takes one value, and a number is written as in 0.01."
        : `Write one as in advantage=rloo. The algorithms are ${Object.keys(ALGORITHMS).join(", ")}.`;
      throw new InputError(`${quote(word)} is neither a setting with its value nor an algorithm. ${advice}`);
    }
    if (set.has(path)) throw new InputError(`${quote(text)} sets ${quote(path)} twice; make it two arms.`);
    set.set(path, value);
  }
  return Object.fromEntries(set);
}

/** The tasks with these names, in the suite's order. */
export function suiteTasks(names: readonly string[]): Task[] {
  const all = SUITE.map(({ name }) => name);
  const chosen = names.map((name) => parseChoice("A task", name, all));
  return SUITE.filter(({ name }) => chosen.includes(name));
}

/** A preset as a task, in the suite's place. `set` is what all arms will share. */
export function presetTask(given: unknown, set: Overrides, steps: unknown): Task {
  const preset = parsePreset(given);
  const { title } = preset === OWN_PRESET ? definitionOf(presetConfig(preset, set)) : PRESETS[preset];
  return { name: preset, title, preset, set: {}, steps: parseSteps(steps), metric: "val/success" };
}

/** A preset's task has no settings of its own, and each of the suite's has some. */
export function isOnSuite({ tasks }: Pick<Comparison, "tasks">): boolean {
  return tasks.every(({ set }) => Object.keys(set).length > 0);
}

/** What an arm is called if the user does not say. */
export function defaultName(set: Partial<Config>, shared: Pick<Comparison, "tasks" | "set">): string {
  const { algorithm, ...others } = set;
  const words = [...(algorithm ? [ALGORITHMS[algorithm].title] : []), ...settingWords(others)];
  const plain = isOnSuite(shared) && Object.keys(shared.set).length === 0;
  return cleanName(words.join(", ")) || (plain ? ALGORITHMS.grpo.title : "Baseline");
}

function checkComparison({ tasks, set, arms }: Comparison): void {
  if (tasks.length === 0) throw new InputError("Choose at least one task.");
  if (arms.length < 2) throw new InputError("Add an arm to compare with the baseline.");
  if (set.env && isOnSuite({ tasks }))
    throw new InputError("The suite's tasks have their own environments. For another one, add --preset.");
  for (const [place, arm] of arms.entries()) {
    if (Object.keys(arm.set).some((path) => path === "env" || SETTINGS[path as Path].type === "text"))
      throw new InputError(`The arm ${quote(arm.name)} changes the environment, which all arms must share.`);
    // In a sweep's grid, `100:path=value` is a change at step 100.
    if (/^\d+$/.test(arm.name))
      throw new InputError(
        `An arm's settings hold from the start, and its name cannot be a number, such as ${arm.name}.`,
      );
    if (arms.slice(0, place).some(({ name }) => name === arm.name))
      throw new InputError(`Two arms are called ${quote(arm.name)}; remove or rename one.`);
  }
}

function settingsIn({ set, arms }: Pick<Comparison, "set" | "arms">): Partial<Config>[] {
  return [set, ...arms.map((arm) => arm.set)];
}

/** A comparison from flags, a form or a file, with its values typed or as text. Its size is checked first. */
export function parseComparison(input: unknown): Comparison {
  const given = parseShape(COMPARISON, input);
  if (given.arms.length > MAX_NAMED_ARMS)
    throw new InputError(`This comparison has ${given.arms.length} arms; the limit is ${MAX_NAMED_ARMS}.`);
  const seeds = parseSeeds(given, [given.arms.length, given.tasks.length]);
  checkLoaded(given);
  const tasks = given.tasks.map((task) => ({
    ...task,
    preset: parsePreset(task.preset),
    set: sortedSettings(task.set),
    steps: parseSteps(task.steps),
  }));
  const set = sortedSettings(given.set);
  const arms = given.arms.map((arm) => {
    const own = sortedSettings(arm.set);
    return { name: arm.name || defaultName(own, { tasks, set }), set: own };
  });
  const comparison = {
    tasks,
    set,
    arms,
    ...seeds,
    modules: given.modules ?? digestsOf(settingsIn({ set, arms })),
  };
  checkComparison(comparison);
  return comparison;
}

function armOn(task: Task, { name, set }: NamedArm, shared: Partial<Config>): SweepArm {
  const { preset, steps, title } = task;
  try {
    const config = presetConfig(preset, { ...task.set, ...shared, ...set });
    return { name, task: title, values: [task.name], preset, steps, config, changes: [] };
  } catch (error) {
    throw new InputError(`With ${armLabel({ name, task: title })}: ${(error as Error).message}`, {
      cause: error,
    });
  }
}

/** Spells out every run, task by task. Throws if any arm cannot work on any task. */
export function planComparison(sweep: Comparison): Plan<Comparison> {
  const arms = sweep.tasks.flatMap((task) => sweep.arms.map((arm) => armOn(task, arm, sweep.set)));
  return withRuns({ sweep, columns: ["task"], arms });
}

/** Where in its plan's arms a comparison has this arm on this task. */
export function placeOf({ arms }: Comparison, task: number, arm: number): number {
  return task * arms.length + arm;
}

/** The command line that runs this comparison. */
export function compareCommand(comparison: Comparison): string {
  const { tasks, set, arms, seed, seeds } = comparison;
  const spelled = arms.map((arm) => {
    const name = arm.name === defaultName(arm.set, comparison) ? "" : `${arm.name}:`;
    return name + settingWords(arm.set).join(",");
  });
  const some = tasks.length < SUITE.length ? tasks.map(({ name }) => ["--task", name]) : [];
  return commandLine("compare", [
    ...moduleFlags(settingsIn(comparison)),
    ...(isOnSuite(comparison) ? some : [["--preset", tasks[0].preset, "--steps", String(tasks[0].steps)]]),
    ...setFlags(set),
    ...spelled.map((text, place) => (place > 0 ? ["--arm", text] : text ? ["--baseline", text] : [])),
    seed === COMPARISON_SEEDS.seed ? [] : ["--seed", String(seed)],
    ["--seeds", String(seeds)],
  ]);
}
