import { mean, sum } from "simple-statistics";
import { range } from "../../../envs/chance";
import { hasPhrases } from "../../../envs/phrases/none";
import type { History, Reply } from "../../agents/contract";
import { informationMetrics, type CrossScores } from "../../rl/information";
import { meanOf } from "../../rl/stats";
import type { Metrics } from "../../messages/report";
import type { StepContext } from "../step/context";
import { historyOf, playEpisodes } from "../step/rollout";

/** A reply, and which of the prompts it was written for. */
export interface Asked {
  readonly problem: number;
  readonly reply: Reply;
}

export interface Probed {
  /** The state that each prompt ends in. */
  readonly states: readonly unknown[];
  readonly rows: readonly Asked[];
  readonly scores: CrossScores;
  readonly metrics: Metrics;
}

/** Scores each reply's reasoning, and nothing of its answer, under the prompt of each of `prompted`. */
export async function crossScores(
  { agent }: StepContext,
  rows: readonly Asked[],
  prompted: readonly Reply[],
): Promise<CrossScores> {
  const replies = rows.map(({ reply }) => reply);
  return {
    logProbSum: await agent.crossScore(replies, prompted),
    lengths: replies.map((reply) => reply.reasoningLength),
    rowColumn: rows.map(({ problem }) => problem),
    columnPrompt: prompted.map((reply) => reply.promptKey),
  };
}

/** What tells a template, which is fluent and varied, from word salad and from one sentence said over and over. */
async function freeTextMetrics({ agent }: StepContext, replies: readonly Reply[]): Promise<Metrics> {
  const logProbs = await agent.fluency?.(replies);
  if (!logProbs) return {};
  const tokens = sum(replies.map((reply) => reply.reasoningLength));
  return {
    "probe/fluency": tokens > 0 ? sum(logProbs) / tokens : null,
    "probe/distinct": new Set(replies.map((reply) => reply.reasoningText)).size / replies.length,
  };
}

/** Plays held-out episodes, and takes one later turn of each. Gives those of them that read differently. */
async function laterTurns(context: StepContext): Promise<History[]> {
  const random = context.random("probe-turns");
  const problems = await context.heldOut.validationProblems;
  const starts = range(context.config["metrics.probePrompts"]).map((i) => problems[i % problems.length]);
  const distinct = new Map<string, History>();
  for (const { turns } of await playEpisodes(context, starts, random)) {
    const at = 1 + Math.floor(random() * (turns.length - 1));
    if (turns[at]) distinct.set(turns[at].reply.promptKey, historyOf(turns[at].state, turns.slice(0, at)));
  }
  return [...distinct.values()];
}

/** Asks the policy about the fixed held-out prompts several times each, or about later turns where all open alike. */
export async function probe(context: StepContext): Promise<Probed> {
  const { task, agent, config, heldOut, random } = context;
  const openings = (await heldOut.probeProblems).map((state) => historyOf(state, []));
  const opensAlike = openings.length === 1 && task.horizon.turns > 1 && !hasPhrases(task);
  const later = opensAlike ? await laterTurns(context) : [];
  const histories = later.length > 0 ? later : openings;
  const repeated = Array.from({ length: config["metrics.probeSamples"] }, () => histories).flat();
  const replies = await agent.reply(task, repeated, random("probe"));
  const rows = replies.map((reply, i) => ({ problem: i % histories.length, reply }));
  const scores = await crossScores(context, rows, replies.slice(0, histories.length));

  const information = informationMetrics(scores, undefined)?.metrics;
  const judged = replies.flatMap((reply) => reply.verdicts ?? []).filter((verdict) => verdict !== "none");
  const metrics = {
    "probe/mi": information?.mi_seq_estimate ?? null,
    "probe/mi_ceiling": Math.log(histories.length),
    "probe/entropy": information?.conditional_entropy_est ?? null,
    "probe/entropy_ceiling": agent.entropyCeiling,
    "probe/retrieval": information?.retrieval_accuracy ?? null,
    "probe/grounded": meanOf(judged, (verdict) => verdict === "true"),
    "probe/generic": meanOf(judged, (verdict) => verdict === "generic"),
    "probe/length": mean([...scores.lengths]),
    ...(await freeTextMetrics(context, replies)),
  };
  return { states: histories.map(({ state }) => state), rows, scores, metrics };
}
