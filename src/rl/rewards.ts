import { centered, clamp, groupStd, mapGroups, requireFinite } from "./stats";

export type RewardNormalization = "identity" | "mean" | "mean-std" | "asym-clip";
export type RewardGrouping = "state" | "inductive" | "batch";

/**
 * Which episodes are normalised together, given each one's group and tag: those of one prompt ("state"),
 * those with one tag ("inductive"), or all ("batch").
 */
export function groupingIds(
  grouping: RewardGrouping,
  groups: readonly number[],
  tags: readonly (string | number)[],
): number[] {
  switch (grouping) {
    case "state":
      return [...groups];
    case "inductive":
      return tags.map((tag) => tags.indexOf(tag));
    case "batch":
      return groups.map(() => 0);
  }
}

function standardize(scores: readonly number[]): number[] {
  const sigma = groupStd(scores);
  return centered(scores).map((deviation) => (sigma > 1e-6 ? deviation / (sigma + 1e-6) : 0));
}

const NORMALIZERS: Record<RewardNormalization, (scores: number[]) => number[]> = {
  identity: (scores) => scores,
  mean: centered,
  "mean-std": standardize,
  "asym-clip": (scores) => standardize(scores).map((score) => clamp(score, -1, 3)),
};

/**
 * Normalises episode scores inside each group (RAGEN, Wang et al. 2025, arXiv:2504.20073).
 *   mean: x − μ      mean-std: (x − μ) / (σ + 1e-6)      asym-clip: mean-std, clamped to [−1, 3]
 * When every episode is alone in its group there is nothing to compare with, and the scores stay as they are.
 * Throws on a score that is not finite.
 */
export function normalizeRewards(
  scores: readonly number[],
  groupIds: readonly number[],
  method: RewardNormalization,
): number[] {
  requireFinite(scores, "reward");
  if (new Set(groupIds).size === scores.length) return [...scores];
  return mapGroups(scores, groupIds, NORMALIZERS[method]);
}
