import type { Claim } from "../../src/analysis/claims/claim";
import { average, overall, ratio, trend, type Statistic } from "../../src/analysis/claims/statistics";

const AXIS = "Bucket of reward variance";
const BUCKETS = ["1", "2", "3", "4", "5", "6"];
const norms = (arm: string, term: string): Statistic[] =>
  BUCKETS.map((bucket) => overall(arm, `grad_norm/bucket_${bucket}/${term}`));
const rise = (arm: string, term: string): Statistic =>
  ratio(trend(norms(arm, term)), average(norms(arm, term)));

export default {
  id: "gradient-buckets",
  paper: "RAGEN-2",
  source: "Fig. 3",
  title: "The task gradient grows with reward variance, while the regularisers' stays flat",
  reported:
    "Over six buckets of prompts, from the lowest reward variance to the highest, the task gradient's norm rises and the regularisers' does not. The figure prints no numbers.",
  setup: {
    preset: "paper-coefficients",
    set: { groups: 12, groupSize: 16, klCoef: 0.001, outOfReach: 0.5 },
    steps: 60,
    every: 10,
    measure: ["gradients"],
  },
  arms: { PPO: { advantage: "gae" }, GRPO: {} },
  test: ["PPO", "GRPO"].flatMap((arm) => [
    {
      says: `Under ${arm}, the task gradient rises over the buckets, as a share of its mean`,
      value: rise(arm, "task"),
      against: 0,
      expect: "above",
      margin: 0.5,
    },
    {
      says: `Under ${arm}, the regularisers' gradient does not`,
      value: rise(arm, "regulariser"),
      against: 0,
      expect: "near",
      margin: 0.5,
    },
  ]),
  figure: [
    {
      title: "Task gradient",
      axis: AXIS,
      categories: BUCKETS,
      series: { PPO: norms("PPO", "task"), GRPO: norms("GRPO", "task") },
    },
    {
      title: "Regularisers' gradient",
      axis: AXIS,
      categories: BUCKETS,
      series: { PPO: norms("PPO", "regulariser"), GRPO: norms("GRPO", "regulariser") },
    },
  ],
  differs:
    "The coefficients are the paper's, and half of the boards cannot be solved. A bucket holds two groups of 16, and norms are averaged over seven of the first 60 steps.",
} satisfies Claim;
