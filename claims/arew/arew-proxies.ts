import type { Claim } from "../../src/sweeps/claims/claim";
import { above } from "../../src/sweeps/claims/comparisons";
import { final } from "../../src/sweeps/claims/statistics";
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
    above(
      "More queries are informative with AReW",
      final("AS and BT", "probe/as"),
      final("Outcome only", "probe/as"),
    ),
    above(
      "The belief gains more from a reply",
      final("AS and BT", "probe/bt"),
      final("Outcome only", "probe/bt"),
    ),
  ],
  figure: [{ metric: "probe/as" }, { metric: "probe/bt" }],
  differs: LOCKING_DIFFERS,
} satisfies Claim;
