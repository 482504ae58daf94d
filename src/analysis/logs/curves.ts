// A logged run's metrics as curves to draw: few points however long the run, and gaps as gaps.
import type { LoggedRun } from "./run";

/** A null breaks the line. */
export type Curve = [steps: number[], values: (number | null)[]];

/** Points closer than this share of the steps so far are thinned, so the first 500 steps never are. */
const FINEST = 1 / 500;
/** How often a metric is logged is judged from this many of its first points. */
const SAMPLE = 200;
/** A pause this many times the usual one is a gap. */
const GAP = 1.5;

/** A stretch of steps, of which only the lowest and the highest value are drawn. */
interface Bucket {
  readonly from: number;
  to: number;
  low: number;
  lowAt: number;
  high: number;
  highAt: number;
}

class Thinner {
  private readonly buckets: Bucket[] = [];
  private readonly pauses: number[] = [];
  private last = NaN;

  add(step: number, value: number): void {
    const { buckets, pauses } = this;
    const bucket = buckets[buckets.length - 1] as Bucket | undefined;
    this.last = value;
    if (bucket && pauses.length < SAMPLE) pauses.push(step - bucket.to);
    if (!bucket || step - bucket.from >= (step - buckets[0].from) * FINEST) {
      buckets.push({ from: step, to: step, low: value, lowAt: step, high: value, highAt: step });
      return;
    }
    bucket.to = step;
    if (value < bucket.low) [bucket.low, bucket.lowAt] = [value, step];
    if (value > bucket.high) [bucket.high, bucket.highAt] = [value, step];
  }

  get curve(): Curve {
    const usual = this.pauses.toSorted((a, b) => a - b)[(this.pauses.length - 1) >> 1];
    const points = new Map<number, number | null>();
    this.buckets.forEach(({ from, to, low, lowAt, high, highAt }, index, buckets) => {
      const before = buckets[index - 1]?.to ?? from;
      if (from - before > GAP * usual) points.set(before + usual, null);
      points.set(Math.min(lowAt, highAt), lowAt < highAt ? low : high);
      points.set(Math.max(lowAt, highAt), lowAt < highAt ? high : low);
      if (index === buckets.length - 1) points.set(to, this.last);
    });
    return [[...points.keys()], [...points.values()]];
  }
}

export function curvesOf(run: LoggedRun): Record<string, Curve> {
  const thinners = run.keys.map(() => new Thinner());
  for (const { step, values } of run.rows()) {
    for (let place = 0; place < values.length; place++)
      if (Number.isFinite(values[place])) thinners[place].add(step, values[place]);
  }
  return Object.fromEntries(run.keys.map((key, place) => [key, thinners[place].curve]));
}
