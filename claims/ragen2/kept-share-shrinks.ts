import type { Claim } from "../../src/sweeps/claims/claim";
import { above, below } from "../../src/sweeps/claims/comparisons";
import { early, final } from "../../src/sweeps/claims/statistics";
import { KEPT, RAGEN2, RAGEN2_DIFFERS, TOP_P } from "../setups";

const ZERO = "rollout/filter_zero_count";

export default {
  id: "kept-share-shrinks",
  paper: "RAGEN-2",
  source: "Figs. 10–12",
  title: "Over training, more groups stop varying and the filter keeps fewer",
  reported:
    "Groups without reward variance grow in number as training goes on, and top-p's kept share falls.",
  paperFigure: {
    id: "ragen2-adaptive-filtering",
    curves: {
      "Top-p": { [KEPT]: ["Kept share", "Top-p 0.9"], [ZERO]: ["Zero-variance groups", "Top-p 0.9"] },
    },
  },
  setup: RAGEN2,
  arms: { "Top-p": TOP_P },
  test: [
    below(
      "The kept share is lower in the last tenth of the run than in the first",
      final("Top-p", KEPT),
      early("Top-p", KEPT),
    ),
    above("More groups have no variance", final("Top-p", ZERO), early("Top-p", ZERO)),
  ],
  figure: [{ metric: KEPT }, { metric: ZERO }],
  differs: RAGEN2_DIFFERS,
} satisfies Claim;
