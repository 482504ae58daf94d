import { mean } from "simple-statistics";
import type { Reply } from "../../../envs/contract";
import { verdicts } from "../../../envs/reply";
import type { Prompt } from "../../model/policy";
import { informationMetrics, type CrossScores } from "../../rl/information";
import { rewardToken } from "../../rl/transcript";
import type { Metrics } from "../../schema/report";
import type { CrossView } from "../../schema/views";
import type { StepContext } from "../context";
import { meanOf, reasoningLength, reasoningOf } from "../episode";

const SAMPLES_A_PROMPT = 4;

/** Scores each reply's reasoning, and nothing of its answer, under every prompt. */
export async function crossScores(
  { stage, policy }: StepContext,
  prompts: readonly Prompt[],
  rows: readonly { problem: number; reply: Reply }[],
): Promise<CrossScores> {
  const { grammar } = stage.env;
  return {
    logProbSum: await policy.crossScore(prompts, rows.map(({ reply }) => reasoningOf(grammar, reply))), // prettier-ignore
    lengths: rows.map(({ reply }) => reasoningLength(grammar, reply)),
    rowColumn: rows.map(({ problem }) => problem),
    columnPrompt: prompts.map(({ observation, earlier = [] }) =>
      JSON.stringify([
        observation,
        earlier.map((turn) => [turn.observation, turn.reply, rewardToken(turn.reward)]),
      ]),
    ),
  };
}

/** Asks the policy about the fixed held-out prompts, four times each. */
export async function probe(context: StepContext): Promise<{ view: CrossView; metrics: Metrics }> {
  const { stage, policy, random } = context;
  const { env, probeProblems: problems } = stage;
  const prompts = problems.map((state) => stage.prompt(state));
  const sampled = await policy.sample(
    Array.from({ length: SAMPLES_A_PROMPT }, () => prompts).flat(),
    random("probe"),
  );
  const asked = sampled.map(({ reply }, i) => ({ problem: i % problems.length, reply }));
  const scores = await crossScores(context, prompts, asked);
  const rows = asked.map(({ problem, reply }, i) => ({
    problem,
    reply,
    verdicts: verdicts(env, problems[problem], reply),
    logProbs: scores.logProbSum[i],
  }));

  const information = informationMetrics(scores, undefined)?.metrics;
  const thinking = env.grammar.filter((place) => place.part === "think");
  const judged = rows.flatMap((row) => row.verdicts).filter((verdict) => verdict !== "none");
  const metrics = {
    "probe/mi": information?.mi_seq_estimate ?? null,
    "probe/mi_ceiling": Math.log(problems.length),
    "probe/entropy": information?.conditional_entropy_est ?? null,
    "probe/entropy_ceiling": mean(thinking.map((place) => Math.log(place.tokens.length))),
    "probe/retrieval": information?.retrieval_accuracy ?? null,
    "probe/grounded": meanOf(judged, (verdict) => verdict === "true"),
    "probe/generic": meanOf(judged, (verdict) => verdict === "generic"),
    "probe/length": mean([...scores.lengths]),
  };
  return { view: { problems, rows }, metrics };
}
