import type { Claim } from "../../src/sweeps/claims/claim";
import { above, near } from "../../src/sweeps/claims/comparisons";
import { final, start } from "../../src/sweeps/claims/statistics";
import { LOCKING, LOCKING_DIFFERS, SUCCESS } from "../setups";

const ARM = "Outcome only";

export default {
  id: "self-locking",
  paper: "AReW",
  source: "Fig. 2",
  title: "On outcome reward alone, reward rises while asking and belief tracking stall",
  reported:
    "Reward rises during training, yet the proxies for action selection and belief tracking hardly move.",
  setup: LOCKING,
  arms: { "Outcome only": {} },
  test: [
    above("Success ends above its start", final(ARM, SUCCESS), start(ARM, SUCCESS)),
    near(
      "The share of informative queries stays near its start",
      final(ARM, "probe/as"),
      start(ARM, "probe/as"),
    ),
    near("So does the belief's gain from a reply", final(ARM, "probe/bt"), start(ARM, "probe/bt")),
  ],
  figure: [{ metric: SUCCESS }, { metric: "probe/as" }, { metric: "probe/bt" }],
  differs: `${LOCKING_DIFFERS} Our base policy hardly takes in a reply at all, so a small gain multiplies its proxy several times over.`,
} satisfies Claim;
