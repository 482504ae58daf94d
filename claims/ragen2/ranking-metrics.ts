import { firstSeeds, type Claim } from "../../src/sweeps/claims/claim";
import { above } from "../../src/sweeps/claims/comparisons";
import { peak } from "../../src/sweeps/claims/statistics";
import { DEMO, DEMO_DIFFERS, RETRIEVAL, SUCCESS, TOP_K } from "../setups";

const ARMS = {
  "Reward variance": TOP_K,
  "Reward sum": { ...TOP_K, "filter.metric": "reward-sum" },
  Entropy: { ...TOP_K, "filter.metric": "entropy" },
  "Entropy variance": { ...TOP_K, "filter.metric": "entropy-variance" },
  Length: { ...TOP_K, "filter.metric": "length" },
} as const;
const RIVALS = Object.keys(ARMS).slice(1);

export default {
  id: "ranking-metrics",
  paper: "RAGEN-2",
  source: "Table 9",
  title: "Reward variance is the best thing to rank prompts by",
  reported:
    "Ranked by reward variance, training is stable. Ranked by reward sum, entropy, entropy variance or length, it peaks lower and collapses.",
  numbers: [
    ["Ranked by", "Peak success", "Retrieval"],
    ["Reward variance", "0.38", "0.84"],
    ["Reward sum", "0.24", "0.80"],
    ["Entropy", "0.20", "0.41"],
    ["Entropy variance", "0.23", "0.70"],
    ["Length", "0.16", "0.91"],
  ],
  setup: DEMO,
  seeds: firstSeeds(30),
  arms: ARMS,
  test: RIVALS.map((rival) =>
    above(
      `Peak success is higher by reward variance than by ${rival.toLowerCase()}`,
      peak("Reward variance", SUCCESS),
      peak(rival, SUCCESS),
    ),
  ),
  figure: [{ metric: SUCCESS }, { metric: RETRIEVAL }],
  differs: `${DEMO_DIFFERS} Every arm keeps 8 of the 32 groups, so that only the ranking differs; under the paper's top-p they would keep from 2 to 29. Without a step cost, a group earns something exactly when an episode succeeds, so reward sum and variance pick much the same groups.`,
} satisfies Claim;
