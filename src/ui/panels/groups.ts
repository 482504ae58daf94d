import type { GroupSummary } from "../../schema/views";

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
