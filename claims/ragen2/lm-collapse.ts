import type { Claim } from "../../src/sweeps/claims/claim";
import { over, shown, under } from "../../src/sweeps/claims/comparisons";
import { after, early, gap, start } from "../../src/sweeps/claims/statistics";
import { fig5 } from "../paperCurves";
import { AT_RANDOM, ENTROPY, IN_REACH, LANGUAGE_DIFFERS, LANGUAGE_PANELS, MI, TOP_P } from "../setups";

const { late, kept } = after(20);

export default {
  id: "lm-collapse",
  paper: "RAGEN-2",
  source: "Fig. 5",
  title: "A pretrained language model loses half of its MI without the filter, and keeps it with top-p",
  reported:
    "Without a filter, the model's reasoning stops tracking its input, and success does not rise. With top-p, retrieval accuracy stays up and success doubles. The bounds of this test are our own aims, and it reads steps 21 to 40.",
  paperFigure: fig5(["No filter", "Top-p"], IN_REACH),
  setup: {
    preset: "lm-collapse",
    steps: 40,
    every: 10,
    measure: ["probe"],
    staged:
      "The entropy bonus is 28 times the paper's, Adam's β₂ is shortened to 0.95, and 87% of prompts cannot pay.",
  },
  seeds: [311, 312, 313, 314, 315],
  arms: { "No filter": {}, "Top-p": TOP_P, "At random": AT_RANDOM },
  test: [
    under("Unfiltered, at most half of the MI is kept", kept("No filter", MI), 0.5),
    under(
      "Unfiltered, success gains less than 0.02 on its first ten steps",
      gap(late("No filter", IN_REACH), early("No filter", IN_REACH)),
      0.02,
    ),
    over("With top-p, at least 85% of the MI is kept", kept("Top-p", MI), 0.85),
    over(
      "With top-p, success is at least 0.3 higher than unfiltered",
      gap(late("Top-p", IN_REACH), late("No filter", IN_REACH)),
      0.3,
    ),
    shown("MI kept with top-p, against unfiltered", kept("Top-p", MI), kept("No filter", MI)),
    shown("MI kept with as many groups at random, against top-p", kept("At random", MI), kept("Top-p", MI)),
    shown(
      "Success with as many groups at random, against unfiltered",
      late("At random", IN_REACH),
      late("No filter", IN_REACH),
    ),
    shown("Unfiltered, entropy against its start", late("No filter", ENTROPY), start("No filter", ENTROPY)),
    shown("With top-p, entropy against its start", late("Top-p", ENTROPY), start("Top-p", ENTROPY)),
  ],
  figure: LANGUAGE_PANELS,
  differs: `${LANGUAGE_DIFFERS} The arm pulled is the one that the sentence names first, so the reward needs the reasoning.`,
} satisfies Claim;
