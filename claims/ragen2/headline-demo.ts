import type { Claim } from "../../src/analysis/claims/claim";
import { above, below, over } from "../../src/analysis/claims/comparisons";
import { final, kept, peak, start } from "../../src/analysis/claims/statistics";
import { DEMO, DEMO_DIFFERS, ENTROPY, MI, RETRIEVAL, SUCCESS, TOP_K, TOP_P } from "../setups";

export default {
  id: "headline-demo",
  paper: "RAGEN-2",
  source: "Fig. 5",
  title:
    "Unfiltered, reasoning stops tracking the input while entropy holds; filtering prevents it (demo settings)",
  reported:
    "Without a filter, retrieval accuracy and then success fall while entropy stays high. Keeping only the prompts whose rewards vary prevents both. The numbers are Table 9’s, on the same task.",
  numbers: [
    ["Sokoban", "Peak success", "Retrieval", "Entropy"],
    ["No filter", "0.17", "0.54", "2.76"],
    ["Top-p 0.9", "0.38", "0.84", "1.64"],
    ["Top-k 0.25", "0.22", "0.86", "1.28"],
  ],
  setup: DEMO,
  arms: { "No filter": {}, "Top-p": TOP_P, "Top-k": TOP_K },
  test: [
    below(
      "Unfiltered, retrieval accuracy ends below its start",
      final("No filter", RETRIEVAL),
      start("No filter", RETRIEVAL),
    ),
    below("Unfiltered, success ends below its peak", final("No filter", SUCCESS), peak("No filter", SUCCESS)),
    over("Unfiltered, entropy keeps over 75% of its start", kept("No filter", ENTROPY), 0.75),
    above(
      "Retrieval accuracy ends higher with top-p than unfiltered",
      final("Top-p", RETRIEVAL),
      final("No filter", RETRIEVAL),
    ),
    above(
      "Success ends higher with top-p than unfiltered",
      final("Top-p", SUCCESS),
      final("No filter", SUCCESS),
    ),
    above(
      "Success ends higher with top-k than unfiltered",
      final("Top-k", SUCCESS),
      final("No filter", SUCCESS),
    ),
  ],
  figure: [
    { metric: SUCCESS, cover: [1] },
    { metric: RETRIEVAL, cover: [1] },
    { metric: ENTROPY, cover: [4] },
    { metric: MI, cover: [4] },
  ],
  differs: `${DEMO_DIFFERS} Retrieval is among 32 held-out prompts.`,
} satisfies Claim;
