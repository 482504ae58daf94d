import { mean, sampleStandardDeviation } from "simple-statistics";
import { centralStudentMass } from "../../rl/stats";

/**
 * The two-sided p-value of a paired t test on these differences, of which there are at least two.
 *   t = d̄ / (σ_d / √n)      p = P(|T| > |t|), with n − 1 degrees of freedom
 */
export function pairedP(differences: readonly number[]): number {
  const centre = mean([...differences]);
  if (centre === 0) return 1;
  const t = centre / (sampleStandardDeviation([...differences]) / Math.sqrt(differences.length));
  return Math.max(0, 1 - centralStudentMass(Math.abs(t), differences.length - 1));
}

/**
 * Holm's adjustment for m tests at once (Holm 1979), which holds however the tests depend on each other.
 *   p̃_(i) = max over j ≤ i of min(1, (m − j + 1) · p_(j)),   with the p-values in rising order
 */
export function holm(ps: readonly number[]): number[] {
  const adjusted = [...ps];
  let highest = 0;
  for (const [rank, place] of [...ps.keys()].sort((a, b) => ps[a] - ps[b]).entries())
    adjusted[place] = highest = Math.max(highest, Math.min(1, (ps.length - rank) * ps[place]));
  return adjusted;
}
