import { max, mean, min } from "simple-statistics";
import { pairedDifference, type Interval } from "../../rl/stats";
import type { StepReport } from "../../messages/report";

/** One metric of one run, at the steps where it was due. Null or NaN is "could not be computed". */
export interface Track {
  readonly steps: readonly number[];
  readonly values: readonly (number | null)[];
}

/** One metric over seeds: its mean, lowest and highest value at each step. NaN leaves a gap. */
export interface Band {
  readonly steps: readonly number[];
  readonly mean: readonly number[];
  readonly low: readonly number[];
  readonly high: readonly number[];
}

export function trackOf(reports: readonly StepReport[], key: string): Track {
  const due = reports.filter(({ metrics }) => Object.hasOwn(metrics, key));
  return { steps: due.map(({ step }) => step), values: due.map(({ metrics }) => metrics[key]) };
}

/** Runs may differ in length. Each step takes the runs that have a value there. */
export function bandOf(tracks: readonly Track[]): Band {
  const known = new Map<number, number[]>();
  for (const { steps, values } of tracks) {
    steps.forEach((step, index) => {
      if (!known.has(step)) known.set(step, []);
      if (Number.isFinite(values[index])) known.get(step)!.push(values[index]!);
    });
  }
  const steps = [...known.keys()].sort((a, b) => a - b);
  const each = (summarise: (values: number[]) => number): number[] =>
    steps.map((step) => (known.get(step)!.length > 0 ? summarise(known.get(step)!) : NaN));
  return { steps, mean: each(mean), low: each(min), high: each(max) };
}

/** The mean of the finite values with its 95% t interval, which is unbounded for one value. */
export function meanInterval(values: readonly (number | null)[]): Interval | undefined {
  const known = values.filter((value): value is number => Number.isFinite(value));
  return known.length > 0 ? pairedDifference(known, Array<number>(known.length).fill(0)) : undefined;
}
