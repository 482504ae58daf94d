import type { Claim } from "../../src/sweeps/claims/claim";
import { above } from "../../src/sweeps/claims/comparisons";
import { final } from "../../src/sweeps/claims/statistics";
import { AREW_MODES, LOCKING, LOCKING_DIFFERS } from "../setups";

export default {
  id: "asking-lifts-belief",
  paper: "AReW",
  source: "Figs. 3, 4",
  title: "Critiquing queries alone improves belief tracking too",
  reported:
    "Better queries give belief tracking more to learn from, so it improves without critiques of its own.",
  setup: LOCKING,
  arms: { "Outcome only": {}, "AS only": AREW_MODES["AS only"] },
  test: [
    above(
      "More queries are informative with AS critiques",
      final("AS only", "probe/as"),
      final("Outcome only", "probe/as"),
    ),
    above(
      "The belief gains more from a reply",
      final("AS only", "probe/bt"),
      final("Outcome only", "probe/bt"),
    ),
  ],
  figure: [{ metric: "probe/as" }, { metric: "probe/bt" }],
  differs: LOCKING_DIFFERS,
} satisfies Claim;
