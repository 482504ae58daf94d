import type { Metrics, Notice, StepReport } from "../messages/report";
import type { StepRecord } from "../messages/views";
import type { Checkpoint } from "../config/run";

/** One metric at the steps where it was measured. NaN is "could not be computed". */
export interface Column {
  readonly steps: number[];
  readonly bySeed: number[][];
  readonly mean: number[];
  readonly low: number[];
  readonly high: number[];
}

export type TimedNotice = Notice & { readonly step: number };

/** A stretch of a history that ends at step `last`, as it is stored. JSON writes NaN as null. */
export interface Stretch {
  readonly last: number;
  readonly columns: Readonly<
    Record<
      string,
      { readonly steps: readonly number[]; readonly bySeed: readonly (readonly (number | null)[])[] }
    >
  >;
  readonly notices: readonly TimedNotice[];
  /** The records of a policy that cannot replay. */
  readonly transcripts?: readonly (readonly [step: number, StepRecord])[];
}

/** All that is kept of one arm's training. */
export interface Recording {
  readonly history: History;
  /** In order of step and never past the history's head, each with one checkpoint for each seed. */
  readonly checkpoints: readonly (readonly Checkpoint[])[];
  readonly ended?: "diverged" | "stopped";
}

/** An arm's past up to `step`, for another arm to go on from. */
export function pastUntil({ history, checkpoints }: Recording, step: number): Recording {
  return {
    history: new History(history.seeds).extend(history.stretch(0, step)),
    checkpoints: checkpoints.filter(([checkpoint]) => checkpoint.step <= step),
  };
}

/** How many of the ascending `steps` are at or before `step`. */
export function countUpTo(steps: readonly number[], step: number): number {
  let [low, high] = [0, steps.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (steps[middle] <= step) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The metrics of one arm's seeds, a column for each metric. It only ever grows. */
export class History {
  /** The last recorded step. */
  head = -1;
  readonly columns = new Map<string, Column>();
  /** Those of the first seed. */
  notices: readonly TimedNotice[] = [];
  /** The first seed's, by step, where the policy cannot replay. Each has the latest probe. */
  readonly records = new Map<number, StepRecord>();

  constructor(readonly seeds: number) {}

  /** Records the next step, from a report for each seed. */
  append(reports: readonly StepReport[], record?: StepRecord): void {
    const [{ step, notices }] = reports;
    for (const key of new Set(reports.flatMap(({ metrics }) => Object.keys(metrics)))) {
      const values = reports.map(({ metrics }) => metrics[key] ?? NaN);
      this.push(this.columnOf(key), step, values);
    }
    if (notices.length > 0)
      this.notices = [...this.notices, ...notices.map((notice) => ({ ...notice, step }))];
    if (record) this.keep(record);
    this.head = step;
  }

  /** Records a stretch that begins just after the head. */
  extend({ last, columns, notices, transcripts = [] }: Stretch): this {
    for (const [, record] of transcripts) this.keep(record);
    for (const [key, { steps, bySeed }] of Object.entries(columns)) {
      const column = this.columnOf(key);
      steps.forEach((step, index) => {
        const values = bySeed.map((seed) => seed[index] ?? NaN);
        this.push(column, step, values);
      });
    }
    this.notices = [...this.notices, ...notices];
    this.head = last;
    return this;
  }

  /** Steps `first` to `last`, both included, of every seed or of one. */
  stretch(first: number, last: number, seedIndex?: number): Stretch {
    const columns = [...this.columns].flatMap(([key, { steps, bySeed }]) => {
      const [from, to] = [countUpTo(steps, first - 1), countUpTo(steps, last)];
      const chosen = seedIndex === undefined ? bySeed : [bySeed[seedIndex]];
      const column = { steps: steps.slice(from, to), bySeed: chosen.map((seed) => seed.slice(from, to)) };
      return from < to ? [[key, column] as const] : [];
    });
    const notices = seedIndex ? [] : this.notices.filter(({ step }) => step >= first && step <= last);
    const transcripts = (seedIndex ? [] : [...this.records.values()])
      .filter(({ step }) => step >= first && step <= last)
      .map(
        ({ probe, ...rest }) => [rest.step, probe?.step === rest.step ? { ...rest, probe } : rest] as const,
      );
    return {
      last: Math.min(last, this.head),
      columns: Object.fromEntries(columns),
      notices,
      ...(transcripts.length > 0 && { transcripts }),
    };
  }

  /** One seed's metrics as reports again, from step 0 to `last`. */
  reports(last: number, keys: Iterable<string> = this.columns.keys(), seedIndex = 0): StepReport[] {
    const reports = Array.from({ length: Math.min(last, this.head) + 1 }, (_, step) => ({
      step,
      metrics: {} as Metrics,
      notices: [] as Notice[],
      stopped: false,
    }));
    for (const key of keys) {
      const column = this.columns.get(key);
      column?.steps.forEach((step, index) => {
        const value = column.bySeed[seedIndex][index];
        if (step < reports.length) reports[step].metrics[key] = Number.isNaN(value) ? null : value;
      });
    }
    for (const { step, ...notice } of seedIndex ? [] : this.notices) reports[step]?.notices.push(notice);
    return reports;
  }

  private keep(record: StepRecord): void {
    const { step, probe = this.records.get(step - 1)?.probe } = record;
    this.records.set(step, { ...record, probe });
  }

  private columnOf(key: string): Column {
    let column = this.columns.get(key);
    if (!column) {
      const bySeed = Array.from({ length: this.seeds }, (): number[] => []);
      // With one seed, the mean and the band are that seed's own array, and cost no memory.
      const [mean, low, high] = [0, 1, 2].map(() => (this.seeds === 1 ? bySeed[0] : []));
      this.columns.set(key, (column = { steps: [], bySeed, mean, low, high }));
    }
    return column;
  }

  private push(column: Column, step: number, values: readonly number[]): void {
    column.steps.push(step);
    values.forEach((value, seed) => column.bySeed[seed].push(Number.isFinite(value) ? value : NaN));
    if (this.seeds === 1) return;
    const known = values.filter(Number.isFinite);
    column.mean.push(known.reduce((sum, value) => sum + value, 0) / known.length);
    column.low.push(known.length > 0 ? Math.min(...known) : NaN);
    column.high.push(known.length > 0 ? Math.max(...known) : NaN);
  }
}
