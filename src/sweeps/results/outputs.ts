/** The files that are made of a set of runs, on the command line and in the page alike. */
import type { Sweep } from "../plan/plan";
import type { Plan } from "../plan/runs";
import { comparesArms, isComparison, type Study } from "../plan/study";
import { COMPARISON_FIGURES } from "./comparisonFigures";
import { csvLines } from "./csv";
import { differenceRecords, differencesOf, scoresOf } from "./differences";
import { FIGURES, SWEEP_METRICS, type SweepFigure } from "./figures";
import { hasMap, MAP } from "./map";
import type { Shown } from "./notes";
import { outcomesTable, runsTable, stepsTable, summaryTable, type SetResults } from "./tables";

export interface OutputFile {
  /** Its path in the folder of results. */
  readonly name: string;
  readonly about?: string;
  /** Those that a figure draws, where it is one of several pages. */
  readonly arms?: readonly number[];
  /** A table comes in parts, since it need not fit in memory. */
  make(): string | AsyncIterable<string>;
}

export interface StudyResults extends SetResults {
  readonly plan: Plan<Study>;
  /** Those that the user chose, or the default ones. */
  readonly metrics: readonly string[];
}

/** A comparison needs none, since each task has a metric of its own. */
export function defaultMetrics(study: Study): readonly string[] {
  return isComparison(study) ? [] : SWEEP_METRICS;
}

/** Whose final values are shown, and so whose curves are drawn. */
export function shownOf(plan: Plan<Study>, metrics: readonly string[]): Shown[] {
  if (comparesArms(plan)) return scoresOf(plan, metrics);
  return metrics.map((metric) => ({ metric, arms: [...plan.arms.keys()] }));
}

export function drawnMetrics(plan: Plan<Study>, metrics: readonly string[]): string[] {
  return [...new Set(shownOf(plan, metrics).map(({ metric }) => metric))];
}

/** By name, in the order in which the page shows them. Every study has `curves`. */
export function figuresOf({ sweep }: Plan<Study>): Readonly<Record<string, SweepFigure<Study>>> {
  return isComparison(sweep) ? COMPARISON_FIGURES : { ...(hasMap(sweep) && { map: MAP }), ...FIGURES };
}

/** The table that answers the study's own question, if it has one. */
function answerOf(results: StudyResults): OutputFile[] {
  const { plan } = results;
  if (comparesArms(plan)) {
    const make = (): string => {
      const records = differenceRecords(differencesOf({ ...results, plan }));
      return csvLines([Object.keys(records[0]), ...records.map(Object.values)]);
    };
    return [{ name: "differences.csv", about: "Difference from the baseline, for each task and arm", make }];
  }
  if (!hasMap(plan.sweep as Sweep)) return [];
  return [{ name: "outcomes.csv", about: "What became of each run", make: () => outcomesTable(results) }];
}

export function studyFiles(results: StudyResults): OutputFile[] {
  const figures = Object.entries(figuresOf(results.plan)).flatMap(([name, { pages, draw }]) =>
    pages(results.plan).map((arms, page, { length }) => {
      const number = length > 1 ? `-${String(page + 1).padStart(String(length).length, "0")}` : "";
      return { name: `figures/${name}${number}.svg`, arms, make: () => draw({ ...results, arms }) };
    }),
  );
  return [
    ...answerOf(results),
    { name: "steps.csv", about: "Every metric, for each run and step", make: () => stepsTable(results) },
    { name: "runs.csv", about: "Final values, for each run", make: () => runsTable(results) },
    {
      name: "summary.csv",
      about: "Mean and 95% interval, for each arm and metric",
      make: () => summaryTable(results),
    },
    ...figures,
  ];
}
