import type { Claim } from "../../src/analysis/claims/claim";
import { early, final } from "../../src/analysis/claims/statistics";
import { PAPER, PAPER_DIFFERS, TOP_P } from "../setups";

const KEPT = "rollout/filter_kept_ratio";
const ZERO = "rollout/filter_zero_count";

export default {
  id: "kept-share-shrinks",
  paper: "RAGEN-2",
  source: "Figs. 10–12",
  title: "Over training, more groups stop varying and the filter keeps fewer",
  reported:
    "Groups without reward variance grow in number as training goes on, and top-p's kept share falls.",
  setup: PAPER,
  arms: { "Top-p": TOP_P },
  test: [
    {
      says: "The kept share is lower in the last tenth of the run than in the first",
      value: final("Top-p", KEPT),
      against: early("Top-p", KEPT),
      expect: "below",
      margin: 0.02,
    },
    {
      says: "More of the 32 groups have no variance",
      value: final("Top-p", ZERO),
      against: early("Top-p", ZERO),
      expect: "above",
      margin: 1,
    },
  ],

  figure: [{ metric: KEPT }, { metric: ZERO }],
  differs: PAPER_DIFFERS,
} satisfies Claim;
