import { PANEL, type Pen } from "./pen";
import { element, rounded, text } from "./svg";
import { tickLabel } from "./ticks";

export const PLOT = { left: PANEL.left, right: 286, top: 36, bottom: 194 };

export type Point = readonly [x: number, y: number];

interface Scales {
  readonly xTicks: readonly number[];
  readonly yTicks: readonly number[];
  /** Where the horizontal axis ends, if not at its last tick. */
  readonly xEnd?: number;
  /** Names the horizontal axis. */
  readonly across: string;
}

interface Axes {
  x(value: number): number;
  y(value: number): number;
  path(points: readonly Point[]): string;
  /** The grid, ticks and labels, as elements. */
  readonly axes: readonly string[];
}

export function drawAxes(pen: Pen, { xTicks, yTicks, xEnd = xTicks.at(-1)!, across }: Scales): Axes {
  const [bottomValue, topValue] = [yTicks[0], yTicks[yTicks.length - 1]];
  const x = (value: number): number =>
    PLOT.left + ((PLOT.right - PLOT.left) * (value - xTicks[0])) / (xEnd - xTicks[0]);
  const y = (value: number): number =>
    PLOT.bottom - ((PLOT.bottom - PLOT.top) * (value - bottomValue)) / (topValue - bottomValue);
  const path = (points: readonly Point[]): string =>
    `M${points.map(([along, value]) => `${rounded(x(along))} ${rounded(y(value))}`).join(" ")}`;
  const { ink, muted, grid } = pen.colours;
  const small = { "font-size": 11, fill: muted };
  const inked = { stroke: ink, "stroke-width": 0.8 };
  const axes = [
    ...yTicks.flatMap((value) => [
      element("line", {
        x1: PLOT.left,
        x2: PLOT.right,
        y1: y(value),
        y2: y(value),
        stroke: grid,
        "stroke-width": 0.6,
      }),
      text(tickLabel(value), { x: PLOT.left - 5, y: y(value) + 3.5, "text-anchor": "end", ...small }),
    ]),
    ...xTicks
      .filter((value) => value <= xEnd)
      .flatMap((value) => [
        element("line", { x1: x(value), x2: x(value), y1: PLOT.bottom, y2: PLOT.bottom + 3, ...inked }),
        text(String(value), { x: x(value), y: PLOT.bottom + 14, "text-anchor": "middle", ...small }),
      ]),
    element("path", { d: `M${PLOT.left} ${PLOT.top}V${PLOT.bottom}H${PLOT.right}`, fill: "none", ...inked }),
    text(across, { x: (PLOT.left + PLOT.right) / 2, y: PLOT.bottom + 29, "text-anchor": "middle", ...small }),
  ];
  return { x, y, path, axes };
}
