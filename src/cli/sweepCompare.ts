import { Option, type Command } from "commander";
import { splitName, splitSettings } from "../sweeps/plan/armText";
import {
  COMPARISON_SEEDS,
  OWN_TASK_STEPS,
  parseComparison,
  presetTask,
  suiteTasks,
  type Comparison,
} from "../sweeps/plan/comparison";
import { InputError } from "../config/errors";
import { SUITE } from "../sweeps/plan/suite";
import { addRunFlags } from "./own";
import { changesOf, collect, settingsOf } from "./spec";
import { addStudyFlags, runStudy, type StudyOptions } from "./sweepRun";

const DEFAULT_OUT = "compare";
const TASK_NAMES = SUITE.map(({ name }) => name);

interface CompareOptions extends StudyOptions {
  readonly arm?: readonly string[];
  readonly baseline?: readonly string[];
  readonly task?: readonly string[];
}

function comparisonOf(options: CompareOptions): Comparison {
  const { preset, task, arm = [], baseline = [""], seed, seeds, steps, registry } = options;
  const set = settingsOf(options);
  if (arm.length === 0)
    throw new InputError("Name what to compare with the baseline, such as --arm 'Mine:advantage=rloo'.");
  if (baseline.length > 1) throw new InputError("A comparison has one --baseline; give the others as --arm.");
  if (preset === undefined && steps !== undefined)
    throw new InputError(
      "The suite's tasks have fixed lengths, so --steps needs --preset or a task of your own.",
    );
  if (preset !== undefined && task)
    throw new InputError("--task chooses from the suite, which --preset or a task of your own replaces.");
  const tasks =
    preset === undefined
      ? suiteTasks(task?.flatMap((names) => names.split(",")) ?? TASK_NAMES)
      : [presetTask(preset, set, steps ?? OWN_TASK_STEPS, registry)];
  const arms = [...baseline, ...arm]
    .map(splitName)
    .map(({ name, settings }) => ({ name, ...splitSettings(settings, registry) }));
  return parseComparison({ tasks, set, changes: changesOf(options), arms, seed, seeds }, registry);
}

export function addCompare(program: Command): void {
  const command = program
    .command("compare")
    .description("train named arms and a baseline on a small suite of tasks, and report how they differ")
    .option(
      "--arm <[name:]path=value,...>",
      "a method: an algorithm's name, or settings as --set, --at and --ramp take them, such as 'Mine:advantage=rloo'; may be repeated",
      collect,
    )
    .option("--baseline <[name:]path=value,...>", "what the arms are compared with (default: GRPO)", collect)
    .option("--task <name>", `only this task; may be repeated (default: ${TASK_NAMES.join(", ")})`, collect)
    .option("--preset <name>", "compare on this preset in place of the suite")
    .option("--steps <number>", `the last step on a preset or your own task (default: ${OWN_TASK_STEPS})`)
    .option("--seeds <count>", "how many seeds each arm gets on each task", String(COMPARISON_SEEDS.seeds))
    .option("--seed <number>", "the first of them", String(COMPARISON_SEEDS.seed))
    .option("--metric <key>", "report this metric in place of success; may be repeated", collect)
    .addOption(new Option("--json", "print the differences as JSON").conflicts("shard"));
  addStudyFlags(addRunFlags(command), DEFAULT_OUT, ["arm", "baseline", "task"]).action(
    (flags: CompareOptions) => runStudy(flags, DEFAULT_OUT, comparisonOf),
  );
}
