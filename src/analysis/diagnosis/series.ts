// One metric of a run in a few thousand points at most, and the levels that the rules read from it.
import { mean, median } from "simple-statistics";

/** Between its ends, a longer run is averaged into at most about this many points. */
const POINTS = 2000;
/** So many points at each end are kept as they are, since a failure is often in the last few. */
const ENDS = 100;

interface Stretch {
  readonly first: number;
  count: number;
}

export class Series {
  readonly steps: number[] = [];
  readonly values: number[] = [];
  /** The largest size among the values that each point is the mean of. */
  readonly peaks: number[] = [];
  /** The steps at which "nan" or "inf" was logged, and those of them that no finite value has followed. */
  broken?: Stretch;
  brokenToEnd?: Stretch;
  /** How many values each point is the mean of, and how many there are in all. */
  private readonly counts: number[] = [];
  private total = 0;

  constructor(readonly key: string) {}

  /** Steps must rise. NaN is a gap, and Infinity a value that was logged as not finite. */
  add(step: number, value: number): void {
    if (value === Infinity) {
      (this.broken ??= { first: step, count: 0 }).count++;
      (this.brokenToEnd ??= { first: step, count: 0 }).count++;
    }
    if (!Number.isFinite(value)) return;
    this.brokenToEnd = undefined;
    this.steps.push(step);
    this.values.push(value);
    this.peaks.push(Math.abs(value));
    this.counts.push(1);
    if (++this.total % POINTS === 0 && this.total > POINTS) this.thin();
  }

  private thin(): void {
    const { steps, values, peaks, counts } = this;
    const most = 2 ** Math.ceil(Math.log2(this.total / POINTS));
    const end = steps.length - ENDS;
    let at = ENDS;
    for (let next = ENDS + 1; next < end; next++) {
      if (counts[at] + counts[next] > most) {
        if (++at === next) continue;
        steps[at] = steps[next];
        values[at] = peaks[at] = counts[at] = 0;
      }
      counts[at] += counts[next];
      values[at] += (values[next] - values[at]) * (counts[next] / counts[at]);
      peaks[at] = Math.max(peaks[at], peaks[next]);
    }
    for (const list of [steps, values, peaks, counts]) list.splice(at + 1, end - at - 1);
  }
}

export type Points = Pick<Series, "key" | "steps" | "values">;

/** A run's metrics, by key. */
export type Measured = Readonly<Record<string, Series | undefined>>;

/** How many points are a tenth of a series: at least 3, where it has a dozen. */
export function tenthOf({ length }: readonly number[]): number {
  return Math.max(Math.round(length / 10), Math.min(3, Math.ceil(length / 4)));
}

/** The mean of each `width` points in a row. */
export function rollingMeans(values: readonly number[], width: number): number[] {
  const means: number[] = [];
  for (let at = 0, sum = 0; at < values.length; at++) {
    sum += values[at] - (at < width ? 0 : values[at - width]);
    if (at + 1 >= width) means.push(sum / width);
  }
  return means;
}

/** Each point as the median of itself and its neighbours, so that no single step counts. */
export function despiked(values: readonly number[]): number[] {
  return values.map((_, index) => {
    const from = Math.max(0, Math.min(index - 1, values.length - 3));
    const [a, b = a, c = b] = [values[from], values[from + 1], values[from + 2]];
    return Math.max(Math.min(a, b), Math.min(Math.max(a, b), c));
  });
}

/** The index from which a series stands exactly still to its end, if that is for ten points and a tenth of it. */
export function stillFrom(values: readonly number[]): number | undefined {
  const since = values.findLastIndex((value) => value !== values.at(-1)) + 1;
  return values.length - since >= Math.max(10, tenthOf(values)) ? since : undefined;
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
  const count = values.length - 1;
  const left = count < 15 ? 1 : 2;
  if (count <= left) return Infinity;
  let [rest, largest, second] = [0, 0, 0];
  for (let at = 0; at < count; at++) {
    const square = (values[at + 1] - values[at]) ** 2;
    rest += Math.min(square, second);
    second = Math.max(second, Math.min(square, largest));
    largest = Math.max(largest, square);
  }
  const kept = (left === 1 ? rest + second : rest) / (count - left);
  return Math.sqrt(((1 + (5 * left) / count) * kept) / 2);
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
export function onsetOf({ steps, values }: Points, level: number, sign: 1 | -1, from = 0): number {
  let [sum, start, most, onset] = [0, from, -Infinity, from];
  for (let index = from; index < values.length; index++) {
    if (sum <= 0) [sum, start] = [0, index];
    sum += sign * (values[index] - level);
    if (sum > most) [most, onset] = [sum, start];
  }
  return steps[onset];
}

/** The first step of the stretch that lies furthest past `level` in sum, of those that last to the end. */
export function lastOnsetOf({ steps, values }: Points, level: number, sign: 1 | -1, from = 0): number {
  let [sum, most, onset] = [0, -Infinity, from];
  for (let index = values.length - 1; index >= from; index--) {
    sum += sign * (values[index] - level);
    if (sum > most) [most, onset] = [sum, index];
  }
  return steps[onset];
}
