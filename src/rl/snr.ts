// RAGEN-2's account of collapse (arXiv:2604.06268): g = g_signal + g_noise + g_reg. The task gradient shrinks
// with a prompt's reward variance (RV) and the regularisers' does not, so on low-RV prompts they take over.
import { mean, sampleStandardDeviation } from "simple-statistics";
import { ranked } from "./filters";

export type BucketMode = "quantile" | "fixed";

/**
 * Sorts groups into buckets by their reward std, from `bucket_1` (lowest) up. Empty buckets are left out.
 *   quantile  equally many groups in each, and the remainder in the last
 *   fixed     the ranges [0, 1), [1, 2), …, of which the last has no upper end
 */
export function varianceBuckets(
  rewardStd: readonly number[],
  mode: BucketMode,
  bucketCount = 6,
): Record<string, number[]> {
  const count = mode === "quantile" ? Math.min(bucketCount, rewardStd.length) : bucketCount;
  const size = Math.floor(rewardStd.length / count);
  const buckets: Record<string, number[]> = {};
  ranked(rewardStd, "smallest").forEach((group, place) => {
    const bucket = Math.floor(mode === "quantile" ? place / size : rewardStd[group]);
    (buckets[`bucket_${Math.min(bucket + 1, count)}`] ??= []).push(group);
  });
  for (const groups of Object.values(buckets)) groups.sort((a, b) => a - b);
  return buckets;
}

export interface SignalAndNoise {
  readonly signal: number;
  readonly noise: number;
}

/**
 * Splits a group's task gradient ḡ, the mean of its G episodes' gradients g_k, into two norms.
 *   noise² = Σ ‖g_k − ḡ‖² / (G·(G − 1)),   signal² = max(0, ‖ḡ‖² − noise²)
 * The estimator is ours, as RAGEN logs only the total. It treats the g_k as independent, which a baseline
 * shared within the group makes approximate. One episode is too few, and gives undefined.
 */
export function signalAndNoise(gradients: readonly Float32Array[]): SignalAndNoise | undefined {
  const size = gradients.length;
  if (size < 2) return undefined;
  let meanSquared = 0;
  let scatter = 0;
  for (let p = 0; p < gradients[0].length; p++) {
    let total = 0;
    for (let k = 0; k < size; k++) total += gradients[k][p];
    const average = total / size;
    meanSquared += average * average;
    for (let k = 0; k < size; k++) {
      const deviation = gradients[k][p] - average;
      scatter += deviation * deviation;
    }
  }
  const noiseSquared = scatter / (size * (size - 1));
  return { signal: Math.sqrt(Math.max(0, meanSquared - noiseSquared)), noise: Math.sqrt(noiseSquared) };
}

/** SNR = ‖g_signal‖ / (‖g_noise‖ + ‖g_reg‖). The 1e-12 keeps it finite when nothing opposes the signal. */
export function signalToNoise({ signal, noise }: SignalAndNoise, regularizerNorm: number): number {
  return signal / (noise + regularizerNorm + 1e-12);
}

/**
 * Std(RV) / Mean(RV) over the groups of a batch: filtering can only help if some groups vary far more than
 * others. The paper's Table 8 has gains at 1.16 and 1.29, and a loss at 0.33. Undefined with fewer than two
 * groups, or when none varies.
 */
export function filterForecast(rewardVariances: readonly number[]): number | undefined {
  if (rewardVariances.length < 2) return undefined;
  const average = mean(rewardVariances);
  return average > 0 ? sampleStandardDeviation(rewardVariances) / average : undefined;
}
