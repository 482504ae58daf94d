import { PANEL, type Pen } from "./pen";
import { element, line, rounded } from "./svg";
import { tickLabel } from "./ticks";

export const PLOT = { left: PANEL.left, right: 286, top: 36, bottom: 194 };

export type Point = readonly [x: number, y: number];
export type Scale = (value: number) => number;

/** Lays the values from the first tick to `end` between two places. */
export function scale(ticks: readonly number[], from: number, to: number, end = ticks.at(-1)!): Scale {
  return (value) => from + ((to - from) * (value - ticks[0])) / (end - ticks[0]);
}

/** The numbers under a horizontal axis at height `y`, and its title under their middle. */
export function acrossLabels(
  pen: Pen,
  x: Scale,
  ticks: readonly number[],
  y: number,
  title: string,
): string[] {
  return [
    ...ticks.map((value) => pen.small(tickLabel(value), x(value), y + 14, "middle")),
    pen.small(title, (PLOT.left + PLOT.right) / 2, y + 29, "middle"),
  ];
}

interface Scales {
  readonly xTicks: readonly number[];
  readonly yTicks: readonly number[];
  /** Where the horizontal axis ends, if not at its last tick. */
  readonly xEnd?: number;
  /** Names the horizontal axis. */
  readonly across: string;
}

interface Axes {
  readonly x: Scale;
  readonly y: Scale;
  path(points: readonly Point[]): string;
  /** The grid, ticks and labels, as elements. */
  readonly axes: readonly string[];
}

export function drawAxes(pen: Pen, { xTicks, yTicks, xEnd = xTicks.at(-1)!, across }: Scales): Axes {
  const { left, right, top, bottom } = PLOT;
  const [x, y] = [scale(xTicks, left, right, xEnd), scale(yTicks, bottom, top)];
  const path = (points: readonly Point[]): string =>
    `M${points.map(([along, value]) => `${rounded(x(along))} ${rounded(y(value))}`).join(" ")}`;
  const { ink, grid } = pen.colours;
  const shown = xTicks.filter((value) => value <= xEnd);
  const axes = [
    ...yTicks.map((value) => line([left, y(value)], [right, y(value)], grid, 0.6)),
    ...yTicks.map((value) => pen.small(tickLabel(value), left - 5, y(value) + 3.5, "end")),
    ...shown.map((value) => line([x(value), bottom], [x(value), bottom + 3], ink, 0.8)),
    element("path", {
      d: `M${left} ${top}V${bottom}H${right}`,
      fill: "none",
      stroke: ink,
      "stroke-width": 0.8,
    }),
    ...acrossLabels(pen, x, shown, bottom, across),
  ];
  return { x, y, path, axes };
}
