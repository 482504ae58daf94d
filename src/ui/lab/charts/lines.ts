/** From a metric's measurements to the points that a chart draws. NaN is a value that could not be computed. */
import { countUpTo } from "../../../formats/history";
import type { LabState } from "../../state/types";

export type Line = [steps: number[], values: (number | null)[]];

/** The index of the last step at or before `step`, or −1. */
export function indexAt(steps: readonly number[], step: number): number {
  return countUpTo(steps, step) - 1;
}

/** A line's value as last drawn at or before `step`. Undefined before its start and in a gap. */
export function valueOn([steps, values]: Line, step: number): number | undefined {
  return values[indexAt(steps, step)] ?? undefined;
}

/**
 * The points from step `from` on, keeping only the lowest and the highest of each `stride` steps, so that a
 * long run is quick to draw and loses no spike. The first and the last point always stay.
 */
export function thin(
  steps: readonly number[],
  values: readonly number[],
  from: number,
  stride: number,
): Line {
  const first = Math.max(0, indexAt(steps, from));
  const kept = new Set<number>(steps.length > 0 ? [first] : []);
  for (let start = first, end = first; start < steps.length; start = end) {
    const limit = (Math.floor(steps[start] / stride) + 1) * stride;
    let [lowest, highest] = [start, start];
    for (; end < steps.length && steps[end] < limit; end++) {
      if (values[end] < values[lowest] || Number.isNaN(values[lowest])) lowest = end;
      if (values[end] > values[highest] || Number.isNaN(values[highest])) highest = end;
    }
    kept.add(Math.min(lowest, highest)).add(Math.max(lowest, highest));
    if (end === steps.length) kept.add(end - 1);
  }
  return [
    [...kept].map((i) => steps[i]),
    [...kept].map((i) => (Number.isFinite(values[i]) ? values[i] : null)),
  ];
}

/** An exponential average over about `span` steps, corrected so that it does not start from zero. */
export function smooth(steps: readonly number[], values: readonly number[], span: number): number[] {
  let [sum, weight, previous] = [0, 0, 0];
  return values.map((value, index) => {
    if (!Number.isFinite(value)) return NaN;
    const decay = Math.exp((previous - steps[index]) / span);
    previous = steps[index];
    sum = sum * decay + value;
    weight = weight * decay + 1;
    return sum / weight;
  });
}

/** The least round number that is at least `value`, which must be positive. */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 1.5, 2, 3, 4, 6, 8].find((factor) => factor * power >= value) ?? 10);
}

/** Where the time axis ends. It grows in jumps, so that the curves hold still while they are watched. */
export function horizonOf(head: number): number {
  return roundUp(Math.max(head, 60));
}

/** The same for the lab's run, under which something may lie up to `laid`. A recording will not grow. */
export function horizonOfRun({ head, recorded }: Pick<LabState, "head" | "recorded">, laid = 0): number {
  return recorded && head > laid ? head : horizonOf(Math.max(head, laid));
}

/** A round range that holds zero, `top` and every point. */
export function rangeOf(lines: readonly Line[], top = 0): [number, number] {
  let [low, high] = [0, top];
  for (const value of lines.flatMap(([, values]) => values)) {
    low = Math.min(low, value ?? 0);
    high = Math.max(high, value ?? 0);
  }
  if (high > top) high = roundUp(high);
  // An estimate that dips a hair below zero should not move the axis.
  if (low < -0.03 * high) return [-roundUp(-low), high];
  return [0, high || 1];
}

export function withoutGaps([steps, values]: Line): Line {
  return [steps.filter((_, index) => values[index] !== null), values.filter((value) => value !== null)];
}
