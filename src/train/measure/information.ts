import type { Reply } from "../../agents/contract";
import { informationMetrics } from "../../rl/information";
import { shuffled } from "../../rl/random";
import { meanOf } from "../../rl/stats";
import type { Metrics } from "../../messages/report";
import type { StepContext } from "../step/context";
import type { Group, Turn } from "../step/episode";
import { crossScores, type Asked } from "./probe";

const MAX_PAIRS = 64;

async function sampled(
  context: StepContext,
  sampler: string,
  prompted: readonly Reply[],
  rows: readonly Asked[],
): Promise<Metrics> {
  const { informationEma } = context.memory;
  const result = informationMetrics(await crossScores(context, rows, prompted), informationEma[sampler]);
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
  const reasons = ({ reply }: Turn): boolean => reply.reasoningLength > 0;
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

  const drawn = anywhere.map(({ reply }) => reply);
  const [ofFirstTurns, ofTrajectories] = await Promise.all([
    sampled(
      context,
      "first_turn",
      columns.map((group) => group.episodes[0].turns[0].reply),
      first.map(({ group, turn }) => ({ problem: columns.indexOf(group), reply: turn.reply })),
    ),
    sampled(
      context,
      "trajectory",
      drawn,
      drawn.map((reply, problem) => ({ problem, reply })),
    ),
  ]);
  return {
    "collapse/valid_thinking_rate": meanOf(turns, reasons),
    "collapse/first_turn_num_total": episodes.length,
    "collapse/first_turn_num_valid": firstTurns.length,
    "collapse/first_turn_valid_rate": meanOf(episodes, (episode) => reasons(episode.turns[0])),
    ...ofFirstTurns,
    ...ofTrajectories,
  };
}
