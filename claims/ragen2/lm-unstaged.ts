import { firstSeeds, type Claim } from "../../src/sweeps/claims/claim";
import { above, below, shown } from "../../src/sweeps/claims/comparisons";
import { final, start } from "../../src/sweeps/claims/statistics";
import { fig5 } from "../paperCurves";
import { ENTROPY, IN_REACH, LANGUAGE_DIFFERS, LANGUAGE_PANELS, MI, RETRIEVAL, TOP_P } from "../setups";

export default {
  id: "lm-unstaged",
  paper: "RAGEN-2",
  source: "Fig. 5",
  title: "At the paper's own entropy bonus, a pretrained language model collapses without the filter",
  reported:
    "Without a filter, retrieval accuracy falls from 0.73 to 0.30, and entropy ends far above its start. With top-p, retrieval accuracy stays up.",
  paperFigure: fig5(["No filter", "Top-p"], IN_REACH),
  setup: {
    preset: "lm-unstaged",
    steps: 100,
    every: 20,
    measure: ["probe"],
    staged: "Adam's β₂ is shortened to 0.95, and half of the prompts cannot pay.",
  },
  seeds: firstSeeds(2),
  arms: { "No filter": {}, "Top-p": TOP_P },
  test: [
    below(
      "Unfiltered, retrieval accuracy ends below its start",
      final("No filter", RETRIEVAL),
      start("No filter", RETRIEVAL),
    ),
    above(
      "Retrieval accuracy ends higher with top-p than unfiltered",
      final("Top-p", RETRIEVAL),
      final("No filter", RETRIEVAL),
    ),
    shown("MI at the end with top-p, against unfiltered", final("Top-p", MI), final("No filter", MI)),
    shown("Unfiltered, entropy against its start", final("No filter", ENTROPY), start("No filter", ENTROPY)),
    shown(
      "Success at the end with top-p, against unfiltered",
      final("Top-p", IN_REACH),
      final("No filter", IN_REACH),
    ),
  ],
  figure: LANGUAGE_PANELS,
  differs: `${LANGUAGE_DIFFERS} Half of the prompts cannot pay, and the action is drawn after the reasoning, which it can ignore. Once the task is learned every group ties, so the filter works here by stopping the updates.`,
} satisfies Claim;
