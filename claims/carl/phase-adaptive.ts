import type { Claim } from "../../src/sweeps/claims/claim";
import { below, over, shown } from "../../src/sweeps/claims/comparisons";
import { final, start } from "../../src/sweeps/claims/statistics";
import { IDENTICAL, SUCCESS, TRAP, TRAP_DIFFERS } from "../setups";

export default {
  id: "phase-adaptive",
  paper: "CARL",
  source: "§5",
  title: "Phase-adaptive weights do not avoid the trap",
  reported:
    "All three terms peak for a certain policy, so shifting weight between them cannot help. This is argued, not measured. By the formulas the composite then reaches 0.95.",
  setup: TRAP,
  arms: { "Fixed weights": {}, "Phase-adaptive": { "carl.phaseAdaptive": true } },
  test: [
    over("Over half of the groups still end identical", final("Phase-adaptive", IDENTICAL), 0.5),
    below(
      "Success still ends below its start",
      final("Phase-adaptive", SUCCESS),
      start("Phase-adaptive", SUCCESS),
    ),
    shown("The composite, against 0.95", final("Phase-adaptive", "carl/composite"), 0.95),
  ],
  figure: [{ metric: SUCCESS }, { metric: IDENTICAL }, { metric: "carl/composite" }],
  differs: `${TRAP_DIFFERS} The phase follows the previous batch, not the previous completion.`,
} satisfies Claim;
