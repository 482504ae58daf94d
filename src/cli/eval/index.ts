/** `collapse-lab eval`: has a model answer every held-out problem, and says how often it is right. */
import { readFile } from "node:fs/promises";
import type { Command } from "commander";
import { chunk, mean } from "simple-statistics";
import { problemText } from "../../agents/language/prompt";
import { counted, figure } from "../../analysis/diagnosis/words";
import { printable } from "../../analysis/logs/file";
import { configure } from "../../config";
import { datasetOf } from "../../config/environment";
import { quote } from "../../config/errors";
import { parseWhole } from "../../config/values";
import { baseStore } from "../../node/files";
import { contentHash, FORCE_HELP, otherWork, takeOutputs } from "../../node/outputs";
import { writeWhole } from "../../node/write";
import { successGain, successInterval } from "../../rl/proportions";
import { stream } from "../../rl/random";
import type { Interval } from "../../rl/stats";
import { startBackend } from "../../train/run/backend";
import { openRun } from "../../train/run/run";
import type { StepContext } from "../../train/step/context";
import { HeldOut } from "../../train/step/heldOut";
import { playEpisodes } from "../../train/step/rollout";
import { columns } from "../columns";
import { inputsOf } from "../inputs";
import type { OwnOptions } from "../own";
import { ticker } from "../ticker";
import { evalSpec } from "./spec";

interface EvalOptions extends OwnOptions {
  readonly samples?: string;
  readonly limit?: string;
  readonly out?: string;
  readonly force?: boolean;
  readonly json?: boolean;
}

/** One try at a problem. The turns of an episode are joined by blank lines. */
interface Try {
  readonly reply: string;
  readonly right: boolean;
  readonly reward: number;
  readonly cutOff: boolean;
}

/** All the tries at each problem. */
type Tries = readonly (readonly Try[])[];

/** Of a task that makes its problems up. */
const PROBLEMS = 128;
const EPISODES_AT_ONCE = 32;
const MAX_SAMPLES = 1024;

/** Greedy, unless `samples` are asked for. Every policy meets the same luck on a problem. */
async function answer(
  context: StepContext,
  seed: number,
  problems: readonly unknown[],
  samples?: number,
): Promise<Tries> {
  const starts = problems.flatMap((state) => new Array<unknown>(samples ?? 1).fill(state));
  const [tries, tick] = [[] as Try[], ticker()];
  for (const [place, batch] of chunk(starts, EPISODES_AT_ONCE).entries()) {
    const episodes = await playEpisodes(context, batch, stream(seed, "eval", place), samples ? undefined : 0);
    for (const { turns, solved, reward } of episodes) {
      const reply = turns.map((turn) => turn.reply.text.trim()).join("\n\n");
      tries.push({ reply, right: solved, reward, cutOff: turns.some((turn) => turn.reply.cutOff) });
    }
    tick(
      `The ${context.config["lm.adapter"] ? "adapter" : "base model"} has had ${tries.length} of ${starts.length} tries.`,
    );
  }
  return chunk(tries, samples ?? 1);
}

const sharesRight = (tries: Tries): number[] =>
  tries.map((each) => mean(each.map(({ right }) => Number(right))));
const anyRight = (tries: Tries): number[] => sharesRight(tries).map(Math.ceil);

interface Score {
  readonly success: number;
  readonly interval: readonly [number, number];
  readonly passAtK?: number;
  readonly passAtKInterval?: readonly [number, number];
  readonly reward: number;
  readonly cutOff?: number;
}

/** `estimate` takes a number for each problem from the tries, so one score serves a policy and a difference of two. */
function scoreOf(
  estimate: (of: (tries: Tries) => number[]) => Interval,
  isSampled: boolean,
): Omit<Score, "reward"> {
  const [one, any] = [estimate(sharesRight), estimate(anyRight)];
  return {
    success: one.mean,
    interval: [one.low, one.high],
    ...(isSampled && { passAtK: any.mean, passAtKInterval: [any.low, any.high] }),
  };
}

function scoresOf(
  own: Tries,
  base: Tries | undefined,
  isSampled: boolean,
): Score & Record<"base" | "difference", Score | undefined> {
  const average = (tries: Tries, key: "reward" | "cutOff"): number =>
    mean(tries.flat().map((each) => Number(each[key])));
  const alone = (tries: Tries): Score => ({
    ...scoreOf((of) => successInterval(of(tries)), isSampled),
    reward: average(tries, "reward"),
    cutOff: average(tries, "cutOff"),
  });
  const difference = base && {
    ...scoreOf((of) => successGain(of(own), of(base)), isSampled),
    reward: average(own, "reward") - average(base, "reward"),
  };
  return { ...alone(own), base: base && alone(base), difference };
}

function table({ base, difference, ...own }: ReturnType<typeof scoresOf>, samples?: number): string {
  const three = (value: number): string => value.toFixed(3).replace("-", "−");
  const within = (value: number, ends: readonly number[]): string =>
    `${three(value)} (${ends.map(three).join(" to ")})`;
  const row = (
    title: string,
    { success, interval, passAtK, passAtKInterval, reward, cutOff }: Score,
  ): string[] => [
    title,
    within(success, interval),
    ...(samples ? [within(passAtK!, passAtKInterval!)] : []),
    figure(reward),
    cutOff === undefined ? "" : figure(cutOff),
  ];
  return columns([
    ["", "Success (95% interval)", ...(samples ? [`pass@${samples}`] : []), "Reward", "Cut off"],
    row(base ? "Adapter" : "Base model", own),
    ...(base ? [row("Base model", base), row("Paired difference", difference!)] : []),
  ]);
}

/** Only the replies of the same command are replaced unasked. Gives where to write. */
async function takeOutput(
  flags: EvalOptions,
  inputs: readonly (string | undefined)[],
  work: string,
): Promise<string> {
  const output = { flag: "--out", path: flags.out! };
  const [path] = (await takeOutputs([output], inputs)).paths;
  const held = await readFile(path, "utf8").catch(() => "");
  if (held && !held.trimEnd().endsWith(`"eval":"${work}"}`) && !flags.force)
    throw otherWork(output, "other replies, or something else");
  return path;
}

async function evaluate(flags: EvalOptions): Promise<void> {
  const [samples, limit] = (["samples", "limit"] as const).map((flag) =>
    flags[flag] === undefined
      ? undefined
      : parseWhole(`--${flag}`, flags[flag], 1, flag === "limit" ? 1e6 : MAX_SAMPLES),
  );
  const { spec, options } = await evalSpec(flags);
  const { config, seed } = spec;
  await startBackend("wasm");
  const run = await openRun(spec, baseStore);
  const work = contentHash([spec, run.origin, samples, limit]);
  const out =
    flags.out === undefined ? undefined : await takeOutput(flags, inputsOf(options, [config]), work);

  const context = run.contextAt(0);
  const { task, agent } = context;
  const count = limit ?? task.problems?.("heldOut").length ?? PROBLEMS;
  const problems = await new HeldOut(task, agent, count, 0).validationProblems;
  const own = await answer(context, seed, problems, samples);
  const bare = config["lm.adapter"]
    ? await openRun({ ...spec, config: configure(config, { "lm.adapter": "" }) }, baseStore)
    : undefined;
  const base = bare && (await answer(bare.contextAt(0), seed, problems, samples));

  const dataset = datasetOf(config);
  const replies = problems.flatMap((state, p) =>
    own[p].map((each, sample) => ({
      item: p + 1,
      place: task.locate?.(state),
      prompt: problemText(task, state),
      answer: dataset?.row((state as { row: number }).row).answer,
      ...each,
      base: base?.[p][sample],
      eval: work,
    })),
  );
  if (out) await writeWhole(out, replies.map((line) => `${JSON.stringify(line)}\n`).join(""));
  const scores = scoresOf(own, base, samples !== undefined);
  if (flags.json)
    return console.log(
      JSON.stringify(
        { items: problems.length, samples, ...scores, replies: out ? undefined : replies },
        null,
        2,
      ),
    );
  for (const { right, prompt, reply } of out ? [] : replies)
    console.log(printable(`${right ? "right" : "wrong"}  ${quote(prompt)} → ${JSON.stringify(reply)}`));
  const how = samples ? `${counted(samples, "time")} each at temperature ${config.temperature}` : "greedily";
  console.log(
    `${out ? "" : "\n"}${counted(problems.length, "problem")}, answered ${how}.\n${table(scores, samples)}`,
  );
}

/** `command` has the flags that say what `train` trains. */
export function addEval(command: Command): void {
  command
    .description("measure a language model's success on all of --data, or on a task's held-out problems")
    .option(
      "--samples <k>",
      "sample this many replies to each problem, and give pass@k too (default: one, greedily)",
    )
    .option("--limit <number>", `how many problems (default: all of a file's, or else ${PROBLEMS})`)
    .option("--out <file>", "write the replies there as JSON lines, in place of printing them")
    .option("--force", FORCE_HELP)
    .option("--json", "print the result as JSON")
    .addHelpText(
      "after",
      "\nAn --adapter brings its model, task and prompt, and is compared with its base model.",
    )
    .action(evaluate);
}
