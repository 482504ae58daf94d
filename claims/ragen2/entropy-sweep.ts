import type { Claim } from "../../src/sweeps/claims/claim";
import { above, below } from "../../src/sweeps/claims/comparisons";
import { final, kept, spread, start, type Statistic } from "../../src/sweeps/claims/statistics";
import { fig13 } from "../paperCurves";
import { ENTROPY, ENTROPY_SWEEP, MI, RAGEN2_DIFFERS, RAGEN2_PROBED, SUCCESS } from "../setups";

const ARMS = Object.keys(ENTROPY_SWEEP);
const shares = (metric: string): Statistic[] => ARMS.slice(0, 3).map((arm) => kept(arm, metric));

export default {
  id: "entropy-sweep",
  paper: "RAGEN-2",
  source: "Fig. 13",
  title: "An entropy bonus moves entropy more than MI, and too much of it collapses training",
  reported:
    "Sweeping the entropy bonus from 0 to 0.1 shifts runs mostly along the entropy axis, until training collapses. In the figure MI does move, by up to a quarter, so we do not ask that it stay level.",
  paperFigure: fig13("Entropy"),
  setup: RAGEN2_PROBED,
  arms: ENTROPY_SWEEP,
  test: [
    above(
      "Entropy ends higher with a bonus of 0.01 than with none",
      final("Bonus 0.01", ENTROPY),
      final("Bonus 0", ENTROPY),
    ),
    above(
      "Up to 0.01, and as shares of their start, entropy differs more between the arms than MI",
      spread(shares(ENTROPY)),
      spread(shares(MI)),
    ),
    below("At 0.1, success ends below its start", final("Bonus 0.1", SUCCESS), start("Bonus 0.1", SUCCESS)),
  ],
  figure: [{ metric: ENTROPY }, { metric: MI }, { metric: SUCCESS }],
  differs: `${RAGEN2_DIFFERS} For “too much” we take the largest bonus of the paper’s sweep.`,
} satisfies Claim;
