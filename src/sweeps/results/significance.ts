import { bisect, mean, sampleStandardDeviation } from "simple-statistics";
import { centralStudentMass } from "../../rl/stats";

/** The chance of any false verdict in a whole comparison. */
export const LEVEL = 0.05;

export type PairedTest = Readonly<Record<"low" | "high" | "p" | "adjustedP", number>>;

/**
 * A two-sided t test on n ≥ 2 paired differences, as one of m, with Bonferroni's correction.
 *   p = P(|T| > |d̄| / s)      adjusted p = m · p      interval = d̄ ± t(1 − LEVEL / 2m) · s      s = σ_d / √n
 * All m intervals hold together with a chance of 1 − LEVEL, and one excludes 0 just when its adjusted p is under
 * LEVEL. Holm's correction has a little more power, but no such intervals.
 */
export function pairedTest(differences: number[], m: number): PairedTest {
  const centre = mean(differences);
  const error = sampleStandardDeviation(differences) / Math.sqrt(differences.length);
  const tail = (t: number): number => Math.max(0, 1 - centralStudentMass(t, differences.length - 1));
  const p = centre === 0 ? 1 : tail(Math.abs(centre) / error);
  const margin = error * bisect((t) => tail(t) - LEVEL / m, 1, 1e6, 100, 1e-10);
  return { low: centre - margin, high: centre + margin, p, adjustedP: Math.min(1, m * p) };
}
