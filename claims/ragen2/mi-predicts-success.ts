import type { Claim } from "../../src/sweeps/claims/claim";
import { above, below, shown } from "../../src/sweeps/claims/comparisons";
import { correlation, type Statistic } from "../../src/sweeps/claims/statistics";
import { ENTROPY_SWEEP, KEEP_SWEEP, KL_SWEEP, RAGEN2_DIFFERS, RAGEN2_PROBED, SUCCESS } from "../setups";

/** Without the two arms that repeat another. */
const ARMS = Object.fromEntries(
  Object.entries({ ...KL_SWEEP, ...ENTROPY_SWEEP, ...KEEP_SWEEP }).filter(
    ([name]) => name !== "KL 0" && name !== "Bonus 0.001",
  ),
);
const withSuccess = (metric: string): Statistic =>
  correlation(Object.keys(ARMS), `collapse_trajectory_sample/${metric}`, SUCCESS);
const [zScore, mi, perToken, entropy] = [
  "mi_zscore",
  "mi_seq_estimate",
  "mi_estimate",
  "conditional_entropy_est",
].map(withSuccess);

export default {
  id: "mi-predicts-success",
  paper: "RAGEN-2",
  source: "Fig. 8",
  title: "The MI z-score goes with success, and entropy against it",
  reported:
    "Across runs, the MI z-score correlates positively with success, and the entropies slightly negatively. The plain MI estimate does not correlate at all in the figure, so we do not judge it.",
  numbers: [
    ["Metric", "Spearman with success"],
    ["Trajectory MI z-score", "+0.39"],
    ["MI of a whole reply", "+0.22"],
    ["MI per token", "0.00"],
    ["Entropies", "−0.11 to −0.14"],
  ],
  paperFigure: {
    id: "ragen2-spearman",
    curves: {},
    rows: {
      "MI z-score": ["Spearman with success", "MI", "MI z-score"],
      "MI of a whole reply": ["Spearman with success", "MI", "MI estimate (sequence)"],
      "MI per token": ["Spearman with success", "MI", "MI estimate"],
      "Conditional entropy": ["Spearman with success", "Conditional entropy", "Conditional entropy"],
    },
  },
  setup: RAGEN2_PROBED,
  arms: ARMS,
  test: [
    above("The trajectory MI z-score correlates positively with success", zScore, 0),
    below("Conditional entropy correlates negatively with success", entropy, 0),
    shown("The correlation of a whole reply's MI", mi, 0),
    shown("That of MI per token", perToken, 0),
  ],
  figure: [
    {
      title: "Spearman's ρ with success",
      rows: {
        "MI z-score": zScore,
        "MI of a whole reply": mi,
        "MI per token": perToken,
        "Conditional entropy": entropy,
      },
    },
  ],
  differs: `${RAGEN2_DIFFERS} For each seed we pool every measured step of the KL, entropy and keep-rate sweeps, using the paper's own metrics on the training batch.`,
} satisfies Claim;
