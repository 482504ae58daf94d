import type { Claim } from "../../src/analysis/claims/claim";
import { final, peak, start } from "../../src/analysis/claims/statistics";
import { ECHO, SUCCESS } from "../setups";

export default {
  id: "rise-then-collapse",
  paper: "RAGEN",
  source: "Fig. 5",
  title: "Vanilla training improves and then collapses",
  reported:
    "Without stabilisers, success rises and then falls. On the bandit under GRPO, the fall comes at iteration 20.",
  setup: ECHO,
  arms: { StarPO: {} },
  test: [
    {
      says: "Success peaks above its start",
      value: peak("StarPO", SUCCESS),
      against: start("StarPO", SUCCESS),
      expect: "above",
      margin: 0.05,
    },
    {
      says: "It ends well below its peak",
      value: final("StarPO", SUCCESS),
      against: peak("StarPO", SUCCESS),
      expect: "below",
      margin: 0.2,
    },
  ],

  figure: [{ metric: SUCCESS }, { metric: "rollout/in_group_reward_std" }],
  differs:
    "We try the bandit alone, at our usual learning rate. Its base policy already picks the better arm four times in five.",
} satisfies Claim;
