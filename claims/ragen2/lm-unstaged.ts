import { firstSeeds, type Claim } from "../../src/sweeps/claims/claim";
import { above, below, shown } from "../../src/sweeps/claims/comparisons";
import { final, start } from "../../src/sweeps/claims/statistics";
import { fig5 } from "../paperCurves";
import { ENTROPY, IN_REACH, MI, RETRIEVAL, TOP_P } from "../setups";

export default {
  id: "lm-unstaged",
  paper: "RAGEN-2",
  source: "Fig. 5",
  title:
    "Once a language model has solved its task, the entropy bonus turns its reasoning into word salad, unless it is filtered",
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
  figure: [
    { metric: IN_REACH, title: "Success", cover: [1] },
    { metric: RETRIEVAL, cover: [1] },
    { metric: ENTROPY },
    { metric: MI, cover: [2] },
  ],
  differs:
    "This is an entropy explosion, which a chart of entropy would catch, and no template collapse. The model is SmolLM2-135M-Instruct, with LoRA on its top 6 blocks. It chooses between two jobs, of which the adventurous one pays, and it can ignore its reasoning in doing so. Once the task is learned every group ties, so the filter works here by stopping the updates. We train GRPO on 8 × 4 replies of at most 20 tokens. Success is counted in training, on the prompts that can pay. MI, retrieval and entropy come from 16 replies to 8 held-out prompts.",
} satisfies Claim;
