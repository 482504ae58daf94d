import type { PaperFigure, PaperSeries } from "../src/sweeps/claims/claim";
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

/** RAGEN-2's Fig. 5, for the arms that a claim has, and the metric that it counts as success. */
export function fig5(arms: readonly (keyof typeof FIG_5_RUNS)[], success: string = SUCCESS): PaperFigure {
  return {
    id: "ragen2-training-dynamics",
    curves: Object.fromEntries(
      arms.map((arm) => [
        arm,
        {
          [success]: ["Success", FIG_5_RUNS[arm]],
          [RETRIEVAL]: ["Retrieval accuracy", FIG_5_RUNS[arm]],
          [ENTROPY]: ["Reasoning entropy", FIG_5_RUNS[arm]],
        },
      ]),
    ),
  };
}

export const FIG_5 = fig5(["No filter", "Top-p", "More entropy bonus", "KL"]);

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
