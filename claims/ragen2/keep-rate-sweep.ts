import type { Claim } from "../../src/sweeps/claims/claim";
import { above, shown } from "../../src/sweeps/claims/comparisons";
import { final, trend, type Statistic } from "../../src/sweeps/claims/statistics";
import { curvesOfMetric } from "../paperCurves";
import { KEEP_SWEEP, MI, RAGEN2_DIFFERS, RAGEN2_PROBED, SUCCESS } from "../setups";

const ARMS = Object.keys(KEEP_SWEEP);
const success = (arm: string): Statistic => final(arm, SUCCESS);

export default {
  id: "keep-rate-sweep",
  paper: "RAGEN-2",
  source: "Fig. 13",
  title: "Mild and strong filtering both raise success, and stronger filtering raises MI",
  reported:
    "The text says that lowering top-p from 1 to 0.4 raises MI and success together. The authors' own sweep has every strength above no filter, but the mildest far ahead (0.37 at 0.98, against 0.21 at 0.4). So we do not ask that success rise with the strength.",
  paperFigure: {
    id: "ragen2-top-p-sweep",
    curves: curvesOfMetric(
      SUCCESS,
      Object.fromEntries(ARMS.map((arm) => [arm, ["Success", arm === "No filter" ? "Top-p 1.0" : arm]])),
    ),
  },
  setup: RAGEN2_PROBED,
  arms: KEEP_SWEEP,
  test: [
    above("Success ends higher with top-p 0.98 than unfiltered", success("Top-p 0.98"), success("No filter")),
    above("It does with top-p 0.4 too", success("Top-p 0.4"), success("No filter")),
    above("Final MI trends up as the filter tightens", trend(ARMS.map((arm) => final(arm, MI))), 0),
    shown("Success with top-p 0.4, against 0.98", success("Top-p 0.4"), success("Top-p 0.98")),
  ],
  figure: [{ metric: SUCCESS }, { metric: MI }],
  differs: `${RAGEN2_DIFFERS} Top-p is linear, as in the paper; its scripts use a softmax.`,
} satisfies Claim;
