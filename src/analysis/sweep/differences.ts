/** A comparison's answer: how each arm differs from the baseline on each task, paired by seed. */
import { placeOf, type Comparison } from "../../schema/sweeps/comparison";
import type { Task } from "../../schema/sweeps/suite";
import { runsOfArm, type Plan } from "../../schema/sweeps/runs";
import { meanInterval } from "../figure/series";
import { decimalsFor, fixed, signed } from "../figure/ticks";
import type { Shown } from "./notes";
import { finalOf, type Digests } from "./record";
import { holm, pairedP } from "./significance";

/** The chance of any false verdict in a whole comparison. */
const LEVEL = 0.05;
/** Two seeds often differ by exactly the same amount, which a t test would take for certainty. */
const FEWEST_PAIRS = 3;

/** One task, scored by one metric. `arms` holds the places of all named arms on it, the baseline's first. */
export interface Score extends Shown {
  readonly task: Task;
}

/** One arm against the baseline, over the seeds on which both have a value. Null is "too few seeds to say". */
export interface Difference {
  readonly arm: string;
  /** Of the arm on this task, among the plan's arms. */
  readonly place: number;
  readonly bySeed: readonly (number | null)[];
  readonly seeds: number;
  readonly mean: number | null;
  readonly baselineMean: number | null;
  readonly difference: number | null;
  /** The 95% interval of this one difference, with no correction. */
  readonly low: number | null;
  readonly high: number | null;
  readonly p: number | null;
  /** Adjusted for all the differences of the comparison. The verdict follows this. */
  readonly holmP: number | null;
  readonly verdict: "higher" | "lower" | "tie" | null;
  /** How many decimals suit this task's numbers. */
  readonly decimals: number;
}

export interface Scored extends Score {
  /** The baseline's mean over all of its seeds. */
  readonly baseline: number | null;
  readonly decimals: number;
  /** One for each arm after the baseline. */
  readonly rows: readonly Difference[];
}

export interface ComparisonResults {
  readonly plan: Plan<Comparison>;
  readonly digests: Digests;
  /** What scores every task. With none, each task has its own. */
  readonly metrics: readonly string[];
}

export function scoresOf(comparison: Comparison, metrics: readonly string[]): Score[] {
  return comparison.tasks.flatMap((task, place) => {
    const arms = comparison.arms.map((_, arm) => placeOf(comparison, place, arm));
    return (metrics.length > 0 ? metrics : [task.metric]).map((metric) => ({ task, metric, arms }));
  });
}

const meanOf = (values: readonly (number | null)[]): number | null => meanInterval(values)?.mean ?? null;

type Values = readonly (number | null)[];

function paired(
  own: Values,
  baseline: Values,
): Omit<Difference, "arm" | "place" | "holmP" | "verdict" | "decimals"> {
  const bySeed = own.map((value, seed) =>
    value === null || baseline[seed] === null ? null : value - baseline[seed],
  );
  const known = bySeed.filter((value) => value !== null);
  const interval = known.length > 1 ? meanInterval(known) : undefined;
  const [mean, baselineMean] = [own, baseline].map((values) =>
    meanOf(values.filter((_, seed) => bySeed[seed] !== null)),
  );
  return {
    bySeed,
    seeds: known.length,
    mean,
    baselineMean,
    difference: meanOf(known),
    low: interval?.low ?? null,
    high: interval?.high ?? null,
    p: known.length >= FEWEST_PAIRS ? pairedP(known) : null,
  };
}

export function differencesOf({ plan, digests, metrics }: ComparisonResults): Scored[] {
  const tested = scoresOf(plan.sweep, metrics).map((score) => {
    const [baseline, ...others] = score.arms.map((arm) =>
      runsOfArm(plan, arm).map(({ index }) => finalOf(digests[index], score.metric)),
    );
    const decimals = decimalsFor(
      Math.max(...[baseline, ...others].map((values) => Math.abs(meanOf(values) ?? 0))),
    );
    return {
      ...score,
      baseline: meanOf(baseline),
      decimals,
      rows: others.map((own) => paired(own, baseline)),
    };
  });
  // A test that cannot be made yet still counts, so that the bar does not rise as the runs come in.
  const all = tested.flatMap(({ rows }) => rows);
  const adjusted = holm(all.map(({ p }) => p ?? 1));
  return tested.map((score) => ({
    ...score,
    rows: score.rows.map((row, after) => {
      const place = score.arms[after + 1];
      const holmP = row.p === null ? null : adjusted[all.indexOf(row)];
      const side = row.difference! > 0 ? "higher" : "lower";
      const verdict = holmP === null ? null : holmP < LEVEL ? side : "tie";
      return { arm: plan.arms[place].name, place, ...row, holmP, verdict, decimals: score.decimals };
    }),
  }));
}

/** The rows of `differences.csv` and of `--json`. */
export function differenceRecords(scored: readonly Scored[]): Record<string, string | number | null>[] {
  return scored.flatMap(({ task, metric, rows }) =>
    rows.map((row) => ({
      task: task.name,
      metric,
      step: task.steps,
      arm: row.arm,
      seeds: row.seeds,
      mean: row.mean,
      baseline_mean: row.baselineMean,
      difference: row.difference,
      ci95_low: row.low,
      ci95_high: row.high,
      p: row.p,
      holm_p: row.holmP,
      verdict: row.verdict,
    })),
  );
}

export function scoreText(value: number | null, decimals: number): string {
  return value === null ? "–" : fixed(value, decimals);
}

/** "+0.12 [0.05, 0.19]". */
export function differenceText({ difference, low, high, decimals }: Difference): string {
  if (difference === null) return "–";
  const ends = low === null ? "" : ` [${scoreText(low, decimals)}, ${scoreText(high, decimals)}]`;
  return signed(difference, decimals) + ends;
}

export function verdictText({ verdict }: Difference): string {
  return verdict ?? "too few seeds";
}

/** How the verdicts were reached. */
export function methodNote(scored: readonly Scored[]): string {
  const tests = scored.flatMap(({ rows }) => rows).length;
  const corrected = tests > 1 ? `, after Holm's correction for ${tests} comparisons` : "";
  return `“Higher” and “lower” pass a paired t test at ${100 * LEVEL}%${corrected}. Anything else is a tie, which does not show that two arms are equal.`;
}
