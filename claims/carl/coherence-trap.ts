import type { Claim } from "../../src/sweeps/claims/claim";
import { below, near, over, shown } from "../../src/sweeps/claims/comparisons";
import { final, overall } from "../../src/sweeps/claims/statistics";
import { IDENTICAL, SUCCESS, TRAP, TRAP_DIFFERS } from "../setups";

export default {
  id: "coherence-trap",
  paper: "CARL",
  source: "§1",
  title: "Paid for coherence, a policy becomes certain, identical and wrong",
  reported:
    "Three runs end with low accuracy and groups of identical completions, which leave no gradient. There is no run without the coherence reward.",
  numbers: [
    ["Measure", "Value"],
    ["Accuracy", "8%"],
    ["Prompts with identical completions", "68%"],
    ["Steps without gradient", "41%"],
    ["Φ", "0.9998"],
  ],
  setup: TRAP,
  arms: { Coherence: {}, "Task reward only": { "carl.weight": 0 } },
  test: [
    over("Over half of the groups end identical", final("Coherence", IDENTICAL), 0.5),
    near("Φ ends near 1", final("Coherence", "carl/phi"), 1),
    below(
      "Success ends lower than on task reward alone",
      final("Coherence", SUCCESS),
      final("Task reward only", SUCCESS),
    ),
    shown(
      "The share of all steps without a gradient, against the paper's",
      overall("Coherence", "rollout/zero_gradient"),
      0.41,
    ),
  ],
  figure: [
    { metric: SUCCESS },
    { metric: IDENTICAL },
    { metric: "carl/phi", lines: { Coherence: "Coherence" } },
  ],
  differs: `${TRAP_DIFFERS} The control is ours.`,
} satisfies Claim;
