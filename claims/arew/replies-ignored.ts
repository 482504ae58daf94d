import type { Claim } from "../../src/sweeps/claims/claim";
import { above, under } from "../../src/sweeps/claims/comparisons";
import { final, gap, start } from "../../src/sweeps/claims/statistics";
import { LOCKING, LOCKING_DIFFERS, SUCCESS } from "../setups";

const ARM = "Outcome only";
const CONSISTENCY = "probe/belief_consistency";

export default {
  id: "replies-ignored",
  paper: "AReW",
  source: "Fig. 5a",
  title: "After RL on outcomes, the agent relies less on the replies that it gets",
  reported:
    "On MediQ, blanking every reply costs less after RL than before, and the beliefs with and without replies grow more alike.",
  numbers: [
    ["MediQ", "Before RL", "After RL"],
    ["Accuracy", "41.25", "61.00"],
    ["Replies blanked", "30.50", "55.50"],
    ["Belief consistency", "78.7", "92.8"],
  ],
  setup: LOCKING,
  arms: { "Outcome only": {} },
  test: [
    above(
      "Beliefs with and without replies end more alike than they start",
      final(ARM, CONSISTENCY),
      start(ARM, CONSISTENCY),
    ),
    under(
      "At the end, withholding the replies costs less success than the paper's 0.055",
      gap(final(ARM, SUCCESS), final(ARM, "val/success_blanked")),
      0.055,
    ),
  ],
  figure: [{ metric: CONSISTENCY }, { metric: SUCCESS }, { metric: "val/success_blanked" }],
  differs: `${LOCKING_DIFFERS} Our base policy never succeeds, so the cost of blanking cannot shrink; we ask that it end no larger than the paper's.`,
} satisfies Claim;
