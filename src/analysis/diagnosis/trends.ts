// How each metric has moved since the run began. The papers publish no thresholds, so a run is compared with its
// own start wherever it can be, and the same rules then suit a small policy and a language model.
import { mean } from "simple-statistics";
import {
  ENTROPY,
  GROUP_SPREAD,
  IDENTICAL,
  MI,
  PROBE_ENTROPY,
  REWARD,
  SUCCESS,
  TOKEN_ENTROPY,
  VAL_SUCCESS,
} from "./metrics";
import type { Measured, Series } from "./series";
import { moved } from "./words";

/** What is followed, each with the keys that can stand for it, best first. */
export const SIGNALS = {
  success: [VAL_SUCCESS, SUCCESS],
  reward: [REWARD],
  score: ["reward/score"],
  mi: [MI],
  miCeiling: ["probe/mi_ceiling"],
  trainingMi: ["collapse_first_turn_sample/mi_seq_estimate"],
  entropy: [PROBE_ENTROPY, TOKEN_ENTROPY, ENTROPY],
  grounded: ["probe/grounded"],
  fluency: ["probe/fluency"],
  identical: [IDENTICAL],
  spread: [GROUP_SPREAD, "rollout/in_group_std"],
  keptGroups: ["rollout/filter_kept_ratio"],
  blanked: ["val/success_blanked"],
  selection: ["probe/as"],
  phi: ["carl/phi"],
  multiscale: ["carl/multiscale"],
  kuramoto: ["carl/kuramoto_r"],
  composite: ["carl/composite"],
  compositeSpread: ["carl/in_group_composite_std"],
  taskSpread: ["carl/in_group_task_std"],
} as const;

export type Signal = keyof typeof SIGNALS;

const OPENING_STEPS = 10;
const RECENT_STEPS = 40;
const LATEST_VALUES = 5;

export interface Trend {
  readonly series: Series;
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
  readonly measured: Measured;
};

function recentSteps(steps: number): number {
  return Math.min(RECENT_STEPS, steps / 4);
}

function trendOf(series: Series, lastStep: number): Trend {
  const { key, steps, values } = series;
  const opening = steps.findIndex((step) => step - steps[0] >= OPENING_STEPS);
  const start = mean(values.slice(0, opening));
  const means: number[] = [];
  let [oldest, total, peak, low, longestPause] = [opening, 0, start, start, 0];
  for (let at = opening; at < steps.length; at++) {
    const width = recentSteps(steps[at] - steps[0]);
    for (total += values[at]; steps[oldest] <= steps[at] - width; oldest++) total -= values[oldest];
    const level = total / (at + 1 - oldest);
    means.push(level);
    longestPause = Math.max(longestPause, steps[at] - steps[at - 1]);
    // The reward of a language model's few prompts swings so much that only a mean of 10 steps can be its peak.
    if (key === REWARD && width < OPENING_STEPS) continue;
    peak = Math.max(peak, level);
    low = Math.min(low, level);
  }
  const now = mean(values.slice(oldest));
  return {
    series,
    start,
    now,
    latest: mean(values.slice(Math.max(oldest, values.length - LATEST_VALUES))),
    before: means[oldest - opening - 1] ?? start,
    peak: Math.max(peak, now),
    low: Math.min(low, now),
    stoppedAt: lastStep - steps.at(-1)! > 2 * longestPause ? steps.at(-1) : undefined,
  };
}

export function trendsOf(measured: Measured, first: number, last: number): Trends {
  const isFresh = (series?: Series): series is Series =>
    !!series && series.steps.at(-1)! >= Math.max((first + last) / 2, series.steps[0] + OPENING_STEPS);
  const found = Object.entries(SIGNALS).map(([signal, keys]) => {
    const series = keys.map((key) => measured[key]).find(isFresh);
    return [signal, series && trendOf(series, last)];
  });
  return { ...Object.fromEntries(found), steps: last - first, measured };
}

/** Which steps the figures of a run's trends are means of. */
export function describeSpans({ steps }: Trends): string {
  return `Each figure goes from a mean over the first ${OPENING_STEPS} steps to a mean over the last ${Math.ceil(recentSteps(steps))}.`;
}

/** now / start. It is NaN, which fails every comparison, for a metric that is absent or began at 0. */
export function kept(trend: Trend | undefined): number {
  return trend && trend.start > 0 ? trend.now / trend.start : NaN;
}

export function went({ start, now }: Trend): string {
  return moved(start, now);
}
