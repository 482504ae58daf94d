import { countUpTo } from "../../schema/formats/history";
import { PANEL, type Pen } from "./pen";
import type { Band } from "./series";
import { element, rounded, text } from "./svg";
import { tickLabel, ticks } from "./ticks";

const PLOT = { left: PANEL.left, right: 286, top: 36, bottom: 194 };
/** More points than this would not show at any size in print. */
const MAX_POINTS = 1200;

/** One metric against steps: for each arm, a mean line in a band over seeds. */
export interface Curves {
  /** One for each of the figure's arms, in their order. A past shared with another arm ends at `from`, and is not drawn twice. */
  readonly curves: readonly (Band & { readonly from?: number })[];
  /** By default, as far as any arm has come. */
  readonly lastStep?: number;
  readonly ceiling?: number;
  /** Values that the axis must cover, so that panels can share a scale. */
  readonly cover?: readonly number[];
  /** The steps at which a setting changed, with the letters that the notes explain. */
  readonly marks?: readonly { readonly step: number; readonly letter: string }[];
}

type Point = readonly [x: number, y: number];

/** The lowest and the highest point of each stretch, so that no spike is lost and nothing is smoothed. */
function thinned(points: readonly Point[]): readonly Point[] {
  if (points.length <= MAX_POINTS) return points;
  const size = Math.ceil((2 * points.length) / MAX_POINTS);
  const kept = [points[0]];
  for (let from = 0; from < points.length; from += size) {
    const stretch = points.slice(from, from + size).sort((a, b) => a[1] - b[1]);
    kept.push(...[stretch[0], stretch[stretch.length - 1]].sort((a, b) => a[0] - b[0]));
  }
  return [...kept, points[points.length - 1]];
}

/** The unbroken runs of a column up to `lastStep`. A value that could not be computed leaves a gap. */
function runsOf(steps: readonly number[], values: readonly number[], lastStep: number): (readonly Point[])[] {
  const runs: Point[][] = [[]];
  for (let index = 0; index < steps.length && steps[index] <= lastStep; index++) {
    if (Number.isFinite(values[index])) runs[runs.length - 1].push([steps[index], values[index]]);
    else runs.push([]);
  }
  return runs.filter(({ length }) => length > 0).map(thinned);
}

export function curvesSvg(panel: Curves, pen: Pen): string {
  const { curves, ceiling, cover = [], marks = [] } = panel;
  const lastStep = panel.lastStep ?? Math.max(0, ...curves.map(({ steps }) => steps.at(-1) ?? 0));
  const drawn = curves.map((curve, arm) => {
    const first = Math.max(0, countUpTo(curve.steps, curve.from ?? 0) - 1);
    const [mean, low, high] = [curve.mean, curve.low, curve.high].map((values) =>
      runsOf(curve.steps.slice(first), values.slice(first), lastStep),
    );
    return { arm, mean, low, high, banded: curve.low.some((value, index) => value < curve.high[index]) };
  });
  const values = drawn
    .flatMap(({ low, high }) => [...low, ...high].flat().map(([, value]) => value))
    .concat(cover.filter(Number.isFinite));
  const yTicks = ticks(
    values.reduce((a, b) => Math.min(a, b), 0),
    values.reduce((a, b) => Math.max(a, b), ceiling ?? 0),
  );
  const [bottomValue, topValue] = [yTicks[0], yTicks[yTicks.length - 1]];
  const x = (step: number) => PLOT.left + ((PLOT.right - PLOT.left) * step) / Math.max(1, lastStep);
  const y = (value: number) =>
    PLOT.bottom - ((PLOT.bottom - PLOT.top) * (value - bottomValue)) / (topValue - bottomValue);
  const path = (points: readonly Point[]) =>
    `M${points.map(([step, value]) => `${rounded(x(step))} ${rounded(y(value))}`).join(" ")}`;
  const across = (value: number) => ({ x1: PLOT.left, x2: PLOT.right, y1: y(value), y2: y(value) });
  const { ink, muted, grid } = pen.colours;
  const small = { "font-size": 11, fill: muted };

  const axes = [
    ...yTicks.flatMap((value) => [
      element("line", { ...across(value), stroke: grid, "stroke-width": 0.6 }),
      text(tickLabel(value), { x: PLOT.left - 5, y: y(value) + 3.5, "text-anchor": "end", ...small }),
    ]),
    ...ticks(0, lastStep, 1)
      .filter((step) => step <= Math.max(1, lastStep))
      .flatMap((step) => [
        element("line", {
          x1: x(step),
          x2: x(step),
          y1: PLOT.bottom,
          y2: PLOT.bottom + 3,
          stroke: ink,
          "stroke-width": 0.8,
        }),
        text(String(step), { x: x(step), y: PLOT.bottom + 14, "text-anchor": "middle", ...small }),
      ]),
    element("path", {
      d: `M${PLOT.left} ${PLOT.top}V${PLOT.bottom}H${PLOT.right}`,
      fill: "none",
      stroke: ink,
      "stroke-width": 0.8,
    }),
    text("Training step", {
      x: (PLOT.left + PLOT.right) / 2,
      y: PLOT.bottom + 29,
      "text-anchor": "middle",
      ...small,
    }),
  ];
  const guide = { stroke: muted, "stroke-width": 0.7, "stroke-dasharray": "1 2" };
  const guides = [
    ...(ceiling === undefined
      ? []
      : [
          element("line", { ...across(ceiling), ...guide }),
          text("ceiling", { x: PLOT.right, y: y(ceiling) - 3, "text-anchor": "end", ...small }),
        ]),
    ...marks.flatMap(({ step, letter }) => [
      element("line", { x1: x(step), x2: x(step), y1: PLOT.top - 3, y2: PLOT.bottom, ...guide }),
      text(letter, {
        x: x(step),
        y: PLOT.top - 6,
        "text-anchor": "middle",
        "font-size": 10,
        "font-style": "italic",
      }),
    ]),
  ];
  const bands = drawn.flatMap(({ arm, low, high, banded }) =>
    banded
      ? high.map((run, index) =>
          element("path", {
            d: `${path([...run, ...low[index].toReversed()])}Z`,
            fill: pen.colour(arm),
            "fill-opacity": 0.16,
          }),
        )
      : [],
  );
  const lines = drawn.flatMap(({ arm, mean }) => {
    const end = mean.at(-1)?.at(-1);
    if (!end) return [];
    return [
      element("path", { d: mean.map(path).join(""), ...pen.stroke(arm), "stroke-linejoin": "round" }),
      pen.mark(arm, x(end[0]), y(end[1])),
    ];
  });
  return [...axes, ...bands, ...guides, ...lines].join("");
}
