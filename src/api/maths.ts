/** `collapse-lab/maths`: the formulas that training uses, on plain arrays. It loads no TensorFlow.js. */
import * as advantages from "../rl/advantages";
import * as filters from "../rl/filters";
import * as information from "../rl/information";
import { stream, type Random } from "../rl/random";
import type { Rows } from "../rl/stats";
import { boolean, callable, checkLength, finite, keys, list, numbers, oneOf, optional, rows } from "./checks";

export type { Selection } from "../rl/filters";
export type { CrossScores } from "../rl/information";

const DISCOUNTS = { gamma: finite, lambda: finite };

const SELECTION = keys({
  strategy: oneOf(["top-p", "top-k", "top-k-abs", "min-p", "quartile", "random"]),
  value: finite,
  order: oneOf(["largest", "smallest"]),
  includeZero: boolean,
  topPMode: oneOf(["linear", "softmax"]),
  epsilon: finite,
});

/** RAGEN-2's filter, which is also where the `filter.` settings start. */
const TOP_P: filters.Selection = {
  strategy: "top-p",
  value: 0.9,
  order: "largest",
  includeZero: false,
  topPMode: "linear",
  epsilon: 0.01,
};

/** One advantage for each episode of a group, from their returns. */
export function groupAdvantages(returns: readonly number[], estimator: advantages.GroupEstimator): number[] {
  numbers("returns", returns);
  oneOf(["grpo", "dr-grpo", "rloo"])("estimator", estimator);
  return advantages.groupAdvantages(returns, estimator);
}

function checkEpisodes(rewards: Rows, values: Rows): void {
  rows("rewards", rewards);
  rows("values", values);
  checkLength("values", values, rewards.length, "episode");
  rewards.forEach(({ length }, i) => checkLength(`values[${i}]`, values[i], length, "reward"));
}

/** Generalised advantage estimation. `rewards` and `values` have a row an episode and an entry a token. */
export function gae(
  rewards: Rows,
  values: Rows,
  discounts: advantages.Discounts,
): advantages.TokenAdvantages {
  checkEpisodes(rewards, values);
  // One object of discounts may serve both kinds of GAE.
  keys({ ...DISCOUNTS, turnGamma: optional(finite) })("discounts", discounts);
  return advantages.gae(rewards, values, discounts);
}

/** RAGEN's bi-level GAE, which discounts by `turnGamma` between turns. A turn ends wherever there is a reward. */
export function bilevelGae(
  rewards: Rows,
  values: Rows,
  discounts: advantages.Discounts & { readonly turnGamma: number },
): advantages.TokenAdvantages {
  checkEpisodes(rewards, values);
  keys({ ...DISCOUNTS, turnGamma: finite })("discounts", discounts);
  return advantages.bilevelGae(rewards, values, discounts);
}

/** REINFORCE++: each token's discounted reward to go, whitened over the batch. */
export function reinforcePlusPlus(rewards: Rows, gamma: number): advantages.TokenAdvantages {
  rows("rewards", rewards);
  finite("gamma", gamma);
  return advantages.reinforcePlusPlus(rewards, gamma);
}

/** A group's score for `selectGroups`. By default it is the standard deviation of its episodes' rewards. */
export function groupScore(
  values: readonly number[],
  metric: filters.FilterMetric = "reward-variance",
  spread: filters.Spread = "std",
): number {
  numbers("values", values);
  oneOf(Object.keys(filters.FILTER_QUANTITY))("metric", metric);
  oneOf(["std", "variance"])("spread", spread);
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
  numbers("scores", scores);
  if (typeof selection !== "object") SELECTION("selection", selection);
  const given = Object.entries(selection ?? {}).filter(([, value]) => value !== undefined);
  const whole = { ...TOP_P, ...Object.fromEntries(given) };
  SELECTION("selection", whole);
  if (whole.strategy === "random") callable("random", random);
  return filters.selectGroups(scores, whole, random);
}

function checkCrossScores(scores: information.CrossScores): void {
  keys({ logProbSum: rows, lengths: numbers, rowColumn: numbers, columnPrompt: list })("scores", scores);
  const { logProbSum, lengths, rowColumn, columnPrompt } = scores;
  checkLength("scores.lengths", lengths, logProbSum.length, "row");
  checkLength("scores.rowColumn", rowColumn, logProbSum.length, "row");
  logProbSum.forEach((row, i) => {
    if (lengths[i] <= 0) return;
    checkLength(`scores.logProbSum[${i}]`, row, columnPrompt.length, "prompt");
    if (!(rowColumn[i] in row))
      throw new RangeError(
        `scores.rowColumn[${i}] must be from 0 to ${row.length - 1}; got ${rowColumn[i]}.`,
      );
  });
}

/**
 * RAGEN-2's family of MI metrics, or nothing with fewer than two prompts. Pass the `ema` that one call gives
 * to the next.
 */
export function informationMetrics(
  scores: information.CrossScores,
  ema?: information.InformationEma,
  zScore?: information.ZScoreSettings,
): ReturnType<typeof information.informationMetrics> {
  checkCrossScores(scores);
  optional(keys({ token: finite, sequence: finite }))("ema", ema ?? undefined);
  optional(keys({ stdEpsilon: finite, emaDecay: finite }))("zScore", zScore);
  return information.informationMetrics(scores, ema, zScore);
}
