// The measures of information self-locking (AReW, arXiv:2603.12109), on held-out problems.
import type { Environment, Inquiry } from "../../../envs/contract";
import { thinkPlaces } from "../../../envs/reply";
import type { Metrics } from "../../schema/report";
import { meanOf, type Episode } from "../episode";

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

/** Every turn but the last asks something, and the next turn's reasoning takes in the reply. */
function exchanges({ grammar }: Environment, inquiry: Inquiry<unknown>, { turns }: Episode): Exchange[] {
  const query = thinkPlaces(grammar);
  return turns.slice(1).map(({ state: before, played: { state: after } }, asked) => ({
    informative: inquiry.critique(turns[asked].state, turns[asked].reply)[query] === 1,
    gain: inquiry.closeness(after) - inquiry.closeness(before),
    shift: distance(inquiry, before, after),
  }));
}

/** `replay` plays the problems of `episodes` again with the same luck, after a change to each. */
export async function inquiryMetrics(
  env: Environment,
  episodes: readonly Episode[],
  replay: (change: (problem: unknown) => unknown) => Promise<Episode[]>,
): Promise<Metrics> {
  const { inquiry } = env;
  if (!inquiry) return {};
  const blanked = await replay(inquiry.blank);
  const exact = await replay(inquiry.withExactBelief);
  const all = episodes.flatMap((episode) => exchanges(env, inquiry, episode));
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
