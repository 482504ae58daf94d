import type { Claim } from "../../src/sweeps/claims/claim";
import { above, below, shown } from "../../src/sweeps/claims/comparisons";
import { average, final, gap, trend, type Statistic } from "../../src/sweeps/claims/statistics";
import { crossed } from "../crossed";
import { curvesOfMetric } from "../paperCurves";
import { SUCCESS, TOP_P } from "../setups";

const PERCENTS = [0, 20, 50, 80, 100];
const SLIPS = Object.fromEntries(
  PERCENTS.map((percent) => [`${percent}%`, { "frozenLake.slip": percent / 100 }]),
);
const plain = Object.keys(SLIPS).map((slip) => final(`${slip}, no filter`, SUCCESS));
const filtered = Object.keys(SLIPS).map((slip) => final(`${slip}, top-p`, SUCCESS));
const gain = (from: number, to: number): Statistic =>
  gap(average(filtered.slice(from, to)), average(plain.slice(from, to)));
const bySlip = (values: Statistic[]): Record<string, Statistic> =>
  Object.fromEntries(Object.keys(SLIPS).map((slip, i) => [`Slip ${slip}`, values[i]]));

export default {
  id: "slip",
  paper: "RAGEN-2",
  source: "Fig. 9",
  title: "Filtering helps on FrozenLake until the reward is mostly luck",
  reported:
    "Success falls as the ice gets more slippery. Filtering leads from 0 to 50% slip, and the gap closes at 80 to 100%.",
  paperFigure: {
    id: "ragen2-slip",
    curves: curvesOfMetric(
      SUCCESS,
      Object.fromEntries(
        PERCENTS.flatMap((percent) => [
          [`${percent}%, no filter`, ["FrozenLake", "No filter", `${percent}`]],
          [`${percent}%, top-p`, ["FrozenLake", "Top-p", `${percent}`]],
        ]),
      ),
    ),
  },
  setup: {
    preset: "frozen-lake",
    set: { algorithm: "ppo", entropyCoef: 0 },
    steps: 150,
    every: 15,
    measure: ["validate"],
  },
  arms: crossed(SLIPS, { "no filter": {}, "top-p": TOP_P }),
  test: [
    below("Unfiltered, final success trends down with slip", trend(plain), 0),
    above(
      "From 0 to 50% slip, success ends higher with the filter",
      average(filtered.slice(0, 3)),
      average(plain.slice(0, 3)),
    ),
    above("The filter gains more there than at 80 and 100%", gain(0, 3), gain(3, 5)),
    shown("Its gain at 80 and 100%", gain(3, 5), 0),
  ],
  figure: [
    { title: "Final success, no filter", rows: bySlip(plain), cover: [1] },
    { title: "Final success, top-p", rows: bySlip(filtered), cover: [1] },
  ],
  differs:
    "The episodes of a group slip independently, where the paper's share their luck. Every lake can be crossed within our 6 moves, and we train 150 steps of 32 × 4 episodes.",
} satisfies Claim;
