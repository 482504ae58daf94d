// A report's curves, with a mark where each finding began: as SVG, and as lines of text for a terminal.
import { element, fitted, rounded, text, wrapped } from "../figure/svg";
import { tickLabel, ticks } from "../figure/ticks";
import { labelOf } from "../diagnosis/metrics";
import { track, type RunReport } from "./report";
import type { LoggedRun } from "./run";
import type { Series } from "../diagnosis/series";
import { figure } from "../diagnosis/words";

export interface Drawn {
  readonly report: RunReport;
  readonly curves: readonly Series[];
}

export function drawnOf(run: LoggedRun, report: RunReport): Drawn {
  const tracker = track(run, report.charts);
  return {
    report,
    curves: report.charts.map((key) => tracker.series(key)).filter(({ values }) => values.length > 0),
  };
}

/** The findings that a metric shows, each with its number in the report. */
function marksOn({ findings }: RunReport, key: string): { number: number; step: number }[] {
  return findings.flatMap((finding, index) =>
    finding.key === key ? { number: index + 1, step: finding.step } : [],
  );
}

const BARS = "▁▂▃▄▅▆▇█";
const BAR_COUNT = 40;

/** Each bar is the mean of its steps, between the curve's lowest bar and its highest. */
export function sparklines({ report, curves }: Drawn): string[] {
  const { first = 0, last = 0, count = 0 } = report.span ?? {};
  const width = Math.min(BAR_COUNT, count);
  if (width < 2) return [];
  const barAt = (step: number): number => Math.round(((width - 1) * (step - first)) / (last - first));
  const margin = 2 + Math.max(0, ...curves.map(({ key }) => labelOf(key).length));
  return curves.flatMap(({ key, steps, values }) => {
    const bins = Array.from({ length: width }, () => ({ sum: 0, count: 0 }));
    steps.forEach((step, index) => {
      bins[barAt(step)].sum += values[index];
      bins[barAt(step)].count++;
    });
    const means = bins.map(({ sum, count }) => sum / count);
    const drawn = means.filter((mean) => !Number.isNaN(mean));
    const [low, high] = [Math.min(...drawn), Math.max(...drawn)];
    const bars = means.map((mean) =>
      Number.isNaN(mean) ? " " : BARS[Math.round((7 * (mean - low)) / (high - low || 1))],
    );
    const line = `${labelOf(key).padEnd(margin)}${bars.join("")}  ${figure(low)} to ${figure(high)}`;
    const marks = marksOn(report, key).reduce(
      (before, { number, step }) => `${before.padEnd(margin + barAt(step))}↑${number}`,
      "",
    );
    return marks ? [line, marks] : [line];
  });
}

const PANEL = { width: 300, height: 180, left: 52, right: 18, top: 36, bottom: 26 };
const COLUMNS = 3;
const PAD = 16;
const LINE = 18;
const WIDTH = COLUMNS * PANEL.width + 2 * PAD;
const COLOURS = { ink: "#191b20", muted: "#55585f", grid: "#e4e4e4", mark: "#c01c3c" };

function panel(report: RunReport, { key, steps, values }: Series): string[] {
  const [xs, ys] = [
    ticks(report.span!.first, report.span!.last, 1),
    ticks(Math.min(...values), Math.max(...values)),
  ];
  const [right, bottom] = [PANEL.width - PANEL.right, PANEL.height - PANEL.bottom];
  const x = (step: number): number =>
    PANEL.left + ((right - PANEL.left) * (step - xs[0])) / (xs.at(-1)! - xs[0]);
  const y = (value: number): number =>
    bottom - ((bottom - PANEL.top) * (value - ys[0])) / (ys.at(-1)! - ys[0]);
  const small = { "font-size": 10, fill: COLOURS.muted };
  const own = marksOn(report, key);
  const points = steps.map((step, index) => `${rounded(x(step))},${rounded(y(values[index]))}`);
  return [
    text(fitted(`${labelOf(key)}, by step`, 12, right - PANEL.left), {
      x: PANEL.left,
      y: 16,
      "font-weight": "bold",
    }),
    ...ys.flatMap((value) => [
      element("line", { x1: PANEL.left, x2: right, y1: y(value), y2: y(value), stroke: COLOURS.grid }),
      text(tickLabel(value), { x: PANEL.left - 5, y: y(value) + 3, "text-anchor": "end", ...small }),
    ]),
    ...xs.map((step) =>
      text(tickLabel(step), { x: x(step), y: bottom + 14, "text-anchor": "middle", ...small }),
    ),
    ...report.findings.map(({ step, key: shownBy }) =>
      element("line", {
        ...{ x1: x(step), x2: x(step), y1: PANEL.top - 3, y2: bottom },
        ...{ stroke: COLOURS.mark, "stroke-dasharray": "3 3", opacity: shownBy === key ? 1 : 0.25 },
      }),
    ),
    ...own.map(({ number, step }) =>
      text(String(number), { x: x(step), y: PANEL.top - 6, "text-anchor": "middle", fill: COLOURS.mark }),
    ),
    element("polyline", {
      // A lone point is drawn as a line to itself, which round caps make a dot.
      points: [points[0], ...points].join(" "),
      ...{ fill: "none", stroke: COLOURS.ink, "stroke-width": points.length > 1 ? 1.2 : 4 },
      ...{ "stroke-linejoin": "round", "stroke-linecap": "round" },
    }),
  ];
}

/** One run under another, each with its first sentence, its findings and its curves. */
export function logFigure(runs: readonly Drawn[]): string {
  const parts: string[] = [];
  let top = PAD;
  const write = (words: string, attributes = {}): void => {
    for (const line of wrapped(words, 13, WIDTH - 2 * PAD))
      parts.push(text(line, { x: PAD, y: (top += LINE), "font-size": 13, ...attributes }));
  };
  for (const { report, curves } of runs) {
    write(`${report.name}: ${report.summary}`, { "font-weight": "bold" });
    for (const [index, { title, step, evidence }] of report.findings.entries())
      write(`${index + 1}. ${title}, from step ${step}. ${evidence}`);
    curves.forEach((curve, index) => {
      const [left, down] = [
        PAD + (index % COLUMNS) * PANEL.width,
        top + PAD + Math.floor(index / COLUMNS) * PANEL.height,
      ];
      parts.push(element("g", { transform: `translate(${left} ${down})` }, ...panel(report, curve)));
    });
    top += 2 * PAD + Math.ceil(curves.length / COLUMNS) * PANEL.height;
  }
  return element(
    "svg",
    {
      ...{ xmlns: "http://www.w3.org/2000/svg", width: WIDTH, height: top, viewBox: `0 0 ${WIDTH} ${top}` },
      ...{ role: "img", "font-family": "Helvetica, Arial, sans-serif", "font-size": 12, fill: COLOURS.ink },
    },
    text(runs.map(({ report }) => `${report.name}: ${report.summary}`).join(" "), {}, "title"),
    element("rect", { width: WIDTH, height: top, fill: "#fff" }),
    ...parts,
  );
}
