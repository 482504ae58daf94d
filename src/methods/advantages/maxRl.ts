import { mean } from "simple-statistics";
import { centered } from "../../rl/stats";
import type { Advantage } from "../contract";

/**
 * MaxRL (Tajwar et al. 2026, arXiv:2602.02710). Dividing by the success rate gives hard problems more weight.
 *   A_i = (R_i − μ) / (μ + 1e-6),   and 0 where no episode succeeds
 * The paper's rewards are 0 or 1. Costs can make ours negative, and μ with them, so a group that has a negative
 * score is first shifted up until its lowest is 0.
 */
export const maxRl: Advantage = {
  name: "maxrl",
  title: "MaxRL",
  summary: "Divides by the group's mean, not its spread, so that a rare success counts for much.",
  estimate({ scores }) {
    const rate = mean([...scores]) - Math.min(0, ...scores);
    return centered(scores).map((deviation) => deviation / (rate + 1e-6));
  },
};
