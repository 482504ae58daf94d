// CARL's coherence reward (Desai et al. 2026, "Coherence-Aware Reinforcement Learning" and "Phase-Adaptive
// Coherence Rewards"). It never asks whether an answer is right: any deterministic policy scores 0.9.
import { clamp } from "./stats";

/** One entry for each token of a completion. */
export interface CoherenceTrace {
  /** Φ_t */
  readonly phi: readonly number[];
  /** p_t(y_t), the probability of the token that was drawn. */
  readonly selectedProb: readonly number[];
}

/** The three parts of the reward, or the weights given to them. */
export interface CoherenceTerms {
  readonly multiscale: number;
  readonly cloud: number;
  readonly discontinuity: number;
}

export type Phase = "gaseous" | "liquid" | "crystalline";

export const STATIC_WEIGHTS: CoherenceTerms = { multiscale: 0.5, cloud: 0.3, discontinuity: 0.2 };

/** Phase-adaptive weights. A batch uses the phase of the batch before it, and the first uses the static ones. */
export const PHASE_WEIGHTS: Readonly<Record<Phase, CoherenceTerms>> = {
  gaseous: { multiscale: 0.2, cloud: 0.3, discontinuity: 0.5 },
  liquid: { multiscale: 0.4, cloud: 0.3, discontinuity: 0.3 },
  crystalline: { multiscale: 0.6, cloud: 0.3, discontinuity: 0.1 },
};

/** The phase of a batch, from the mean of its completions' Kuramoto R. */
export function phaseOf(meanR: number): Phase {
  if (meanR < 0.3) return "gaseous";
  return meanR < 0.7 ? "liquid" : "crystalline";
}

/** Φ = 1 − H / log V: 0 for a uniform draw from the whole vocabulary, 1 for a certain one. */
export function orderParameter(entropy: number, vocabularySize: number): number {
  return vocabularySize > 1 ? 1 - entropy / Math.log(vocabularySize) : 1;
}

/** The population standard deviation of `size` values from `start` on, without copying them. */
function blockStd(phi: readonly number[], start: number, size: number): number {
  let total = 0;
  for (let t = start; t < start + size; t++) total += phi[t];
  let scatter = 0;
  for (let t = start; t < start + size; t++) scatter += (phi[t] - total / size) ** 2;
  return Math.sqrt(scatter / size);
}

/**
 * How steady Φ is at every scale. Scale j cuts it into blocks of 2^j, and drops the remainder.
 *   C_j = 1 − mean std of the blocks,   multiscale = Σ 2^(j/2)·C_j / Σ 2^(j/2)
 */
function multiscaleCoherence(phi: readonly number[]): number {
  let weighted = 0;
  let totalWeight = 0;
  for (let size = 1; size <= Math.min(phi.length, 2 ** 15); size *= 2) {
    const blocks = Math.floor(phi.length / size);
    let spread = 0;
    for (let block = 0; block < blocks; block++) spread += blockStd(phi, block * size, size);
    weighted += Math.sqrt(size) * clamp(1 - spread / blocks, 0, 1);
    totalWeight += Math.sqrt(size);
  }
  return weighted / totalWeight;
}

/** cloud = mean of p_t(y_t)·Φ_t */
function cloudQuality({ phi, selectedProb }: CoherenceTrace): number {
  let total = 0;
  for (let t = 0; t < phi.length; t++) total += selectedProb[t] * phi[t];
  return total / phi.length;
}

/**
 * The mean score of the jumps of more than 0.03 in Φ, or 0.5 if there is none.
 * A rise scores 0.8 from below 0.5, and otherwise 0.3. A fall scores 0.2 from above 0.7, and otherwise 0.5.
 */
function discontinuityScore(phi: readonly number[]): number {
  let total = 0;
  let jumps = 0;
  for (let t = 0; t + 1 < phi.length; t++) {
    const change = phi[t + 1] - phi[t];
    if (Math.abs(change) <= 0.03) continue;
    jumps++;
    if (change > 0) total += phi[t] < 0.5 ? 0.8 : 0.3;
    else total += phi[t] > 0.7 ? 0.2 : 0.5;
  }
  return jumps > 0 ? total / jumps : 0.5;
}

/** The three terms of one completion. An empty one scores 0 on each. */
export function coherenceTerms(trace: CoherenceTrace): CoherenceTerms {
  if (trace.phi.length === 0) return { multiscale: 0, cloud: 0, discontinuity: 0 };
  return {
    multiscale: multiscaleCoherence(trace.phi),
    cloud: cloudQuality(trace),
    discontinuity: discontinuityScore(trace.phi),
  };
}

/** The coherence reward: the weighted sum of the terms. No gradient passes through it. */
export function composite(terms: CoherenceTerms, weights: CoherenceTerms): number {
  return (
    weights.multiscale * terms.multiscale +
    weights.cloud * terms.cloud +
    weights.discontinuity * terms.discontinuity
  );
}

/**
 * R = |mean of exp(iπΦ_t)|, and 0 for fewer than two tokens.
 * It says how constant Φ is, not how high, so a uniform policy also has R = 1.
 */
export function kuramotoR(phi: readonly number[]): number {
  if (phi.length < 2) return 0;
  let real = 0;
  let imaginary = 0;
  for (const value of phi) {
    real += Math.cos(Math.PI * value);
    imaginary += Math.sin(Math.PI * value);
  }
  return Math.hypot(real, imaginary) / phi.length;
}
