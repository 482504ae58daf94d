import type { Claim } from "../../src/analysis/claims/claim";
import { above } from "../../src/analysis/claims/comparisons";
import { final, trend, type Statistic } from "../../src/analysis/claims/statistics";
import { KEEP_SWEEP, MI, PAPER_DIFFERS, PAPER_SHORT, SUCCESS } from "../setups";

const finals = (metric: string): Statistic[] => Object.keys(KEEP_SWEEP).map((arm) => final(arm, metric));

export default {
  id: "keep-rate-sweep",
  paper: "RAGEN-2",
  source: "Fig. 13",
  title: "Stronger filtering raises MI and success together",
  reported: "As top-p is lowered from 1 to 0.4, runs move to higher MI and higher success.",
  setup: PAPER_SHORT,
  arms: KEEP_SWEEP,
  test: [
    above("Final success trends up as the filter tightens", trend(finals(SUCCESS)), 0),
    above("So does final MI", trend(finals(MI)), 0),
  ],
  figure: [{ metric: SUCCESS }, { metric: MI }],
  differs: `${PAPER_DIFFERS} Top-p is linear, as in the paper; its scripts use a softmax.`,
} satisfies Claim;
