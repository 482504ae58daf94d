import { mean } from "simple-statistics";

/** What was logged at one step. A key may be absent, null or NaN. Step reports fit this shape. */
export interface MetricRow {
  readonly step: number;
  readonly metrics: Readonly<Record<string, number | null | undefined>>;
}

/** What the diagnosis looks at, each with the keys that can stand for it, best first. */
const SOURCES = {
  success: ["val/success", "train/success"],
  reward: ["reward/mean"],
  score: ["reward/score"],
  mi: ["probe/mi"],
  miCeiling: ["probe/mi_ceiling"],
  trainingMi: ["collapse_first_turn_sample/mi_seq_estimate"],
  entropy: ["probe/entropy", "actor/entropy"],
  grounded: ["probe/grounded"],
  identical: ["rollout/identical_group_ratio"],
  spread: ["rollout/in_group_reward_std", "rollout/in_group_std"],
  gradient: ["actor/grad_norm"],
  blanked: ["val/success_blanked"],
  selection: ["probe/as"],
  phi: ["carl/phi"],
  multiscale: ["carl/multiscale"],
  kuramoto: ["carl/kuramoto_r"],
  composite: ["carl/composite"],
  compositeSpread: ["carl/in_group_composite_std"],
  taskSpread: ["carl/in_group_task_std"],
} as const;

export type Signal = keyof typeof SOURCES;

/** Every key that the diagnosis reads. Rows may leave out all others. */
export const DIAGNOSIS_KEYS: readonly string[] = Object.values(SOURCES).flat();

const OPENING_STEPS = 10;
const RECENT_STEPS = 40;
const LATEST_VALUES = 5;
/** The reward of a language model's few prompts swings so much that only a mean of 10 steps can be its peak. */
const NOISY = "reward/mean";

/** How one metric has moved. */
export interface Trend {
  readonly key: string;
  /** Its mean over its first 10 steps. */
  readonly start: number;
  /** Its mean over the last 40 steps, or over the last quarter of a shorter run. */
  readonly now: number;
  /** The mean of its last 5 values, or `now` if that has fewer. It shows a turn sooner. */
  readonly latest: number;
  /** What `now` was one such span earlier. */
  readonly before: number;
  /** The highest and the lowest that `now` has been. */
  readonly peak: number;
  readonly low: number;
  /** The step of its last measurement, if later ones are overdue. */
  readonly stoppedAt?: number;
}

/** A signal is absent until it has been measured after its opening, and once it is no longer measured. */
export type Trends = { readonly [Name in Signal]?: Trend } & {
  /** From the first row to the last. */
  readonly steps: number;
};

function recentSteps(steps: number): number {
  return Math.min(RECENT_STEPS, steps / 4);
}

/** One metric, reduced as it arrives. */
class Series {
  private readonly opening = { total: 0, count: 0 };
  /** The steps and values after the opening, and `now` at each. Those before `oldest` have left the window. */
  private readonly steps: number[] = [];
  private readonly values: number[] = [];
  private readonly means: number[] = [];
  private oldest = 0;
  private longestPause = 0;
  private before?: number;
  private last: number;
  private now = 0;
  private peak = -Infinity;
  private low = Infinity;

  constructor(
    private readonly key: string,
    private readonly first: number,
  ) {
    this.last = first;
  }

  add(step: number, value: number): void {
    const { opening, steps, values, means } = this;
    this.longestPause = Math.max(this.longestPause, step - this.last);
    this.last = step;
    if (step - this.first < OPENING_STEPS) {
      opening.total += value;
      opening.count++;
      return;
    }
    steps.push(step);
    values.push(value);
    const width = recentSteps(step - this.first);
    while (steps[this.oldest] <= step - width) this.before = means[this.oldest++];
    let total = 0;
    for (let index = this.oldest; index < values.length; index++) total += values[index];
    this.now = total / (values.length - this.oldest);
    means.push(this.now);
    if (this.key !== NOISY || width >= OPENING_STEPS) {
      this.peak = Math.max(this.peak, this.now);
      this.low = Math.min(this.low, this.now);
    }
    if (this.oldest < 10 * RECENT_STEPS) return;
    for (const list of [steps, values, means]) list.splice(0, this.oldest);
    this.oldest = 0;
  }

  trend(step: number, freshFrom: number): Trend | undefined {
    if (this.steps.length === 0 || this.last < freshFrom) return undefined;
    const start = this.opening.total / this.opening.count;
    const { key, now, last, values, oldest } = this;
    return {
      key,
      start,
      now,
      latest: mean(values.slice(Math.max(oldest, values.length - LATEST_VALUES))),
      before: this.before ?? start,
      peak: Math.max(start, now, this.peak),
      low: Math.min(start, now, this.low),
      stoppedAt: step - last > 2 * this.longestPause ? last : undefined,
    };
  }
}

/** Follows a run row by row, at a cost that does not grow with its length. Steps must rise. */
export class TrendTracker {
  private readonly series = new Map<string, Series>();
  private first?: number;
  private last = 0;

  add({ step, metrics }: MetricRow): this {
    this.reach(step);
    for (const key of DIAGNOSIS_KEYS) this.measure(key, metrics[key] ?? NaN);
    return this;
  }

  /** With `measure`, the two halves of `add`, for millions of rows that are not objects. */
  reach(step: number): void {
    this.first ??= step;
    this.last = step;
  }

  measure(key: string, value: number, step = this.last): void {
    if (!Number.isFinite(value)) return;
    let series = this.series.get(key);
    if (!series) this.series.set(key, (series = new Series(key, step)));
    series.add(step, value);
  }

  get trends(): Trends {
    const steps = this.last - (this.first ?? 0);
    const laterHalf = this.last - steps / 2;
    const found = Object.entries(SOURCES).map(([signal, keys]) => [
      signal,
      keys.map((key) => this.series.get(key)?.trend(this.last, laterHalf)).find(Boolean),
    ]);
    return { ...Object.fromEntries(found), steps };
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
      const { steps, mean } = this.columnOf(key);
      let index = this.counts.get(key) ?? 0;
      for (; steps[index] <= step; index++) this.tracker.measure(key, mean[index], steps[index]);
      this.counts.set(key, index);
    }
    this.tracker.reach((this.step = step));
    return this.tracker.trends;
  }
}

/** Rows may come in any order. Those of one step are merged, and the later value stands. */
export function trendsOf(rows: readonly MetricRow[]): Trends {
  const tracker = new TrendTracker();
  let pending: MetricRow | undefined;
  for (const row of rows.toSorted((a, b) => a.step - b.step)) {
    if (pending && pending.step !== row.step) tracker.add(pending);
    pending = pending?.step === row.step ? { ...row, metrics: { ...pending.metrics, ...row.metrics } } : row;
  }
  return (pending ? tracker.add(pending) : tracker).trends;
}

/** Which steps the figures of a run's trends are means of. */
export function describeSpans({ steps }: Trends): string {
  return `Each figure goes from a mean over the first ${OPENING_STEPS} steps to a mean over the last ${Math.ceil(recentSteps(steps))}.`;
}

/** The usual key of each of these signals that the run lacks. */
export function missingKeys(trends: Trends, signals: readonly Signal[]): string[] {
  return signals.filter((signal) => !trends[signal]).map((signal) => SOURCES[signal][0]);
}

/** now / start. It is NaN, which fails every comparison, for a metric that is absent or began at 0. */
export function kept(trend: Trend | undefined): number {
  return trend && trend.start > 0 ? trend.now / trend.start : NaN;
}

export function shown(value: number): string {
  const small = Math.abs(value) < 0.01 && Math.abs(value) >= 0.0005;
  return value
    .toFixed(small ? 3 : 2)
    .replace(/^-(?=0\.00$)/, "")
    .replace("-", "−");
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

/** Such as "fell from 2.65 to 0.08". */
export function moved({ start, now }: Trend): string {
  if (shown(start) === shown(now)) return `stayed at ${shown(now)}`;
  return `${now < start ? "fell" : "rose"} from ${shown(start)} to ${shown(now)}`;
}
