import { clamp, type Rows } from "./stats";

export type KlType = "k1" | "abs" | "k2" | "k3";

const K3_LIMIT = 10;

/**
 * An estimate of KL(π ‖ π_ref) from one sampled token, with d = log π − log π_ref
 * (Schulman 2020, "Approximating KL Divergence"; the limits are verl's).
 *   k1 = d      abs = |d|      k2 = d² / 2      k3 = min(e^−d + d − 1, 10)
 */
export function klEstimate(logProb: number, refLogProb: number, type: KlType): number {
  const d = logProb - refLogProb;
  switch (type) {
    case "k1":
      return d;
    case "abs":
      return Math.abs(d);
    case "k2":
      return (d * d) / 2;
    case "k3": {
      const q = clamp(-d, -20, 20);
      return Math.min(Math.expm1(q) - q, K3_LIMIT);
    }
  }
}

/**
 * ∂ klEstimate / ∂ log π. For k1 it is 1 whatever the reference says, so as a loss k1 anchors nothing.
 * For k3 it is 0 where the limit binds.
 */
export function klDerivative(logProb: number, refLogProb: number, type: KlType): number {
  const d = logProb - refLogProb;
  switch (type) {
    case "k1":
      return 1;
    case "abs":
      return Math.sign(d);
    case "k2":
      return d;
    case "k3":
      return klEstimate(logProb, refLogProb, type) < K3_LIMIT ? -Math.expm1(-d) : 0;
  }
}

/**
 * KL in the reward (Ziegler et al. 2019, arXiv:1909.08593), from the log-probabilities at sampling time.
 *   r_t ← r_t − β·KL_t
 */
export function klPenalizedRewards(
  batch: { readonly rewards: Rows; readonly oldLogProb: Rows; readonly refLogProb: Rows },
  type: KlType,
  beta: number,
): number[][] {
  const { rewards, oldLogProb, refLogProb } = batch;
  return rewards.map((row, i) =>
    row.map((reward, t) => reward - beta * klEstimate(oldLogProb[i][t], refLogProb[i][t], type)),
  );
}
