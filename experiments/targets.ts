import { mean } from "simple-statistics";
import { figure, table, withRange } from "./tables";

export type TargetRow = [arm: string, measure: string, values: number[], bound?: "≤" | "≥", target?: number];

/** Each measure over seeds, and whether its mean meets its target, if it has one. */
export function targetTable(rows: readonly TargetRow[]): string {
  const cells = rows.map(([arm, measure, values, bound, target]) => {
    const measured = [arm, measure, withRange(values)];
    if (target === undefined) return [...measured, "", ""];
    const met = bound === "≤" ? mean(values) <= target : mean(values) >= target;
    return [...measured, `${bound} ${figure(target)}`, met ? "yes" : "**no**"];
  });
  return table(["Arm", "Measure", "Mean (range)", "Target", "Met"], cells);
}
