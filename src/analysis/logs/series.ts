// One metric of a run in a few thousand points at most, and the levels that the rules read from it.
import { mean, median } from "simple-statistics";
import type { LoggedRun, Row } from "./run";

export interface Series {
  readonly key: string;
  readonly steps: number[];
  readonly values: number[];
  /** The largest size among the values that each point is the mean of. */
  readonly peaks: number[];
  /** The steps at which "nan" or "inf" was logged. */
  broken?: { readonly first: number; count: number };
}

/** Between its ends, a longer run is averaged into this many points. */
const POINTS = 2000;
/** So many steps at each end are kept as they are, since a failure is often in the last few. */
const ENDS = 100;

/** By key, for those of `keys` that the run has. `onRow` sees every row, to spare its caller a second pass. */
export function seriesOf(
  run: LoggedRun,
  keys: readonly string[],
  onRow?: (row: Row) => void,
): Record<string, Series | undefined> {
  const first = run.parts[0].first;
  const last = Math.max(...run.parts.map((part) => part.last));
  const width = (last - first) / POINTS;
  const read = [...new Set(keys)]
    .filter((key) => run.keys.includes(key))
    .map((key) => {
      const series: Series = { key, steps: [], values: [], peaks: [] };
      return { series, place: run.keys.indexOf(key), until: -1, count: 0 };
    });
  for (const row of run.rows()) {
    const { step } = row;
    onRow?.(row);
    for (const state of read) {
      const { series } = state;
      const value = row.values[state.place];
      if (value === Infinity) (series.broken ??= { first: step, count: 0 }).count++;
      if (!Number.isFinite(value)) continue;
      if (step < state.until) {
        const at = series.values.length - 1;
        series.values[at] += (value - series.values[at]) / ++state.count;
        series.peaks[at] = Math.max(series.peaks[at], Math.abs(value));
        continue;
      }
      series.steps.push(step);
      series.values.push(value);
      series.peaks.push(Math.abs(value));
      state.count = 1;
      state.until = step < first + ENDS ? step : Math.min(step + width, last - ENDS);
    }
  }
  return Object.fromEntries(read.map(({ series }) => [series.key, series]));
}

/** How many points are a tenth of a series: at least 3, where it has a dozen. */
export function tenthOf({ length }: readonly number[]): number {
  return Math.max(Math.round(length / 10), Math.min(3, Math.ceil(length / 4)));
}

/** The mean of each `width` points in a row. */
export function rollingMeans(values: readonly number[], width: number): number[] {
  const sums = [0];
  for (const value of values) sums.push(sums[sums.length - 1] + value);
  return sums.slice(width).map((sum, index) => (sum - sums[index]) / width);
}

/** Each point as the median of itself and its neighbours, so that no single step counts. */
export function despiked(values: readonly number[]): number[] {
  return values.map((_, index) => {
    const from = Math.max(0, Math.min(index - 1, values.length - 3));
    return median(values.slice(from, from + 3));
  });
}

/** The level at which a series opens. */
export function startOf(values: readonly number[]): number {
  return mean(values.slice(0, Math.max(3, Math.round(values.length / 50))));
}

/** The level at which a series ends. */
export function endOf(values: readonly number[]): number {
  return median(values.slice(values.length < 100 ? -3 : -5));
}

/**
 * The standard deviation of a point about the level around it, from the differences of neighbours:
 *   σ² = Σ (y[i] − y[i−1])² / 2n
 * The largest difference is left out, since it may be the very jump that is being judged. Of 15 or more, the two
 * largest are, which are the edges of a dip. The last factor gives back what that takes from Gaussian noise.
 */
export function jitterOf(values: readonly number[]): number {
  const squares = values.slice(1).map((value, index) => (value - values[index]) ** 2);
  const left = squares.length < 15 ? 1 : 2;
  if (squares.length <= left) return Infinity;
  const kept = squares.sort((a, b) => a - b).slice(0, -left);
  return Math.sqrt(((1 + (5 * left) / squares.length) * mean(kept)) / 2);
}

const BLOCK = 5;

/**
 * The noise by which a mean of n points is off by σ / √n. Neighbouring steps share their luck, so in a series that
 * is long enough the means of five are compared too. A trend shows in those as well, hence the cap.
 */
export function noiseOf(values: readonly number[]): number {
  const jitter = jitterOf(values);
  if (values.length < 10 * BLOCK) return jitter;
  const blocks = rollingMeans(values, BLOCK).filter((_, index) => index % BLOCK === 0);
  return Math.max(jitter, Math.min(2 * jitter, Math.sqrt(BLOCK) * jitterOf(blocks)));
}

/** The first step of the stretch in which a series lies furthest above `level` (`sign` 1) or below it (−1), in sum. */
export function onsetOf({ steps, values }: Series, level: number, sign: 1 | -1, from = 0): number {
  let [sum, start, most, onset] = [0, from, -Infinity, from];
  for (let index = from; index < values.length; index++) {
    if (sum <= 0) [sum, start] = [0, index];
    sum += sign * (values[index] - level);
    if (sum > most) [most, onset] = [sum, start];
  }
  return steps[onset];
}

/** The first step of the stretch that lies furthest past `level` in sum, of those that last to the end. */
export function lastOnsetOf({ steps, values }: Series, level: number, sign: 1 | -1, from = 0): number {
  let [sum, most, onset] = [0, -Infinity, from];
  for (let index = values.length - 1; index >= from; index--) {
    sum += sign * (values[index] - level);
    if (sum > most) [most, onset] = [sum, index];
  }
  return steps[onset];
}
