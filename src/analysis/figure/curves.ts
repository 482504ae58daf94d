import { countUpTo } from "../../formats/history";
import { drawAxes, PLOT, type Point } from "./axes";
import type { Pen } from "./pen";
import type { Band } from "./series";
import { element, line, text } from "./svg";
import { ticks, ticksOver } from "./ticks";

/** More points than this would not show at any size in print. */
const MAX_POINTS = 1200;

/** One metric against steps: for each arm, a mean line in a band over seeds. */
export interface Curves {
  /** One for each of the figure's arms, in their order. A past shared with another arm ends at `from`, and is not drawn twice. */
  readonly curves: readonly (Band & { readonly from?: number })[];
  /** Somebody else's curve for each arm, drawn wide and pale. */
  readonly under?: readonly Band[];
  /** Where the runs begin, if not at step 0. */
  readonly firstStep?: number;
  /** By default, as far as any arm has come. */
  readonly lastStep?: number;
  readonly ceiling?: number;
  /** Values that the axis must cover, so that panels can share a scale. */
  readonly cover?: readonly number[];
  /** The steps at which a setting changed, with the letters that the notes explain. */
  readonly marks?: readonly { readonly step: number; readonly letter: string }[];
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

export function curvesSvg(panel: Curves, pen: Pen): string[] {
  const { curves, under = [], ceiling, cover = [], marks = [] } = panel;
  const lastStep =
    panel.lastStep ?? Math.max(0, ...[...curves, ...under].map(({ steps }) => steps.at(-1) ?? 0));
  const beneath = under.map(({ steps, mean }) => runsOf(steps, mean, lastStep));
  const drawn = curves.map((curve, arm) => {
    const first = Math.max(0, countUpTo(curve.steps, curve.from ?? 0) - 1);
    const [mean, low, high] = [curve.mean, curve.low, curve.high].map((values) =>
      runsOf(curve.steps.slice(first), values.slice(first), lastStep),
    );
    return { arm, mean, low, high, banded: curve.low.some((value, index) => value < curve.high[index]) };
  });
  const points = [...drawn.flatMap(({ low, high }) => [low, high]), ...beneath].flat(2);
  const { x, y, path, axes } = drawAxes(pen, {
    xTicks: ticks(panel.firstStep ?? 0, lastStep, 1),
    yTicks: ticksOver([...points.map(([, value]) => value), ...cover, ceiling]),
    xEnd: Math.max(1, lastStep),
    across: "Training step",
  });
  const guide = (from: Point, to: Point): string => line(from, to, pen.colours.muted, 0.7, "1 2");
  const letterLook = { y: PLOT.top - 6, "text-anchor": "middle", "font-size": 10, "font-style": "italic" };
  const guides = marks.flatMap(({ step, letter }) => [
    guide([x(step), PLOT.top - 3], [x(step), PLOT.bottom]),
    text(letter, { x: x(step), ...letterLook }),
  ]);
  if (ceiling !== undefined) {
    const height = y(ceiling);
    guides.push(
      guide([PLOT.left, height], [PLOT.right, height]),
      pen.small("ceiling", PLOT.right, height - 3, "end"),
    );
  }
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
  const pale = beneath.flatMap((runs, arm) =>
    runs.length > 0 ? element("path", { d: runs.map(path).join(""), ...pen.underStroke(arm) }) : [],
  );
  return [...axes, ...pale, ...bands, ...guides, ...lines];
}
