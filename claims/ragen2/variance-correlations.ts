import type { Claim } from "../../src/analysis/claims/claim";
import { above, near } from "../../src/analysis/claims/comparisons";
import { overall } from "../../src/analysis/claims/statistics";
import { PAPER_DIFFERS, PAPER_SHORT } from "../setups";

const [reward, length, entropy] = ["reward", "length", "entropy"].map((quantity) =>
  overall("No filter", `rollout/rv_spearman_${quantity}`),
);

export default {
  id: "variance-correlations",
  paper: "RAGEN-2",
  source: "Fig. 8",
  title: "Reward variance goes with reward, but hardly with length or entropy",
  reported: "Reward variance is no stand-in for how long or how varied the replies are.",
  numbers: [
    ["Reward variance against", "Correlation"],
    ["Reward", "0.63"],
    ["Length", "0.12"],
    ["Conditional entropy", "−0.14"],
  ],
  setup: PAPER_SHORT,
  arms: { "No filter": {} },
  test: [
    above("It correlates with reward", reward, 0),
    near("It hardly correlates with length", length, 0),
    near("It hardly correlates with entropy", entropy, 0),
  ],
  figure: [
    {
      title: "Spearman's ρ with reward variance",
      rows: { Reward: reward, Length: length, Entropy: entropy },
    },
  ],
  differs: `${PAPER_DIFFERS} We correlate over the groups of a batch, and average over 11 batches. A turn's length is nearly fixed, so an episode's mostly counts its turns.`,
} satisfies Claim;
