// Factors that RAGEN-2 (arXiv:2604.06268) multiplies into each episode's advantages. They leave the entropy,
// KL and value losses alone.
import { sum } from "simple-statistics";
import { groupStd, mapGroups } from "./stats";

export type LossScaling = "none" | "linear" | "sqrt";

/**
 * Soft reweighting, which quietens a low-variance group where a filter would drop it. One factor an episode.
 *   w_i = σ of its group / (the largest σ of any group + 1e-6)
 */
export function softReweights(returns: readonly number[], groupIds: readonly number[]): number[] {
  const spreads = mapGroups(returns, groupIds, (group) => group.fill(groupStd(group)));
  const largest = spreads.reduce((a, b) => Math.max(a, b), 0);
  return spreads.map((sigma) => sigma / (largest + 1e-6));
}

/** The factor, shared by all episodes, that shrinks the step when the filter kept a share ρ: 1, ρ or √ρ. */
export function lossScale(scaling: LossScaling, keptRatio: number): number {
  switch (scaling) {
    case "none":
      return 1;
    case "linear":
      return keptRatio;
    case "sqrt":
      return Math.sqrt(keptRatio);
  }
}

/**
 * Length weighting, which stops a long episode from outweighing a short one. One factor an episode.
 *   w_i = mean length / (length_i + 1e-6)
 */
export function lengthWeights(lengths: readonly number[]): number[] {
  const meanLength = sum(lengths) / lengths.length;
  return lengths.map((length) => meanLength / (length + 1e-6));
}
