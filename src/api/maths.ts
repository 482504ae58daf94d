/** `collapse-lab/maths`: the formulas that training uses, on plain arrays. It loads no TensorFlow.js. */
import * as filters from "../rl/filters";
import { stream, type Random } from "../rl/random";

export { bilevelGae, gae, groupAdvantages, reinforcePlusPlus } from "../rl/advantages";
export type { Selection } from "../rl/filters";
export { informationMetrics, type CrossScores } from "../rl/information";

/** RAGEN-2's filter, which is also where the `filter.` settings start. */
const TOP_P: filters.Selection = {
  strategy: "top-p",
  value: 0.9,
  order: "largest",
  includeZero: false,
  topPMode: "linear",
  epsilon: 0.01,
};

/** A group's score for `selectGroups`. By default it is the standard deviation of its episodes' rewards. */
export function groupScore(
  values: readonly number[],
  metric: filters.FilterMetric = "reward-variance",
  spread: filters.Spread = "std",
): number {
  return filters.groupScore(values, metric, spread);
}

/**
 * The indices of the groups to train on, ascending. By default, the fewest that hold 0.9 of the total score.
 * Only the `random` strategy draws on `random`.
 */
export function selectGroups(
  scores: readonly number[],
  selection: Partial<filters.Selection> = {},
  random: Random = stream(0, "filter"),
): number[] {
  return filters.selectGroups(scores, { ...TOP_P, ...selection }, random);
}
