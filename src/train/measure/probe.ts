import { mean, sum } from "simple-statistics";
import type { Reply } from "../../agents/contract";
import { informationMetrics, type CrossScores } from "../../rl/information";
import { meanOf } from "../../rl/stats";
import type { Metrics } from "../../messages/report";
import type { StepContext } from "../step/context";

/** A reply, and which of the prompts it was written for. */
export interface Asked {
  readonly problem: number;
  readonly reply: Reply;
}

export interface Probed {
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

/** Asks the policy about the fixed held-out prompts, several times each. */
export async function probe(context: StepContext): Promise<Probed> {
  const { task, agent, config, heldOut, random } = context;
  const histories = heldOut.probeProblems.map((state) => ({ state, earlier: [] }));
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
  return { rows, scores, metrics };
}
