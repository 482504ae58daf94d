import type { Claim } from "../../src/analysis/claims/claim";
import { above, below, shown } from "../../src/analysis/claims/comparisons";
import { correlation, type Statistic } from "../../src/analysis/claims/statistics";
import { ENTROPY_SWEEP, KEEP_SWEEP, KL_SWEEP, PAPER_DIFFERS, PAPER_SHORT, SUCCESS } from "../setups";

/** Without the two arms that repeat another. */
const ARMS = Object.fromEntries(
  Object.entries({ ...KL_SWEEP, ...ENTROPY_SWEEP, ...KEEP_SWEEP }).filter(
    ([name]) => name !== "KL 0" && name !== "Bonus 0.001",
  ),
);
const withSuccess = (metric: string): Statistic =>
  correlation(Object.keys(ARMS), `collapse_trajectory_sample/${metric}`, SUCCESS);
const [zScore, mi, entropy] = ["mi_zscore", "mi_seq_estimate", "conditional_entropy_est"].map(withSuccess);

export default {
  id: "mi-predicts-success",
  paper: "RAGEN-2",
  source: "Fig. 8",
  title: "MI goes with success, and entropy against it",
  reported:
    "Across runs, the MI metrics correlate positively with success, and the entropies slightly negatively.",
  numbers: [
    ["Metric", "Spearman with success"],
    ["Trajectory MI z-score", "+0.39"],
    ["Entropies", "−0.11 to −0.14"],
  ],
  setup: PAPER_SHORT,
  arms: ARMS,
  test: [
    above("The trajectory MI z-score correlates positively with success", zScore, 0),
    below("Conditional entropy correlates negatively with success", entropy, 0),
    shown("The correlation of MI in nats", mi, 0),
  ],
  figure: [
    {
      title: "Spearman's ρ with success",
      rows: { "MI z-score": zScore, "MI in nats": mi, "Conditional entropy": entropy },
    },
  ],
  differs: `${PAPER_DIFFERS} For each seed we pool every measured step of the KL, entropy and keep-rate sweeps, using the paper's own metrics on the training batch.`,
} satisfies Claim;
