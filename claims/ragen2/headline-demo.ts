import type { Claim } from "../../src/analysis/claims/claim";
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
    {
      says: "Unfiltered, retrieval accuracy ends below its start",
      value: final("No filter", RETRIEVAL),
      against: start("No filter", RETRIEVAL),
      expect: "below",
      margin: 0.1,
    },
    {
      says: "Unfiltered, success ends below its peak",
      value: final("No filter", SUCCESS),
      against: peak("No filter", SUCCESS),
      expect: "below",
      margin: 0.05,
    },
    {
      says: "Unfiltered, entropy keeps over 75% of its start",
      value: kept("No filter", ENTROPY),
      against: 0.75,
      expect: "above",
      margin: 0,
    },
    {
      says: "Retrieval accuracy ends higher with top-p than unfiltered",
      value: final("Top-p", RETRIEVAL),
      against: final("No filter", RETRIEVAL),
      expect: "above",
      margin: 0.1,
    },
    {
      says: "Success ends higher with top-p than unfiltered",
      value: final("Top-p", SUCCESS),
      against: final("No filter", SUCCESS),
      expect: "above",
      margin: 0.02,
    },
    {
      says: "Success ends higher with top-k than unfiltered",
      value: final("Top-k", SUCCESS),
      against: final("No filter", SUCCESS),
      expect: "above",
      margin: 0.02,
    },
  ],

  figure: [
    { metric: SUCCESS, cover: [1] },
    { metric: RETRIEVAL, cover: [1] },
    { metric: ENTROPY, cover: [4] },
    { metric: MI, cover: [4] },
  ],
  differs: `${DEMO_DIFFERS} Retrieval is among 32 held-out prompts.`,
} satisfies Claim;
