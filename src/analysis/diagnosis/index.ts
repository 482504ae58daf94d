// How a run is handed to the diagnosis: row by row as it trains or is read, all at once, or metric by metric.
import { DIAGNOSIS_KEYS, isDiagnosed } from "./findings";
import { Series } from "./series";
import { signaturesOf, type Signature } from "./signatures";
import { trendsOf, type Trends } from "./trends";
import { diagnoseTrends, type Diagnosis } from "./verdict";

export type { Course } from "./course";
export type { Finding, FindingKind } from "./evidence";
export { DIAGNOSIS_TITLES, REMEDIES, type DiagnosisName, type Failure, type Remedy } from "./failures";
export { placeOf, regimeOf, THRESHOLDS, type Place, type Regime } from "./regimes";
export { DIAGNOSIS_KEYS, diagnoseTrends, isDiagnosed, type Diagnosis, type Signature };

/** What was logged at one step. A key may be absent, null or NaN. Step reports fit this shape. */
export interface MetricRow {
  readonly step: number;
  readonly metrics: Readonly<Record<string, number | null | undefined>>;
}

/** Follows a run row by row, in memory that does not grow with its length. Steps must rise. */
export class TrendTracker {
  private readonly measured: Record<string, Series> = {};
  private first?: number;
  private last = 0;

  add({ step, metrics }: MetricRow): this {
    this.reach(step);
    for (const key of DIAGNOSIS_KEYS) this.series(key).add(step, metrics[key] ?? NaN);
    return this;
  }

  /** With `series`, the two halves of `add`, for millions of rows that are not objects. */
  reach(step: number): void {
    this.first ??= step;
    this.last = step;
  }

  series(key: string): Series {
    return (this.measured[key] ??= new Series(key));
  }

  /** To be judged before the next row is added. */
  get trends(): Trends {
    return trendsOf(this.measured, this.first ?? 0, this.last);
  }
}

/** One metric at the steps where it was measured, from step 0. The lab's series fit this shape. */
export interface Column {
  readonly steps: readonly number[];
  readonly mean: readonly number[];
}

/** Follows a run that is kept metric by metric. */
export class ColumnReader {
  /** The last step that has been read. */
  step = -1;
  private readonly tracker = new TrendTracker();
  private readonly counts = new Map<string, number>();

  constructor(private readonly columnOf: (key: string) => Column) {
    this.tracker.reach(0);
  }

  /** Reads on to `step`, which must not lie before the last. */
  trendsAt(step: number): Trends {
    for (const key of DIAGNOSIS_KEYS) {
      const [{ steps, mean }, series] = [this.columnOf(key), this.tracker.series(key)];
      let index = this.counts.get(key) ?? 0;
      for (; steps[index] <= step; index++) series.add(steps[index], mean[index]);
      this.counts.set(key, index);
    }
    this.tracker.reach((this.step = step));
    return this.tracker.trends;
  }
}

/** Rows may come in any order. Those of one step are merged, and the later value stands. */
function trendsOfRows(rows: readonly MetricRow[]): Trends {
  const tracker = new TrendTracker();
  let pending: MetricRow | undefined;
  for (const row of rows.toSorted((a, b) => a.step - b.step)) {
    if (pending && pending.step !== row.step) tracker.add(pending);
    pending = pending?.step === row.step ? { ...row, metrics: { ...pending.metrics, ...row.metrics } } : row;
  }
  return (pending ? tracker.add(pending) : tracker).trends;
}

/** What ails a run at its last row, judged by its metrics alone. */
export function diagnose(rows: readonly MetricRow[]): Diagnosis {
  return diagnoseTrends(trendsOfRows(rows));
}

/** The same at `step`, for a run that is kept metric by metric. */
export function diagnoseAt(columnOf: (key: string) => Column, step: number): Diagnosis {
  return diagnoseTrends(new ColumnReader(columnOf).trendsAt(step));
}

export function coherenceSignatures(rows: readonly MetricRow[]): Signature[] {
  return signaturesOf(trendsOfRows(rows));
}
