import type { Claim } from "../../src/analysis/claims/claim";
import { final, start } from "../../src/analysis/claims/statistics";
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
    {
      says: "Success ends above its start",
      value: final(ARM, SUCCESS),
      against: start(ARM, SUCCESS),
      expect: "above",
      margin: 0.05,
    },
    {
      says: "The share of informative queries stays near its start",
      value: final(ARM, "probe/as"),
      against: start(ARM, "probe/as"),
      expect: "near",
      margin: 0.1,
    },
    {
      says: "So does the belief's gain from a reply",
      value: final(ARM, "probe/bt"),
      against: start(ARM, "probe/bt"),
      expect: "near",
      margin: 0.05,
    },
  ],

  figure: [{ metric: SUCCESS }, { metric: "probe/as" }, { metric: "probe/bt" }],
  differs: `${LOCKING_DIFFERS} The margin for belief tracking is wide: that proxy does rise at first, and stalls at under half of what AReW reaches.`,
} satisfies Claim;
