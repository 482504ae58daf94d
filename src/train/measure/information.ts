import type { Reply } from "../../../envs/contract";
import type { Prompt } from "../../model/policy";
import { informationMetrics } from "../../rl/information";
import { shuffled } from "../../rl/random";
import type { Metrics } from "../../schema/report";
import type { StepContext } from "../context";
import { meanOf, reasoningLength, type Group, type Turn } from "../episode";
import { crossScores } from "./probe";

const MAX_PAIRS = 64;

async function sampled(
  context: StepContext,
  sampler: string,
  prompts: readonly Prompt[],
  rows: readonly { problem: number; reply: Reply }[],
): Promise<Metrics> {
  const { informationEma } = context.memory;
  const result = informationMetrics(await crossScores(context, prompts, rows), informationEma[sampler]);
  if (result) informationEma[sampler] = result.ema;
  const metrics = result?.metrics ?? { mi_estimate: null, mi_seq_estimate: null };
  return Object.fromEntries(
    Object.entries(metrics).map(([key, value]) => [`collapse_${sampler}_sample/${key}`, value]),
  );
}

/** RAGEN-2's own MI metrics, on the training batch: over first turns, and over turns from anywhere in an episode. */
export async function informationFamily(context: StepContext, groups: readonly Group[]): Promise<Metrics> {
  const random = context.random("information");
  const pick = <T>(items: readonly T[]): T | undefined => items[Math.floor(random() * items.length)];
  const reasons = ({ reply }: Turn): boolean => reasoningLength(context.stage.env.grammar, reply) > 0;
  const episodes = groups.flatMap((group) => group.episodes);
  const turns = episodes.flatMap((episode) => episode.turns);

  // Without replacement, and one column for each group that is drawn.
  const firstTurns = groups
    .flatMap((group) => group.episodes.map((episode) => ({ group, turn: episode.turns[0] })))
    .filter(({ turn }) => reasons(turn));
  const first = shuffled(firstTurns, random).slice(0, MAX_PAIRS);
  const columns = [...new Set(first.map(({ group }) => group))];

  // With replacement, first an episode and then one of its turns. Each draw is a column of its own.
  const length = Math.min(MAX_PAIRS, turns.filter(reasons).length);
  const anywhere = Array.from({ length }, () => pick(pick(episodes)!.turns.filter(reasons)) ?? []).flat();

  return {
    "collapse/valid_thinking_rate": meanOf(turns, reasons),
    "collapse/first_turn_num_total": episodes.length,
    "collapse/first_turn_num_valid": firstTurns.length,
    "collapse/first_turn_valid_rate": meanOf(episodes, (episode) => reasons(episode.turns[0])),
    ...(await sampled(
      context,
      "first_turn",
      columns.map((group) => group.episodes[0].turns[0]),
      first.map(({ group, turn }) => ({ problem: columns.indexOf(group), reply: turn.reply })),
    )),
    ...(await sampled(
      context,
      "trajectory",
      anywhere,
      anywhere.map(({ reply }, problem) => ({ problem, reply })),
    )),
  };
}
