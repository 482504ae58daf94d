/** `collapse-lab check`: samples the base policy once, and says what training on it would learn. */
import { Option, type Command } from "commander";
import { sum } from "simple-statistics";
import { counted, figure, percent } from "../../analysis/diagnosis/words";
import { policyOf } from "../../config/environment";
import { InputError } from "../../config/errors";
import { MAX_STEPS } from "../../config/run";
import { parseWhole } from "../../config/values";
import { baseStore } from "../../node/files";
import { stream } from "../../rl/random";
import { meanOf } from "../../rl/stats";
import { startBackend } from "../../train/run/backend";
import { openRun } from "../../train/run/run";
import type { StepContext } from "../../train/step/context";
import { tokenCount } from "../../train/step/episode";
import { rollOut } from "../../train/step/rollout";
import { scoreGroups, type ScoredGroup } from "../../train/step/scoring";
import { columns } from "../columns";
import { withOwnTask, type OwnOptions } from "../own";
import { specOf, warnOfIdleSettings } from "../spec";
import { ticker } from "../ticker";
import { warningsOf, type Figures, type Warning } from "./advice";
import { LAZY_REPLIES, tryLazyReplies } from "./lazyReplies";
import { groupKinds, penaltyPush, taskReward, type Batches, type GroupKind } from "./signal";

interface CheckOptions extends OwnOptions {
  readonly prompts?: string;
  readonly json?: boolean;
}

const PROMPTS = 64;
/** About a minute of the default model. Long replies end the sample early. */
const TOKENS = 12_000;
/** These of train's flags change nothing about a sample. They are taken, so that one word turns a command into the other. */
const IGNORED = [
  "--steps <n>",
  "--backend <n>",
  "--out <n>",
  "--rollouts <n>",
  "--adapter-out <n>",
  "--force",
];

/** The batches that the first steps would play, if no weight moved. */
async function sample(start: StepContext, seed: number, prompts?: number): Promise<Batches> {
  const batches: ScoredGroup[][] = [];
  const [wanted, tick] = [prompts ?? PROMPTS, ticker()];
  const isSlow = !policyOf(start.config).can.replay;
  for (let step = 0, tokens = 0; step * start.config.groups < wanted; step++) {
    if (isSlow && prompts === undefined && tokens >= TOKENS) break;
    const context = { ...start, step, random: (purpose: string) => stream(seed, purpose, step) };
    const { groups } = await scoreGroups(context, await rollOut(context));
    if (groups.length > 0) batches.push(groups);
    tokens += sum(groups.flatMap(({ episodes }) => episodes.map(tokenCount)));
    tick(`Sampled ${counted((step + 1) * start.config.groups, "prompt")} of at most ${wanted}.`);
  }
  if (batches.length === 0) throw new InputError("No group had rewards that are all finite numbers.");
  return batches;
}

async function figuresOf(context: StepContext, batches: Batches): Promise<Figures> {
  const groups = batches.flat();
  const episodes = groups.flatMap((group) => group.episodes);
  const turns = episodes.flatMap((episode) => episode.turns);
  const kinds = [...groupKinds(context, batches).values()];
  const share = (kind: GroupKind): number => meanOf(kinds, (each) => each === kind)!;
  return {
    prompts: groups.length,
    replies: turns.length,
    success: meanOf(episodes, ({ solved }) => solved)!,
    reward: meanOf(episodes, (episode) => taskReward(context, episode))!,
    signal: share("signal"),
    penaltyOnly: share("penaltyOnly"),
    actionsOnly: share("actionsOnly"),
    tied: share("tied"),
    penaltyPush: await penaltyPush(context, batches),
    cutOff: meanOf(turns, ({ reply }) => reply.cutOff ?? false)!,
    malformed: meanOf(turns, ({ played }) => !played.wellFormed)!,
    // A policy of phrases can write none of them.
    lazyReplies: policyOf(context.config).can.writePhrases ? [] : await tryLazyReplies(context, groups),
  };
}

function report(found: Figures, warnings: readonly Warning[]): string {
  const table = columns([
    ["Right", `${percent(found.success)} of tries, for a mean reward of ${figure(found.reward)}`],
    ["Cut off", `${percent(found.cutOff)} of replies`],
    ["Badly formed", `${percent(found.malformed)} of replies`],
    ["Carry a signal", `${percent(found.signal)} of groups`],
    [
      "Differ only by a penalty",
      `${percent(found.penaltyOnly)} of groups, which make ${percent(found.penaltyPush)} of the update`,
    ],
    ...(found.actionsOnly > 0
      ? [["Differ only by a step cost", `${percent(found.actionsOnly)} of groups`]]
      : []),
    ["Tie", `${percent(found.tied)} of groups`],
    ...found.lazyReplies.map(({ reply, paid, reward }) => [
      LAZY_REPLIES[reply].title,
      paid > 0 ? `is paid on ${percent(paid)} of problems, for a mean of ${figure(reward)}` : "is not paid",
    ]),
  ]);
  const advice = warnings.map(({ text, changes }) => {
    const lead = changes.length > 1 ? "Change one of these:" : "What to change:";
    return [text, lead, ...changes.map((change) => `  - ${change}`)].join("\n");
  });
  return [
    `The base policy wrote ${found.replies.toLocaleString("en")} replies to ${counted(found.prompts, "prompt")}.`,
    table,
    ...(advice.length > 0
      ? advice
      : ["Nothing to change: this sample shows no reason why training should fail."]),
  ].join("\n\n");
}

async function check(flags: CheckOptions): Promise<void> {
  const prompts =
    flags.prompts === undefined ? undefined : parseWhole("--prompts", flags.prompts, 1, 100_000);
  const options = await withOwnTask(flags);
  const spec = specOf(options);
  warnOfIdleSettings(spec, options, MAX_STEPS);
  if (spec.changes.some(({ step }) => step > 1))
    console.error("warning: check judges the settings of the first update, and not the changes after it.");
  await startBackend("wasm");
  const context = (await openRun(spec, baseStore)).contextAt(1);
  const batches = await sample(context, spec.seed, prompts);
  const figures = await figuresOf(context, batches);
  const warnings = await warningsOf({
    ...figures,
    config: context.config,
    pushWith: (changes) => penaltyPush(context, batches, changes),
  });
  console.log(flags.json ? JSON.stringify({ ...figures, warnings }, null, 2) : report(figures, warnings));
}

/** `command` has the flags that say what `train` trains. */
export function addCheck(command: Command): void {
  for (const flag of IGNORED) command.addOption(new Option(flag).hideHelp());
  command
    .description(
      "sample the base model once, and say whether train would learn or collapse; it takes train's flags",
    )
    .option(
      "--prompts <number>",
      `how many prompts to sample (default: ${PROMPTS}, or fewer if the replies are long)`,
    )
    .option("--json", "print the figures and the warnings as JSON")
    .action(check);
}
