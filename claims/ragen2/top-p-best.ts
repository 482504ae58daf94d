import type { Claim } from "../../src/sweeps/claims/claim";
import { above } from "../../src/sweeps/claims/comparisons";
import { final } from "../../src/sweeps/claims/statistics";
import { DEMO, DEMO_DIFFERS, KEPT, SUCCESS, TOP_K, TOP_P } from "../setups";

export default {
  id: "top-p-best",
  paper: "RAGEN-2",
  source: "Fig. 6",
  title: "Where training collapses, top-p does better than top-k",
  reported:
    "Top-p keeps fewer prompts when few carry signal, so it beats top-k's fixed share. In the figure the two are level until top-k falls in the last 20 steps, and the paper's own Table 9 has top-k 0.5 ahead of top-p.",
  numbers: [
    ["Sokoban, Table 9", "Peak success"],
    ["Top-p 0.9", "0.38"],
    ["Top-k 0.25", "0.22"],
    ["Top-k 0.5", "0.44"],
  ],
  paperFigure: {
    id: "ragen2-adaptive-filtering",
    curves: {
      "Top-p": { [SUCCESS]: ["Success", "Top-p 0.9"], [KEPT]: ["Kept share", "Top-p 0.9"] },
      "Top-k": { [SUCCESS]: ["Success", "Top-k 0.25"], [KEPT]: ["Kept share", "Top-k 0.25"] },
    },
  },
  setup: DEMO,
  arms: { "Top-p": TOP_P, "Top-k": TOP_K },
  test: [
    above("Success ends higher with top-p than with top-k", final("Top-p", SUCCESS), final("Top-k", SUCCESS)),
  ],
  figure: [{ metric: SUCCESS }, { metric: KEPT }],
  differs: `${DEMO_DIFFERS} Top-k keeps a quarter of the groups.`,
} satisfies Claim;
