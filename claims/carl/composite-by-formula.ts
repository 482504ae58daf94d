import type { Claim } from "../../src/sweeps/claims/claim";
import { above, shown } from "../../src/sweeps/claims/comparisons";
import { final, start } from "../../src/sweeps/claims/statistics";
import { SUCCESS, TRAP, TRAP_DIFFERS } from "../setups";

const COMPOSITE = "carl/composite";

export default {
  id: "composite-by-formula",
  paper: "CARL",
  source: "§2.4",
  title: "The coherence composite pays a trapped policy more than one that solves the task",
  reported:
    "By the formulas, a policy that is always certain scores 0.9, right or wrong. The paper argues that this is the best score to be had, so that training is drawn to it.",
  setup: TRAP,
  arms: { Coherence: {}, "Task reward only": { "carl.weight": 1e-12 } },
  test: [
    above(
      "Paid for coherence, the policy ends with a higher composite than it starts with",
      final("Coherence", COMPOSITE),
      start("Coherence", COMPOSITE),
    ),
    above(
      "It ends with a higher one than a policy trained on the task alone",
      final("Coherence", COMPOSITE),
      final("Task reward only", COMPOSITE),
    ),
    shown("The composite, against 0.9", final("Coherence", COMPOSITE), 0.9),
  ],
  figure: [{ metric: COMPOSITE }, { metric: SUCCESS }],
  differs: `${TRAP_DIFFERS} That a certain policy scores 0.9 is arithmetic, which no run could refute, so we show that figure and do not judge it. The policy trained on the task alone is our own control. Its coherence has a weight of 10⁻¹², since at 0 it would not be measured.`,
} satisfies Claim;
