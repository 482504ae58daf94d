import type { Claim } from "../../src/sweeps/claims/claim";
import { above, near } from "../../src/sweeps/claims/comparisons";
import { average, overall, ratio, trend, type Statistic } from "../../src/sweeps/claims/statistics";

const BUCKETS = [
  "Bucket 1, least variance",
  "Bucket 2",
  "Bucket 3",
  "Bucket 4",
  "Bucket 5",
  "Bucket 6, most variance",
];
const byBucket = (arm: string, term: string): Record<string, Statistic> =>
  Object.fromEntries(BUCKETS.map((name, i) => [name, overall(arm, `grad_norm/bucket_${i + 1}/${term}`)]));
const norms = (arm: string, term: string): Statistic[] => Object.values(byBucket(arm, term));
const rise = (arm: string, term: string): Statistic =>
  ratio(trend(norms(arm, term)), average(norms(arm, term)));

const onPaper = (arm: string): NonNullable<Claim["paperFigure"]>["curves"][string] =>
  Object.fromEntries(
    BUCKETS.flatMap((_, i) => [
      [`grad_norm/bucket_${i + 1}/task`, ["Task gradient norm", arm, `Q${i + 1}`]],
      [`grad_norm/bucket_${i + 1}/regulariser`, ["Regulariser gradient norm", arm, `Q${i + 1}`]],
    ]),
  );

export default {
  id: "gradient-buckets",
  paper: "RAGEN-2",
  source: "Fig. 3",
  title: "The task gradient grows with reward variance, while the regularisers' stays flat",
  reported:
    "Over six buckets of prompts, from the lowest reward variance to the highest, the task gradient's norm rises and the regularisers' does not. The text says that the task gradient almost vanishes without variance; in the figure it keeps a quarter or more of its highest value, so we test only the rise.",
  paperFigure: { id: "ragen2-gradient-buckets", curves: { PPO: onPaper("PPO"), GRPO: onPaper("GRPO") } },
  setup: {
    preset: "paper-coefficients",
    set: { groups: 12, groupSize: 16, klCoef: 0.001, outOfReach: 0.5 },
    steps: 60,
    every: 10,
    measure: ["gradients"],
  },
  arms: { PPO: { advantage: "gae" }, GRPO: {} },
  test: ["PPO", "GRPO"].flatMap((arm) => [
    above(
      `Under ${arm}, the task gradient rises over the buckets, as a share of its mean`,
      rise(arm, "task"),
      0,
    ),
    near(`Under ${arm}, the regularisers' gradient does not`, rise(arm, "regulariser"), 0),
  ]),
  figure: ["PPO", "GRPO"].flatMap((arm) => [
    { title: `Task gradient, ${arm}`, rows: byBucket(arm, "task") },
    { title: `Regularisers’ gradient, ${arm}`, rows: byBucket(arm, "regulariser") },
  ]),
  differs:
    "The coefficients are the paper's, and half of the boards cannot be solved. A bucket holds two groups of 16, and norms are averaged over seven of the first 60 steps.",
} satisfies Claim;
