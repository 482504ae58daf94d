import type { PaperFigure, PaperSeries } from "../src/analysis/claims/claim";
import { ENTROPY, MI, RETRIEVAL, SUCCESS } from "./setups";

/** For a figure of one metric: the paper's panel and series for each of our arms. */
export function curvesOfMetric(
  metric: string,
  arms: Readonly<Record<string, PaperSeries>>,
): PaperFigure["curves"] {
  return Object.fromEntries(Object.entries(arms).map(([arm, series]) => [arm, { [metric]: series }]));
}

const FIG_5_RUNS = {
  "No filter": "No filter",
  "Top-p": "Top-p 0.9",
  "More entropy bonus": "Entropy bonus 0.003",
  KL: "KL 0.0003",
};

/** RAGEN-2's Fig. 5. */
export const FIG_5: PaperFigure = {
  id: "ragen2-training-dynamics",
  curves: Object.fromEntries(
    Object.entries(FIG_5_RUNS).map(([arm, run]) => [
      arm,
      {
        [SUCCESS]: ["Success", run],
        [RETRIEVAL]: ["Retrieval accuracy", run],
        [ENTROPY]: ["Reasoning entropy", run],
      },
    ]),
  ),
};

export const FIG_5_UNFILTERED: PaperFigure = {
  ...FIG_5,
  curves: {
    "No filter": { [SUCCESS]: ["Success", "No filter"], [RETRIEVAL]: ["Retrieval accuracy", "No filter"] },
  },
};

/** One sweep of RAGEN-2's Fig. 13. */
export function fig13(sweep: "KL" | "Entropy"): PaperFigure {
  return {
    id: "ragen2-sweeps",
    curves: {},
    planes: [
      { panel: `${sweep} sweep by MI`, x: MI, y: SUCCESS, toPeak: true },
      { panel: `${sweep} sweep by entropy`, x: ENTROPY, y: SUCCESS, toPeak: true },
    ],
  };
}
