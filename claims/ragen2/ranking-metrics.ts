import type { Claim } from "../../src/analysis/claims/claim";
import { above } from "../../src/analysis/claims/comparisons";
import { peak } from "../../src/analysis/claims/statistics";
import { DEMO_DIFFERS, DEMO_SHORT, RETRIEVAL, SUCCESS, TOP_P } from "../setups";

const ARMS = {
  "Reward variance": TOP_P,
  "Reward sum": { ...TOP_P, "filter.metric": "reward-sum" },
  Entropy: { ...TOP_P, "filter.metric": "entropy" },
  "Entropy variance": { ...TOP_P, "filter.metric": "entropy-variance" },
  Length: { ...TOP_P, "filter.metric": "length" },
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
  setup: DEMO_SHORT,
  arms: ARMS,
  test: RIVALS.map((rival) =>
    above(
      `Peak success is higher by reward variance than by ${rival.toLowerCase()}`,
      peak("Reward variance", SUCCESS),
      peak(rival, SUCCESS),
    ),
  ),
  figure: [{ metric: SUCCESS }, { metric: RETRIEVAL }],
  differs: `${DEMO_DIFFERS} Without a step cost, a group earns something exactly when an episode succeeds, so reward sum and variance pick much the same groups.`,
} satisfies Claim;
