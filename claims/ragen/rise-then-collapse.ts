import type { Claim } from "../../src/sweeps/claims/claim";
import { above, under } from "../../src/sweeps/claims/comparisons";
import { final, peak, ratio, start } from "../../src/sweeps/claims/statistics";
import { ECHO, SUCCESS } from "../setups";

export default {
  id: "rise-then-collapse",
  paper: "RAGEN",
  source: "Fig. 5",
  title: "Vanilla training improves and then collapses",
  reported:
    "Without stabilisers, success rises and then falls. Four of the figure's six runs do so, the bandit under GRPO among them. Under GRPO, Sokoban never rises and FrozenLake never falls.",
  paperFigure: { id: "ragen-baselines", curves: { StarPO: { [SUCCESS]: ["Bandit", "GRPO"] } } },
  setup: ECHO,
  arms: { StarPO: {} },
  test: [
    above("Success peaks above its start", peak("StarPO", SUCCESS), start("StarPO", SUCCESS)),
    under("It ends under half of its peak", ratio(final("StarPO", SUCCESS), peak("StarPO", SUCCESS)), 0.5),
  ],
  figure: [{ metric: SUCCESS }, { metric: "rollout/in_group_reward_std" }],
  differs:
    "We try the bandit alone, under GRPO and at our usual learning rate, for 400 steps. Its base policy already picks the better arm four times in five.",
} satisfies Claim;
