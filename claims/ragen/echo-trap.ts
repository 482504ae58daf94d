import type { Claim } from "../../src/analysis/claims/claim";
import { final, kept, start } from "../../src/analysis/claims/statistics";
import { ECHO, ENTROPY, IDENTICAL } from "../setups";

export default {
  id: "echo-trap",
  paper: "RAGEN",
  source: "Table 1",
  title: "On the bandit, varied reasoning narrows to a few repeated phrasings",
  reported: "Reasoning on the bandit is varied at iteration 0 and nearly uniform at 150.",
  setup: ECHO,
  arms: { StarPO: {} },
  test: [
    {
      says: "Entropy keeps under half of its start",
      value: kept("StarPO", ENTROPY),
      against: 0.5,
      expect: "below",
      margin: 0,
    },
    {
      says: "More groups are identical at the end than at the start",
      value: final("StarPO", IDENTICAL),
      against: start("StarPO", IDENTICAL),
      expect: "above",
      margin: 0.1,
    },
  ],

  figure: [{ metric: ENTROPY }, { metric: IDENTICAL }],
  differs: "Reasoning is four phrases from a fixed grammar, and we train 400 steps, not 200.",
} satisfies Claim;
