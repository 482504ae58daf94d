import type { Environment } from "../../../../envs/contract";
import { stream } from "../../../rl/random";
import { isGroupRelative } from "../../../config/algorithms";
import type { Config } from "../../../config";
import type { BucketView, GroupRecord, GroupSummary } from "../../../messages/views";

/** A group's problem, to put to the policy again. An older record has only its text, so another stands in. */
export function problemOf(env: Environment, { episodes }: GroupRecord): unknown {
  return episodes[0].turns[0].state ?? env.start("heldOut", stream(0, "a person's problem"));
}

export interface Ranking {
  /** In the order of the filter's ranking, highest first. */
  readonly sorted: readonly GroupSummary[];
  readonly kept: number;
  readonly varying: number;
  /** How many groups stand before the filter's cut. Absent if what passes is not one leading run. */
  readonly cut?: number;
}

export function rank(groups: readonly GroupSummary[]): Ranking {
  const sorted = groups.toSorted(
    (a, b) => b.rank - a.rank || Number(b.passesFilter) - Number(a.passesFilter),
  );
  const passing = sorted.filter(({ passesFilter }) => passesFilter).length;
  return {
    sorted,
    kept: groups.filter(({ kept }) => kept).length,
    varying: groups.filter(({ rewardStd }) => rewardStd > 0).length,
    cut: sorted.slice(0, passing).every(({ passesFilter }) => passesFilter) ? passing : undefined,
  };
}

/** A task gradient under this is rounding error. */
const NO_GRADIENT = 1e-4;

/** What a prompt on which all tries earn the same does to the weights, under these settings and in these rows. */
export function describeTies(config: Config, buckets: readonly BucketView[] = []): string {
  const ties = "Where tries at a prompt earn the same reward,";
  if (!isGroupRelative(config))
    return `${ties} nothing tells a better one from a worse. This algorithm still gives them a task gradient, since it compares them with a baseline from outside their group.`;
  return buckets.some(({ meanRewardStd, task }) => meanRewardStd === 0 && task > NO_GRADIENT)
    ? `${ties} comparing them gives no gradient. What task gradient they have here comes from the terms that these settings add to single tokens.`
    : `${ties} the task gives no gradient.`;
}
