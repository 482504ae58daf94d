// The measures of information self-locking (AReW, arXiv:2603.12109), on held-out problems.
import type { Inquiry, Task } from "../../../envs/contract";
import { meanOf } from "../../rl/stats";
import type { Metrics } from "../../messages/report";
import type { Episode, Turn } from "../step/episode";

/** A query, and the update of the belief that followed its reply. */
interface Exchange {
  readonly informative: boolean;
  /** The change in the belief's closeness to the truth. */
  readonly gain: number;
  /** How far the belief moved, right or wrong. */
  readonly shift: number;
}

/** The mean absolute difference between the beliefs held in two states. */
function distance(inquiry: Inquiry<unknown>, first: unknown, second: unknown): number {
  const other = inquiry.belief(second);
  return meanOf([...inquiry.belief(first).entries()], ([k, { believed }]) =>
    Math.abs(believed - other[k].believed),
  )!;
}

function isInformative({ reply: { tokens, critiques } }: Turn): boolean {
  return critiques?.[tokens.findIndex(({ part }) => part === "answer")] === 1;
}

/** Every turn but the last asks something, and the next turn's reasoning takes in the reply. */
function exchanges(inquiry: Inquiry<unknown>, { turns }: Episode): Exchange[] {
  return turns.slice(1).map(({ state: before, played: { state: after } }, asked) => ({
    informative: isInformative(turns[asked]),
    gain: inquiry.closeness(after) - inquiry.closeness(before),
    shift: distance(inquiry, before, after),
  }));
}

/** `replay` plays the problems of `episodes` again with the same luck, after a change to each. */
export async function inquiryMetrics(
  { inquiry }: Task,
  episodes: readonly Episode[],
  replay: (change: (problem: unknown) => unknown) => Promise<Episode[]>,
): Promise<Metrics> {
  if (!inquiry) return {};
  const [blanked, exact] = await Promise.all([replay(inquiry.blank), replay(inquiry.withExactBelief)]);
  const all = episodes.flatMap((episode) => exchanges(inquiry, episode));
  const ending = ({ turns }: Episode): unknown => turns.at(-1)!.played.state;
  return {
    "val/success_blanked": meanOf(blanked, ({ solved }) => solved),
    "val/success_exact_belief": meanOf(exact, ({ solved }) => solved),
    "probe/as": meanOf(all, ({ informative }) => informative),
    "probe/bt": meanOf(all, ({ gain }) => gain),
    "probe/absorbed": meanOf(
      all.filter(({ informative }) => informative),
      ({ gain }) => gain > 1e-9,
    ),
    "probe/belief_drift": meanOf(
      all.filter(({ informative }) => !informative),
      ({ shift }) => shift,
    ),
    "probe/belief_consistency": meanOf(
      [...episodes.keys()],
      (i) => 1 - distance(inquiry, ending(episodes[i]), ending(blanked[i])),
    ),
  };
}
