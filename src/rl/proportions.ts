/** 95% intervals for success over a set of problems. They hold for few problems too, and at 0 and 1. */
import { mean, sum } from "simple-statistics";
import { clamp, type Interval } from "./stats";

const Z = 1.959964;

/**
 * Wilson's interval for the mean p of n outcomes. Outcomes between 0 and 1 vary less, so it errs on the wide side.
 *   (p + z²/2n ± z·√(p(1 − p)/n + z²/4n²)) / (1 + z²/n)
 */
export function successInterval(outcomes: number[]): Interval {
  const [p, n] = [mean(outcomes), outcomes.length];
  const margin = Z * Math.sqrt((p * (1 - p)) / n + (Z / (2 * n)) ** 2);
  const end = (offset: number): number => (p + Z ** 2 / (2 * n) + offset) / (1 + Z ** 2 / n);
  return { mean: p, low: p === 0 ? 0 : end(-margin), high: p === 1 ? 1 : end(margin) };
}

/**
 * The mean of d_i = a_i − b_i for two policies on the same problems. The interval is Agresti and Min's (2005): half a
 * problem is added to each of the four ways in which a pair can come out, so it has a width where no pair differs.
 *   Σd / m ± z·√(Σd² + 1 − (Σd)²/m) / m,   m = n + 2
 */
export function successGain(a: readonly number[], b: readonly number[]): Interval {
  const differences = a.map((value, i) => value - b[i]);
  const [total, squares, m] = [sum(differences), sum(differences.map((d) => d * d)), a.length + 2];
  const margin = Z * Math.sqrt(squares + 1 - total ** 2 / m);
  const end = (offset: number): number => clamp((total + offset) / m, -1, 1);
  return { mean: total / a.length, low: end(-margin), high: end(margin) };
}
