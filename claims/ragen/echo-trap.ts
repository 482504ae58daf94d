import type { Claim } from "../../src/sweeps/claims/claim";
import { above, under } from "../../src/sweeps/claims/comparisons";
import { final, kept, start } from "../../src/sweeps/claims/statistics";
import { ECHO, ENTROPY, IDENTICAL } from "../setups";

export default {
  id: "echo-trap",
  paper: "RAGEN",
  source: "Table 1",
  title: "On the bandit, varied reasoning narrows to a few repeated phrasings",
  reported:
    "Reasoning on the bandit is varied at iteration 0 and nearly uniform at 150. The table names no measure, so we take entropy. In Fig. 6 the bandit's entropy falls under PPO, but under GRPO it rises, so that run would fail our test.",
  paperFigure: {
    id: "ragen-collapse-indicators",
    curves: {
      StarPO: { [ENTROPY]: ["Entropy", "Bandit GRPO"] },
      PPO: { [ENTROPY]: ["Entropy", "Bandit PPO"] },
    },
  },
  setup: ECHO,
  arms: { StarPO: {} },
  test: [
    under("Entropy keeps under half of its start", kept("StarPO", ENTROPY), 0.5),
    above(
      "More groups are identical at the end than at the start",
      final("StarPO", IDENTICAL),
      start("StarPO", IDENTICAL),
    ),
  ],
  figure: [{ metric: ENTROPY }, { metric: IDENTICAL }],
  differs: "Reasoning is four phrases from a fixed grammar, and we train GRPO for 400 steps, not 200.",
} satisfies Claim;
