import type { Arm } from "../../schema/experiment";
import { countUpTo } from "../../schema/history";
import { describeMetric } from "../../schema/metrics";
import type { Series } from "../lab/types";
import { ARM_STYLES, armDash } from "../theme/arms";
import { element, fitted, rounded, text } from "./svg";

export const PANEL = { width: 300, height: 232 };
export const INK = "#191b20";
export const MUTED = "#55585f";
const PLOT = { left: 46, right: 286, top: 36, bottom: 194 };
const LINE_WIDTH = 1.5;
/** More points than this would not show at any size in print. */
const MAX_POINTS = 1200;

export interface Panel {
  readonly key: string;
  readonly curves: readonly { readonly arm: Arm; readonly series: Series }[];
  readonly ceiling?: number;
  readonly lastStep: number;
  /** The steps at which a setting changed, with the letters that the legend explains. */
  readonly marks: readonly { readonly step: number; readonly letter: string }[];
}

type Point = readonly [x: number, y: number];

/** Round values, 1, 2 or 5 times a power of ten apart, from at or below `low` to at or above `high`. */
export function ticks(low: number, high: number, finest = 0): number[] {
  const rough = Math.max((high - low || Math.abs(high) || 1) / 5, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / gap + 1e-9);
  const count = Math.max(1, Math.ceil(high / gap - 1e-9) - first);
  return Array.from({ length: count + 1 }, (_, index) => Number(((first + index) * gap).toPrecision(12)));
}

function tickLabel(value: number): string {
  const size = Math.abs(value);
  return (size !== 0 && (size < 1e-3 || size >= 1e6) ? value.toExponential() : String(value)).replace(
    "-",
    "−",
  );
}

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

export function armStroke({ colour }: Arm): Record<string, string | number | undefined> {
  const dash = armDash(colour, LINE_WIDTH).join(" ") || undefined;
  return {
    fill: "none",
    stroke: ARM_STYLES[colour].light,
    "stroke-width": LINE_WIDTH,
    "stroke-dasharray": dash,
  };
}

export function armMark({ colour }: Arm, x: number, y: number): string {
  const { mark, light } = ARM_STYLES[colour];
  const transform = `translate(${rounded(x)} ${rounded(y)}) scale(3.4)`;
  return element("path", { d: mark, transform, fill: light, stroke: "#fff", "stroke-width": 0.2 });
}

/** One metric against steps, in a box of `PANEL`'s size. */
export function panelSvg({ key, curves, ceiling, lastStep, marks }: Panel): string {
  const drawn = curves.map(({ arm, series }) => {
    // A shared past is drawn once, as the parent's.
    const first = Math.max(0, countUpTo(series.steps, arm.fork?.step ?? 0) - 1);
    const [mean, low, high] = [series.mean, series.low, series.high].map((values) =>
      runsOf(series.steps.slice(first), values.slice(first), lastStep),
    );
    return { arm, mean, low, high, banded: series.bySeed.length > 1 };
  });
  const values = drawn.flatMap(({ low, high }) => [...low, ...high].flat().map(([, value]) => value));
  const top = values.reduce((a, b) => Math.max(a, b), ceiling ?? 0);
  const yTicks = ticks(
    values.reduce((a, b) => Math.min(a, b), 0),
    top,
  );
  const [bottomValue, topValue] = [yTicks[0], yTicks[yTicks.length - 1]];
  const x = (step: number) => PLOT.left + ((PLOT.right - PLOT.left) * step) / Math.max(1, lastStep);
  const y = (value: number) =>
    PLOT.bottom - ((PLOT.bottom - PLOT.top) * (value - bottomValue)) / (topValue - bottomValue);
  const path = (points: readonly Point[]) =>
    `M${points.map(([step, value]) => `${rounded(x(step))} ${rounded(y(value))}`).join(" ")}`;
  const across = (value: number) => ({ x1: PLOT.left, x2: PLOT.right, y1: y(value), y2: y(value) });
  const { label, unit } = describeMetric(key);
  const small = { "font-size": 10, fill: MUTED };

  const axes = [
    text(fitted(unit ? `${label} (${unit})` : label, 12, PANEL.width - PLOT.left), {
      x: PLOT.left,
      y: 14,
      "font-size": 12,
      "font-weight": "bold",
    }),
    ...yTicks.flatMap((value) => [
      element("line", { ...across(value), stroke: "#e4e4e4", "stroke-width": 0.6 }),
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
          stroke: INK,
          "stroke-width": 0.8,
        }),
        text(String(step), { x: x(step), y: PLOT.bottom + 14, "text-anchor": "middle", ...small }),
      ]),
    element("path", {
      d: `M${PLOT.left} ${PLOT.top}V${PLOT.bottom}H${PLOT.right}`,
      fill: "none",
      stroke: INK,
      "stroke-width": 0.8,
    }),
    text("Training step", {
      x: (PLOT.left + PLOT.right) / 2,
      y: PLOT.bottom + 29,
      "text-anchor": "middle",
      ...small,
    }),
  ];
  const guide = { stroke: MUTED, "stroke-width": 0.7, "stroke-dasharray": "1 2" };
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
            fill: ARM_STYLES[arm.colour].light,
            "fill-opacity": 0.16,
          }),
        )
      : [],
  );
  const lines = drawn.flatMap(({ arm, mean }) => {
    const end = mean.at(-1)?.at(-1);
    if (!end) return [];
    return [
      element("path", { d: mean.map(path).join(""), ...armStroke(arm), "stroke-linejoin": "round" }),
      armMark(arm, x(end[0]), y(end[1])),
    ];
  });
  return [...axes, ...bands, ...guides, ...lines].join("");
}
