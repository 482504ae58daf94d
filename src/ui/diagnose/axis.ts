// A log's metrics come at any scale, and a chart has room for five characters beside its axis.
import { rangeOf, type Line } from "../lab/charts/lines";

export interface Axis {
  readonly lines: Line[];
  readonly range: [number, number];
  /** What the axis must be multiplied by, as a power of ten. */
  readonly power: number;
}

/** Lines that stay under 0.1 are drawn in a smaller unit, so that no label reads 0.0075. */
export function axisOf(lines: readonly Line[], top = 0): Axis {
  const [low, high] = rangeOf(lines, top);
  const size = Math.max(-low, high);
  const power = size < 0.1 || size >= 1e15 ? Math.floor(Math.log10(size)) : 0;
  const scale = (value: number): number => value / 10 ** power;
  return {
    lines: lines.map(([steps, values]) => [steps, values.map((value) => value && scale(value))]),
    range: [scale(low), scale(high)],
    power,
  };
}
