/** The files that are made of a sweep or a comparison, on the command line and in the page alike. */
import { comparesArms, isComparison, type Study } from "../../schema/sweeps/study";
import type { Sweep } from "../../schema/sweeps/plan";
import type { Plan, Seeds } from "../../schema/sweeps/runs";
import { COMPARISON_FIGURES } from "./comparisonFigures";
import { csvLines } from "./csv";
import { differenceRecords, differencesOf, scoresOf } from "./differences";
import { FIGURES, SWEEP_METRICS, type SweepFigure, type SweepView } from "./figures";
import { hasMap, MAP } from "./map";
import type { Shown } from "./notes";
import { outcomesTable, TABLES, type Results } from "./tables";

export interface StudyResults extends Results {
  readonly plan: Plan<Study>;
  /** Those that the user chose, or the default ones. */
  readonly metrics: readonly string[];
}

export interface Drawing {
  readonly name: string;
  /** The arms of each file. */
  readonly pages: readonly (readonly number[])[];
  draw(view: Omit<SweepView, "plan">): string;
}

const DIFFERENCES = "differences.csv";
const OUTCOMES = "outcomes.csv";
export const TABLE_NAMES: readonly string[] = [DIFFERENCES, OUTCOMES, ...Object.keys(TABLES)];

/** A comparison needs none, since each task has a metric of its own. */
export function defaultMetrics(study: Study): readonly string[] {
  return isComparison(study) ? [] : SWEEP_METRICS;
}

/** Whose final values are shown, and so whose curves are drawn. */
export function shownOf(plan: Plan<Study>, metrics: readonly string[]): Shown[] {
  if (comparesArms(plan)) return scoresOf(plan.sweep, metrics);
  return metrics.map((metric) => ({ metric, arms: [...plan.arms.keys()] }));
}

export function drawnMetrics(plan: Plan<Study>, metrics: readonly string[]): string[] {
  return [...new Set(shownOf(plan, metrics).map(({ metric }) => metric))];
}

/** Each table by its file's name. It is made when it is asked for, in parts. */
export function tablesOf(results: StudyResults): Record<string, () => AsyncIterable<string>> {
  const { plan } = results;
  const tables = Object.fromEntries(
    Object.entries(TABLES).map(([name, table]) => [name, () => table(results)]),
  );
  if (!comparesArms(plan))
    return hasMap(plan.sweep as Sweep) ? { ...tables, [OUTCOMES]: () => outcomesTable(results) } : tables;
  const compared = { ...results, plan };
  async function* differences(): AsyncIterable<string> {
    const records = differenceRecords(differencesOf(compared));
    yield csvLines([Object.keys(records[0]), ...records.map(Object.values)]);
  }
  return { [DIFFERENCES]: differences, ...tables };
}

function drawings<Of extends Seeds>(plan: Plan<Of>, figures: Record<string, SweepFigure<Of>>): Drawing[] {
  return Object.entries(figures).map(([name, { pages, draw }]) => ({
    name,
    pages: pages(plan),
    draw: (view) => draw({ ...view, plan }),
  }));
}

export function figuresOf(plan: Plan<Study>): Drawing[] {
  if (comparesArms(plan)) return drawings(plan, COMPARISON_FIGURES);
  const grid = plan as Plan<Sweep>;
  return drawings(grid, { ...FIGURES, ...(hasMap(grid.sweep) && { map: MAP }) });
}
