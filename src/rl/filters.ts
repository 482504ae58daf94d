// SNR-aware filtering (RAGEN-2, arXiv:2604.06268): score each group after sampling, and train on the best.
import { max, mean, sum } from "simple-statistics";
import { shuffled, type Random } from "./random";
import { groupStd, logSumExp, requireFinite } from "./stats";

export type FilterMetric =
  "reward-variance" | "reward" | "reward-sum" | "entropy" | "entropy-variance" | "length";
export const FILTER_STRATEGIES = ["top-p", "top-k", "top-k-abs", "min-p", "random", "quartile"] as const;
export type FilterStrategy = (typeof FILTER_STRATEGIES)[number];
/** RAGEN's code accumulates standard deviations, and the paper variances. The order is the same, the cut is not. */
export type Spread = "std" | "variance";

export interface Selection {
  readonly strategy: FilterStrategy;
  /** p, the share k, the count k or the quartile's number, according to the strategy. */
  readonly value: number;
  readonly order: "largest" | "smallest";
  /** Whether a group that scores 0 can be kept. */
  readonly includeZero: boolean;
  readonly topPMode: "linear" | "softmax";
  /** The slack of linear top-p. */
  readonly epsilon: number;
}

/** What each metric reads from an episode: its reward, its mean token entropy or its number of tokens. */
export const FILTER_QUANTITY = {
  "reward-variance": "reward",
  reward: "reward",
  "reward-sum": "reward",
  entropy: "entropy",
  "entropy-variance": "entropy",
  length: "length",
} as const satisfies Record<FilterMetric, string>;

const TINY = 1e-10;
const isZero = (score: number): boolean => Math.abs(score) <= TINY;
const ascending = (a: number, b: number): number => a - b;

/** A group's score, from its episodes' values of the metric's quantity. A lone episode has no spread. */
export function groupScore(values: readonly number[], metric: FilterMetric, spread: Spread): number {
  requireFinite(values, FILTER_QUANTITY[metric]);
  switch (metric) {
    case "reward-variance":
    case "entropy-variance":
      return groupStd(values) ** (spread === "variance" ? 2 : 1);
    case "reward-sum":
      return sum(values);
    case "reward":
    case "entropy":
    case "length":
      return mean(values);
  }
}

/** Indices, most wanted first. Among equal scores the lower index leads. */
export function ranked(scores: readonly number[], order: Selection["order"]): number[] {
  const sign = order === "largest" ? -1 : 1;
  return [...scores.keys()].sort((a, b) => sign * (scores[a] - scores[b]));
}

/** Where a rule ends its run of candidates, and the numbers that decided it. */
export interface Cut {
  /** How many of the candidates are kept. */
  readonly count: number;
  /** What top-p's running sum must reach, or min-p's bound on a score. */
  readonly threshold?: number;
  /** Top-p's running sum after each candidate. */
  readonly sums?: readonly number[];
}

function runningSums(values: readonly number[]): number[] {
  let total = 0;
  return values.map((value) => (total += value));
}

/** The shortest run of positive scores with Σ s ≥ p · Σ_all s − ε, or none if no run gets there. */
function linearTopP(scores: readonly number[], p: number, epsilon: number): Cut {
  const threshold = p * sum(scores) - epsilon;
  const sums = runningSums(scores);
  const mass = (count: number): number => sums[count - 1] ?? 0;
  let count = 0;
  while (count < scores.length && mass(count) < threshold && scores[count] > 0) count++;
  return { count: mass(count) >= threshold ? count : 0, threshold, sums };
}

/** The shortest run, of at least one, whose softmax mass is ≥ p. */
function softmaxTopP(logits: readonly number[], p: number): Cut {
  const logTotal = logSumExp(logits);
  const sums = runningSums(logits.map((logit) => Math.exp(logit - logTotal)));
  return { count: sums.findIndex((mass) => mass >= p) + 1 || logits.length, threshold: p, sums };
}

/** Those within a factor p of the best score. */
function minP(scores: readonly number[], p: number, order: Selection["order"]): Cut {
  const threshold = order === "largest" ? p * scores[0] : scores[0] / (p + TINY);
  const within = (score: number): boolean =>
    order === "largest" ? score >= threshold - TINY : score <= threshold + TINY;
  return { count: scores.filter(within).length, threshold };
}

/** The groups that a rule may keep, most wanted first. */
export function candidatesOf(scores: readonly number[], { order, includeZero }: Selection): number[] {
  return ranked(scores, order).filter((i) => includeZero || !isZero(scores[i]));
}

/** Where a strategy cuts the candidates' scores, which come most wanted first, of `groups` groups in all. */
export function cutOf(scores: readonly number[], groups: number, selection: Selection): Cut {
  const { strategy, value, order, topPMode, epsilon } = selection;
  if (strategy === "top-k") return { count: Math.max(1, Math.floor(value * groups)) };
  if (strategy === "top-k-abs") return { count: Math.max(1, Math.floor(value)) };
  if (strategy === "min-p") return minP(scores, value, order);
  if (value >= 1) return { count: scores.length };
  if (topPMode === "linear") return linearTopP(scores, value, epsilon);
  return softmaxTopP(order === "largest" ? scores : scores.map((score) => -score), value);
}

function quartile(scores: readonly number[], number: number): number[] {
  if (![1, 2, 3, 4].includes(number)) throw new RangeError(`A quartile is 1, 2, 3 or 4, not ${number}.`);
  const boundary = (quarters: number): number => Math.ceil((quarters * scores.length) / 4);
  return ranked(scores, "largest").slice(boundary(number - 1), boundary(number));
}

/**
 * The indices of the groups to train on, ascending. There may be none.
 *   top-p      the fewest groups that hold a share p of the total score; p ≥ 1 keeps every candidate
 *   top-k      ⌊k·P⌋ of the P groups (top-k-abs: ⌊k⌋), and at least one
 *   min-p      those within a factor p of the best score
 * Two controls draw on all groups, zeros included:
 *   random     as many groups as top-p would keep, by chance
 *   quartile   one quarter of the groups, where 1 has the highest scores
 */
export function selectGroups(scores: readonly number[], selection: Selection, random: Random): number[] {
  requireFinite(scores, "group score");
  if (selection.strategy === "quartile") return quartile(scores, selection.value).sort(ascending);
  const candidates = candidatesOf(scores, selection);
  if (candidates.length === 0) return [];
  const candidateScores = candidates.map((i) => scores[i]);
  const { count } = cutOf(candidateScores, scores.length, selection);
  const pool = selection.strategy === "random" ? shuffled([...scores.keys()], random) : candidates;
  return pool.slice(0, count).sort(ascending);
}

/**
 * The paper's episode-level control: the best and the worst episodes of one group, half of them in all,
 * ascending. An odd one out goes to the best, and at least one of each is kept.
 */
export function bestAndWorst(scores: readonly number[]): number[] {
  const order = ranked(scores, "largest");
  const count = Math.max(2, Math.floor(scores.length / 2));
  const best = Math.ceil(count / 2);
  return order.filter((_, place) => place < best || place >= order.length - (count - best)).sort(ascending);
}

const GROUP_STATISTICS = { std: groupStd, max, mean, sum };

/** RAGEN's `rollout/…` keys: each statistic of a group, averaged over all groups and over the kept ones. */
export function filterMetrics(
  values: readonly (readonly number[])[],
  metric: FilterMetric,
  kept: readonly number[],
  scores: readonly number[],
): Record<string, number> {
  const quantity = FILTER_QUANTITY[metric];
  const metrics: Record<string, number> = {
    "rollout/filter_kept_count": kept.length,
    "rollout/filter_kept_ratio": kept.length / Math.max(values.length, 1),
    "rollout/filter_zero_count": scores.filter(isZero).length,
  };
  for (const [name, statistic] of Object.entries(GROUP_STATISTICS)) {
    if (name === "sum" && quantity !== "reward") continue;
    const all = values.map((group) => statistic(group));
    const populations = { in_group: all, chosen_in_group: kept.map((i) => all[i]) };
    for (const [prefix, population] of Object.entries(populations)) {
      const average = population.length > 0 ? mean(population) : 0;
      metrics[`rollout/${prefix}_${quantity}_${name}`] = average;
      if (name !== "sum") metrics[`rollout/${prefix}_${name}`] = average;
    }
  }
  return metrics;
}
