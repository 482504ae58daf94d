import { useEffect, useRef, type ReactElement } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import type { Size } from "../../kit";
import { armDash } from "../../kit/theme/arms";
import { token, useTheme } from "../../kit/theme/theme";
import { formatShare } from "../../kit/format";
import type { Line } from "./lines";
import styles from "./charts.module.css";

export interface Stroke {
  /** An arm's, or the ink in which a log is drawn. */
  readonly colour: number | "log";
  /** A `high` comes straight after its `low`, and the band between them is filled. */
  readonly role: "main" | "faint" | "low" | "high" | "paper";
}

export const LOG_STROKE: Stroke = { colour: "log", role: "main" };

type Range = readonly [number, number];

/** The margins around the plotting area, in rem, but for the left. */
export function insets(timeAxis: boolean): Record<"top" | "right" | "bottom", number> {
  return { top: 0.65, right: 0.75, bottom: timeAxis ? 1.25 : 0.45 };
}

/** The left margin. It is wider where ticks need more than five characters, as 0.0075 and −0.025 do. */
export function axisWidth([low, high]: Range): number {
  return Math.max(-low, high) < (low < 0 ? 0.3 : 0.06) ? 3.4 : 2.4;
}

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

function tick(value: number): string {
  return value !== 0 && Math.abs(value) < 0.001 ? value.toExponential(1) : compact.format(value);
}

const PERCENT: uPlot.Axis = { splits: [0, 0.5, 1], values: (_, splits) => splits.map(formatShare) };

/** The points between two gaps, which no line would show. Undefined is a step that only other curves have. */
function lonePoints({ data }: uPlot, series: number): number[] {
  const own = [...data[series].keys()].filter((index) => data[series][index] !== undefined);
  const drawn = (place: number): boolean => typeof data[series][own[place]] === "number";
  return own.filter((_, place) => drawn(place) && !drawn(place - 1) && !drawn(place + 1));
}

function optionsFor(
  strokes: readonly Stroke[],
  size: Size,
  timeAxis: boolean,
  left: number,
  share?: boolean,
): uPlot.Options {
  const { width, height, rem } = size;
  const { top, right, bottom } = insets(timeAxis);
  const colourOf = ({ colour }: Stroke): string => token(colour === "log" ? "--ink" : `--arm-${colour}`);
  const axis: uPlot.Axis = {
    font: `${0.75 * rem}px ${token("--font")}`,
    stroke: token("--muted"),
    gap: 0.3 * rem,
    ticks: { show: false },
    values: (_, splits) => splits.map(tick),
  };
  const series = strokes.map((stroke): uPlot.Series => {
    const points = { show: false, filter: lonePoints, size: rem / 4, fill: colourOf(stroke) };
    if (stroke.colour === "log") return { stroke: colourOf(stroke), width: rem / 12, points, pxAlign: 0 };
    if (stroke.role === "paper")
      return { stroke: `${colourOf(stroke)}40`, width: rem / 2.5, points: { show: false }, pxAlign: 0 };
    const thickness = { main: Math.max(rem / 7, height / 180), faint: rem / 16, low: 0, high: 0 }[
      stroke.role
    ];
    return {
      stroke: stroke.role === "main" ? colourOf(stroke) : `${colourOf(stroke)}80`,
      width: thickness,
      dash: stroke.role === "main" ? armDash(stroke.colour, thickness * devicePixelRatio) : [],
      points: stroke.role === "main" ? points : { show: false },
      pxAlign: 0,
    };
  });
  return {
    width,
    height,
    padding: [top * rem, right * rem, timeAxis ? 0 : bottom * rem, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false, auto: false }, y: { auto: false } },
    axes: [
      {
        ...axis,
        show: timeAxis,
        size: bottom * rem,
        space: Math.max(3 * rem, width / 12),
        grid: { show: false },
      },
      {
        ...axis,
        ...(share && PERCENT),
        size: left * rem,
        space: Math.max(1.6 * rem, height / 8),
        grid: { stroke: token("--line"), width: 1 },
      },
    ],
    series: [{}, ...series],
    bands: strokes.flatMap((stroke, index): uPlot.Band[] =>
      stroke.role === "high" ? [{ series: [index + 1, index], fill: `${colourOf(stroke)}30` }] : [],
    ),
  };
}

interface PlotProps {
  /** The plot is rebuilt when this array changes, so keep it stable. */
  strokes: readonly Stroke[];
  /** One for each stroke. */
  lines: readonly Line[];
  /** The first and the last step of the time axis. */
  origin?: number;
  horizon: number;
  range: Range;
  size: Size;
  timeAxis: boolean;
  share?: boolean;
}

/** Axes, curves and bands on a canvas. */
export function Plot({
  strokes,
  lines,
  origin = 0,
  horizon,
  range,
  size,
  timeAxis,
  share,
}: PlotProps): ReactElement {
  const host = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const theme = useTheme();
  const left = axisWidth(range);
  useEffect(() => {
    const made = new uPlot(
      optionsFor(strokes, size, timeAxis, left, share),
      undefined,
      host.current ?? undefined,
    );
    plot.current = made;
    return () => made.destroy();
  }, [strokes, size, timeAxis, left, share, theme]);
  useEffect(() => {
    plot.current?.batch((chart: uPlot) => {
      chart.setData(uPlot.join([...lines]), false);
      chart.setScale("x", { min: origin, max: horizon });
      chart.setScale("y", { min: range[0], max: range[1] });
    });
  }, [strokes, size, timeAxis, left, share, theme, lines, origin, horizon, range]);
  return <div ref={host} className={styles.plot} aria-hidden />;
}
