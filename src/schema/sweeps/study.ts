/** A study is a sweep or a comparison. Both are stored, trained, resumed and sharded by the same code. */
import { compareCommand, parseComparison, planComparison, type Comparison } from "./comparison";
import { parseSweep, planSweep, sweepCommand, type Sweep } from "./plan";
import type { Plan } from "./runs";

export type Study = Sweep | Comparison;

export function isComparison(study: unknown): study is Comparison {
  return typeof study === "object" && study !== null && "tasks" in study;
}

export function comparesArms(plan: Plan): plan is Plan<Comparison> {
  return isComparison(plan.sweep);
}

export function parseStudy(input: unknown): Study {
  return isComparison(input) ? parseComparison(input) : parseSweep(input);
}

export function planOf(study: Study): Plan<Study> {
  return isComparison(study) ? planComparison(study) : planSweep(study);
}

export function commandOf(study: Study): string {
  return isComparison(study) ? compareCommand(study) : sweepCommand(study);
}

/** How many runs each seed has. */
export function armCount(study: Study): number {
  if (isComparison(study)) return study.arms.length * study.tasks.length;
  return study.axes.reduce((count, { values }) => count * values.length, 1);
}
