/** A comparison's answer: how each arm differs from the baseline on each task, paired by seed. */
import { placesOf, type Comparison } from "../plan/comparison";
import type { Task } from "../plan/suite";
import { runsOfArm, type Plan } from "../plan/runs";
import { meanOf } from "../../rl/stats";
import { decimalsFor, fixed, signed } from "../../analysis/figure/ticks";
import type { Shown } from "./notes";
import { finalOf, type Digests } from "./record";
import { LEVEL, pairedTest, type PairedTest } from "./significance";

/** Two seeds often differ by exactly the same amount, which a t test would take for certainty. */
const FEWEST_PAIRS = 3;

/** One for each seed. Null is a run that has no result. */
type Values = readonly (number | null)[];

/** One task, scored by one metric. `arms` holds the places in the plan of all that trains on it. */
export interface Score extends Shown {
  readonly task: Task;
}

/** One arm on one task, at the learning rate that suited it best. */
export interface Tuned {
  readonly arm: string;
  /** Of its best runs, among the plan's arms. */
  readonly place: number;
  /** 0 where no training beat the policy that it started from, which then counts in its place. */
  readonly learningRate: number;
  readonly start: number | null;
  readonly mean: number | null;
  readonly values: Values;
}

/** An arm against the baseline, over the seeds on which both have a value. Too few seeds give no test. */
export interface Difference extends Tuned, Partial<PairedTest> {
  readonly bySeed: Values;
  readonly seeds: number;
  readonly baselineMean: number | null;
  readonly difference: number | null;
  readonly verdict?: "higher" | "lower" | "tie";
  readonly decimals: number;
}

export interface Scored extends Score {
  readonly baseline: Tuned;
  /** One for each arm after the baseline. */
  readonly rows: readonly Difference[];
  /** How many decimals suit this task's numbers. */
  readonly decimals: number;
  readonly matchScale: boolean;
}

export interface ComparisonResults {
  readonly plan: Plan<Comparison>;
  readonly digests: Digests;
  /** What scores every task. With none, each task has its own. */
  readonly metrics: readonly string[];
}

export function scoresOf(plan: Plan<Comparison>, metrics: readonly string[]): Score[] {
  return plan.sweep.tasks.flatMap((task) => {
    const arms = placesOf(plan, { task });
    return (metrics.length > 0 ? metrics : [task.metric]).map((metric) => ({ task, metric, arms }));
  });
}

const known = (values: Values): number[] => values.filter((value) => value !== null);
const average = (values: Values): number | null => meanOf(known(values), Number);
const merit = (values: Values): number => average(values) ?? -Infinity;

/**
 * The task's own score picks the rate, since another metric may be better low. Not training is in every arm's
 * search for that score, so an arm that only moves less can at best tie a baseline that training harms.
 */
function tuned({ plan, digests }: ComparisonResults, { task, metric }: Score, arm: number): Tuned {
  const runsAt = (place: number) => runsOfArm(plan, place).map(({ index }) => digests[index]);
  const finals = (place: number, key: string): Values => runsAt(place).map((run) => finalOf(run, key));
  const place = placesOf(plan, { task, arms: [arm] }).reduce((best, next) =>
    merit(finals(next, task.metric)) > merit(finals(best, task.metric)) ? next : best,
  );
  const ends = finals(place, metric);
  const starts = runsAt(place).map((run, seed) => {
    const track = run?.tracks[metric];
    return ends[seed] !== null && track?.steps[0] === 0 ? track.values[0] : null;
  });
  const harmed = task.rates && metric === task.metric && merit(starts) > merit(ends);
  const values = harmed ? starts : ends;
  const { name, config } = plan.arms[place];
  const learningRate = harmed ? 0 : config.learningRate;
  return { arm: name, place, learningRate, start: average(starts), mean: average(values), values };
}

function paired(own: Tuned, baseline: Tuned, tests: number, decimals: number): Difference {
  const bySeed = own.values.map((value, seed) =>
    value === null || baseline.values[seed] === null ? null : value - baseline.values[seed],
  );
  const overPairs = ({ values }: Tuned) => average(values.filter((_, seed) => bySeed[seed] !== null));
  const seeds = known(bySeed).length;
  const means = { mean: overPairs(own), baselineMean: overPairs(baseline), difference: average(bySeed) };
  const row = { ...own, bySeed, seeds, decimals, ...means };
  if (seeds < FEWEST_PAIRS) return row;
  const test = pairedTest(known(bySeed), tests);
  return { ...row, ...test, verdict: test.low > 0 ? "higher" : test.high < 0 ? "lower" : "tie" };
}

export function differencesOf(results: ComparisonResults): Scored[] {
  const { arms } = results.plan.sweep;
  const scores = scoresOf(results.plan, results.metrics);
  // A test that cannot be made yet still counts, so that the bar does not rise as the runs come in.
  const tests = scores.length * (arms.length - 1);
  return scores.map((score) => {
    const [baseline, ...others] = arms.map((_, arm) => tuned(results, score, arm));
    const decimals = decimalsFor(Math.max(...[baseline, ...others].map(({ mean }) => Math.abs(mean ?? 0))));
    const rows = others.map((own) => paired(own, baseline, tests, decimals));
    const { matchScale } = results.plan.arms[baseline.place].config;
    return { ...score, baseline, rows, decimals, matchScale };
  });
}

/** The rows of `differences.csv` and of `--json`. */
export function differenceRecords(scored: readonly Scored[]): Record<string, string | number | null>[] {
  return scored.flatMap(({ task, metric, baseline, rows }) =>
    rows.map((row) => ({
      task: task.name,
      metric,
      step: task.steps,
      arm: row.arm,
      seeds: row.seeds,
      mean: row.mean,
      baseline_mean: row.baselineMean,
      difference: row.difference,
      ci95_low: row.low ?? null,
      ci95_high: row.high ?? null,
      p: row.p ?? null,
      adjusted_p: row.adjustedP ?? null,
      verdict: row.verdict ?? null,
      before: row.start,
      baseline_before: baseline.start,
      learning_rate: row.learningRate,
      baseline_learning_rate: baseline.learningRate,
    })),
  );
}

export function scoreText(value: number | null, decimals: number): string {
  return value === null ? "–" : fixed(value, decimals);
}

/** "+0.12 [0.05, 0.19]". An end that is not 0 gets the digits to show it, since the verdict hangs on its sign. */
export function differenceText({ difference, low, high, decimals }: Difference): string {
  if (difference === null) return "–";
  const end = (value: number): string =>
    fixed(
      value,
      value !== 0 && Number(value.toFixed(decimals)) === 0 ? decimalsFor(Math.abs(value)) : decimals,
    );
  return signed(difference, decimals) + (low === undefined ? "" : ` [${end(low)}, ${end(high!)}]`);
}

export const HEADINGS = [
  "Arm",
  "Before",
  "After",
  "Difference [95% interval]",
  "Verdict",
  "Learning rate",
  "Seeds",
];

/** A task's rows under `HEADINGS`, the baseline's first. */
export function rowsOf({ baseline, rows, decimals }: Scored): string[][] {
  const cells = ({ arm, start, mean, learningRate }: Tuned, against: string[], seeds: number): string[] => [
    arm,
    ...[start, mean].map((value) => scoreText(value, decimals)),
    ...against,
    mean === null ? "–" : String(learningRate || "untrained"),
    String(seeds),
  ];
  return [
    cells(baseline, ["", "baseline"], known(baseline.values).length),
    ...rows.map((row) => cells(row, [differenceText(row), row.verdict ?? "too few seeds"], row.seeds)),
  ];
}

/** How the verdicts were reached. */
export function methodNote(scored: readonly Scored[]): string {
  const [{ task, matchScale }] = scored;
  const tests = scored.flatMap(({ rows }) => rows).length;
  const scale = matchScale
    ? "All advantages are scaled to the size of GRPO's."
    : "Advantages keep their own scale, so an arm can win by their size.";
  const fairness = task.rates
    ? `Each arm counts at the learning rate that gave it the most success. Where training only lowered success, that of the untrained policy counts. ${scale}`
    : "This comparison is from a release that tried one learning rate, so an arm can win by moving less or by the size of its advantages.";
  const together = tests > 1 ? `, and all ${tests} hold together (Bonferroni)` : "";
  return `${fairness} Intervals are ${100 * (1 - LEVEL)}% paired t intervals${together}. An arm is higher or lower where its interval excludes 0. A tie does not show that two arms are equal.`;
}
