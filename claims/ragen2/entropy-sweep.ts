import type { Claim } from "../../src/analysis/claims/claim";
import { above, below, near } from "../../src/analysis/claims/comparisons";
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
    above("Final entropy trends up over the sweep", trend(ARMS.map((arm) => final(arm, ENTROPY))), 0),
    near(
      "Up to a bonus of 0.01, MI as a share of its start has no trend",
      trend(ARMS.slice(0, 3).map((arm) => kept(arm, MI))),
      0,
    ),
    below("At 0.1, success ends below its start", final("Bonus 0.1", SUCCESS), start("Bonus 0.1", SUCCESS)),
  ],
  figure: [{ metric: ENTROPY }, { metric: MI }, { metric: SUCCESS }],
  differs: `${PAPER_DIFFERS} For “too much” we take the largest bonus of the paper’s sweep.`,
} satisfies Claim;
