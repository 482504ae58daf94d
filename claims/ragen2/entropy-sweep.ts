import type { Claim } from "../../src/analysis/claims/claim";
import { final, kept, start, trend } from "../../src/analysis/claims/statistics";
import { ENTROPY, ENTROPY_SWEEP, MI, PAPER_DIFFERS, PAPER_SHORT, SUCCESS } from "../setups";

const ARMS = Object.keys(ENTROPY_SWEEP);

export default {
  id: "entropy-sweep",
  paper: "RAGEN-2",
  source: "Fig. 13",
  title: "An entropy bonus moves entropy, not MI, and too much of it collapses training",
  reported:
    "Sweeping the entropy bonus from 0 to 0.1 shifts runs mostly along the entropy axis, until training collapses.",
  setup: PAPER_SHORT,
  arms: ENTROPY_SWEEP,
  test: [
    {
      says: "Final entropy trends up over the sweep",
      value: trend(ARMS.map((arm) => final(arm, ENTROPY))),
      against: 0,
      expect: "above",
      margin: 0.1,
    },
    {
      says: "Up to a bonus of 0.01, MI as a share of its start has no trend",
      value: trend(ARMS.slice(0, 3).map((arm) => kept(arm, MI))),
      against: 0,
      expect: "near",
      margin: 0.15,
    },
    {
      says: "At 0.1, success ends below its start",
      value: final("Bonus 0.1", SUCCESS),
      against: start("Bonus 0.1", SUCCESS),
      expect: "below",
      margin: 0.05,
    },
  ],

  figure: [{ metric: ENTROPY }, { metric: MI }, { metric: SUCCESS }],
  differs: `${PAPER_DIFFERS} For “too much” we take the largest bonus of the paper’s sweep.`,
} satisfies Claim;
