import { mean } from "simple-statistics";
import { pairedDifference } from "../src/rl/stats";
import type { Reports } from "./runs";

/** A metric of each run, at a step or at its end. */
export function valuesAt(runs: readonly Reports[], key: string, step?: number): number[] {
  return runs.map((reports) => {
    const value = reports.at(step ?? -1)?.metrics[key];
    if (value === undefined || value === null)
      throw new Error(`A run has no ${key} at step ${step ?? reports.length - 1}.`);
    return value;
  });
}

/** A metric of each run as a share of its value at step 0. */
export function keptAt(runs: readonly Reports[], key: string, step?: number): number[] {
  const starts = valuesAt(runs, key, 0);
  return valuesAt(runs, key, step).map((value, i) => value / starts[i]);
}

/** Seed by seed. */
export function minus(a: readonly number[], b: readonly number[]): number[] {
  return a.map((value, i) => value - b[i]);
}

export function figure(value: number): string {
  return value
    .toFixed(2)
    .replace(/^-(?=0\.00)/, "")
    .replace("-", "−");
}

/** The mean over seeds, with the lowest and the highest. */
export function withRange(values: readonly number[]): string {
  return `${figure(mean([...values]))} (${figure(Math.min(...values))} to ${figure(Math.max(...values))})`;
}

/** The mean of a − b over paired seeds, with its 95% interval. */
export function withInterval(a: readonly number[], b: readonly number[]): string {
  const { mean: difference, low, high } = pairedDifference(a, b);
  return `${figure(difference)} [${figure(low)}, ${figure(high)}]`;
}

export function table(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

export type MeasureRow = [arm: string, measure: string, values: number[]];

/** Each measure's mean and range over seeds. */
export function measureTable(rows: readonly MeasureRow[]): string {
  const cells = rows.map(([arm, measure, values]) => [arm, measure, withRange(values)]);
  return table(["Arm", "Measure", "Mean (range)"], cells);
}
