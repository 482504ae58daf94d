// One token's term of the clipped objective, written as a loss: smaller is better.
//   ℓ = max(−A·ρ, −A·clamp(ρ, 1 − ε_low, 1 + ε_high))    PPO, Schulman et al. 2017, arXiv:1707.06347
//   ℓ ← min(ℓ, −A·c) where A < 0                          dual clip, Ye et al. 2019, arXiv:1912.09729
import { clamp } from "./stats";

export interface Clip {
  readonly clipLow: number;
  readonly clipHigh: number;
  /** c, above 1. Infinity turns the dual clip off. */
  readonly dualClip: number;
}

/** Only the unclipped branch passes a gradient. */
export type Branch = "unclipped" | "clipped" | "dual-clip";

/** verl's limits, which keep a ratio finite. A ratio held at one passes no gradient. */
export const TOKEN_LOG_RATIO_LIMIT = 20;
export const SEQUENCE_LOG_RATIO_LIMIT = 10;

/** PPO's ratio: ρ = π(y_t) / π_old(y_t). */
export function tokenRatio(logProb: number, oldLogProb: number): number {
  return Math.exp(clamp(logProb - oldLogProb, -TOKEN_LOG_RATIO_LIMIT, TOKEN_LOG_RATIO_LIMIT));
}

/** The mean over an episode's tokens of log π − log π_old. */
export function meanLogRatio(logProb: readonly number[], oldLogProb: readonly number[]): number {
  let total = 0;
  for (let t = 0; t < logProb.length; t++) total += logProb[t] - oldLogProb[t];
  return total / Math.max(logProb.length, 1);
}

/**
 * GSPO's ratio, shared by all tokens of an episode (Zheng et al. 2025, arXiv:2507.18071).
 *   s = (π(y) / π_old(y))^(1 / |y|)
 */
export function sequenceRatio(logProb: readonly number[], oldLogProb: readonly number[]): number {
  return Math.exp(Math.min(meanLogRatio(logProb, oldLogProb), SEQUENCE_LOG_RATIO_LIMIT));
}

/** −A·ρ, which is also its own derivative with respect to log π. */
export function unclippedTerm(ratio: number, advantage: number): number {
  return -advantage * ratio;
}

/** −A·clamp(ρ, 1 − ε_low, 1 + ε_high) */
export function clippedTerm(ratio: number, advantage: number, clip: Clip): number {
  return -advantage * clamp(ratio, 1 - clip.clipLow, 1 + clip.clipHigh);
}

/** Which of the three terms is the token's loss. A tie counts as unclipped. */
export function bindingBranch(ratio: number, advantage: number, clip: Clip): Branch {
  if (advantage < 0 && ratio > clip.dualClip) return "dual-clip";
  return clippedTerm(ratio, advantage, clip) > unclippedTerm(ratio, advantage) ? "clipped" : "unclipped";
}

/** ℓ, the term of the binding branch. */
export function surrogateTerm(ratio: number, advantage: number, clip: Clip): number {
  const term = Math.max(unclippedTerm(ratio, advantage), clippedTerm(ratio, advantage, clip));
  return advantage < 0 ? Math.min(term, -advantage * clip.dualClip) : term;
}

/** A token's term of a loss, and its derivative by that token's log π. */
export interface Differentiated {
  readonly value: number;
  readonly derivative: number;
  /** For the clipped shares. By default, a token with an advantage and no derivative counts as clipped. */
  readonly branch?: Branch;
}

/** ℓ and its derivative. `atLimit` says that the ratio is held at a limit. */
export function surrogate(ratio: number, advantage: number, clip: Clip, atLimit: boolean): Differentiated {
  const branch = bindingBranch(ratio, advantage, clip);
  const derivative = branch === "unclipped" && !atLimit ? unclippedTerm(ratio, advantage) : 0;
  return { value: surrogateTerm(ratio, advantage, clip), derivative, branch };
}

/** PPO's term, with the token's own ratio. */
export function tokenSurrogate(
  token: Readonly<Record<"ratio" | "advantage" | "logProb" | "oldLogProb", number>>,
  clip: Clip,
): Differentiated {
  const atLimit = Math.abs(token.logProb - token.oldLogProb) > TOKEN_LOG_RATIO_LIMIT;
  return surrogate(token.ratio, token.advantage, clip, atLimit);
}
