import type { Claim } from "../../src/analysis/claims/claim";
import { final } from "../../src/analysis/claims/statistics";
import { AREW_MODES, LOCKING, LOCKING_DIFFERS } from "../setups";

export default {
  id: "arew-proxies",
  paper: "AReW",
  source: "Figs. 3, 4",
  title: "AReW improves both asking and belief tracking",
  reported:
    "With critiques, the proxies for action selection and belief tracking both rise along with reward.",
  setup: LOCKING,
  arms: { "Outcome only": {}, "AS and BT": AREW_MODES["AS and BT"] },
  test: [
    {
      says: "More queries are informative with AReW",
      value: final("AS and BT", "probe/as"),
      against: final("Outcome only", "probe/as"),
      expect: "above",
      margin: 0.05,
    },
    {
      says: "The belief gains more from a reply",
      value: final("AS and BT", "probe/bt"),
      against: final("Outcome only", "probe/bt"),
      expect: "above",
      margin: 0.01,
    },
  ],

  figure: [{ metric: "probe/as" }, { metric: "probe/bt" }],
  differs: LOCKING_DIFFERS,
} satisfies Claim;
