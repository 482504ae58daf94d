import { firstSeeds, type Claim } from "../../src/sweeps/claims/claim";
import { over, under } from "../../src/sweeps/claims/comparisons";
import { overall, size } from "../../src/sweeps/claims/statistics";
import { RAGEN2_DIFFERS, RAGEN2_PROBED } from "../setups";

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
  setup: RAGEN2_PROBED,
  seeds: firstSeeds(30),
  arms: { "No filter": {} },
  test: [
    over("Its correlation with reward is over 0.3", reward, 0.3),
    under("With length it is under 0.3, either way", size(length), 0.3),
    under("With entropy too", size(entropy), 0.3),
  ],
  figure: [
    {
      title: "Spearman's ρ with reward variance",
      rows: { Reward: reward, Length: length, Entropy: entropy },
    },
  ],
  differs: `${RAGEN2_DIFFERS} We correlate over the groups of a batch, and average over 11 batches. A turn's length is nearly fixed, so an episode's mostly counts its turns.`,
} satisfies Claim;
