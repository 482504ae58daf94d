import type { Claim } from "../../src/analysis/claims/claim";
import { above, below } from "../../src/analysis/claims/comparisons";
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
    above("Success peaks above its start", peak("StarPO", SUCCESS), start("StarPO", SUCCESS)),
    below("It ends well below its peak", final("StarPO", SUCCESS), peak("StarPO", SUCCESS)),
  ],
  figure: [{ metric: SUCCESS }, { metric: "rollout/in_group_reward_std" }],
  differs:
    "We try the bandit alone, at our usual learning rate. Its base policy already picks the better arm four times in five.",
} satisfies Claim;
