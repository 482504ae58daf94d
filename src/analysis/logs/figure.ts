// A report's curves, with a mark where each finding began: as SVG, and as lines of text for a terminal.
import { drawFigure } from "../figure";
import { element, text, wrapped } from "../figure/svg";
import { labelOf } from "../diagnosis/metrics";
import { describeParting, partingOf, type Parting } from "./parting";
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

const PAD = 16;
const LINE = 18;
const WIDTH = 912;

/** Two runs are drawn together, and more than two one by one. */
export function sharingAxes(runs: readonly Drawn[]): (readonly Drawn[])[] {
  return runs.length === 2 ? [runs] : runs.map((run) => [run]);
}

/** Where two runs part, and that in words. Nothing is said of any other number of runs. */
export interface Comparison {
  readonly parting?: Parting;
  readonly sentences: readonly string[];
}

export function compared(runs: readonly Drawn[]): Comparison {
  if (runs.length !== 2) return { sentences: [] };
  const parting = partingOf(runs[0].curves, runs[1].curves);
  return {
    parting,
    sentences: [
      describeParting(
        parting,
        runs.map(({ report }) => report.name),
      ),
    ],
  };
}

export function comparisonOf(runs: readonly LoggedRun[], reports: readonly RunReport[]): Comparison {
  return compared(runs.length === 2 ? runs.map((run, at) => drawnOf(run, reports[at])) : []);
}

/** These runs on the same axes, with a panel for each metric that any of them has. */
export function curvesFigure(runs: readonly Drawn[]): string {
  const { parting } = compared(runs);
  const keys = new Set(runs.flatMap(({ curves }) => curves.map(({ key }) => key)));
  const panels = [...keys].map((key) => ({
    title: labelOf(key),
    firstStep: Math.min(...runs.map(({ report }) => report.span?.first ?? Infinity)),
    lastStep: Math.max(...runs.map(({ report }) => report.span?.last ?? 0)),
    curves: runs.map(({ curves }) => {
      const { steps = [], values = [] } = curves.find((curve) => curve.key === key) ?? {};
      return { steps, mean: values, low: values, high: values };
    }),
    marks:
      runs.length === 1
        ? marksOn(runs[0].report, key).map(({ number, step }) => ({ step, letter: String(number) }))
        : parting && [{ step: parting.step, letter: "they part" }],
  }));
  return drawFigure({ title: "Curves", arms: runs.map(({ report }) => ({ name: report.name })), panels });
}

/** One run under another, each with its first sentence, its findings and its curves. */
export function logFigure(runs: readonly Drawn[]): string {
  const parts: string[] = [];
  let top = PAD;
  const write = (words: string, attributes = {}): void => {
    for (const line of wrapped(words, 13, WIDTH - 2 * PAD))
      parts.push(text(line, { x: PAD, y: (top += LINE), "font-size": 13, ...attributes }));
  };
  for (const together of sharingAxes(runs)) {
    for (const { report } of together) {
      write(`${report.name}: ${report.summary}`, { "font-weight": "bold" });
      for (const [index, { title, step, evidence }] of report.findings.entries())
        write(`${index + 1}. ${title}, from step ${step}. ${evidence}`);
    }
    for (const sentence of compared(together).sentences) write(sentence, { "font-weight": "bold" });
    const curves = curvesFigure(together);
    parts.push(element("g", { transform: `translate(0 ${top + PAD})` }, curves));
    top += PAD + Number(/ height="([\d.]+)"/.exec(curves)![1]);
  }
  return element(
    "svg",
    {
      ...{ xmlns: "http://www.w3.org/2000/svg", width: WIDTH, height: top, viewBox: `0 0 ${WIDTH} ${top}` },
      ...{ role: "img", "font-family": "Helvetica, Arial, sans-serif", fill: "#191b20" },
    },
    text(runs.map(({ report }) => `${report.name}: ${report.summary}`).join(" "), {}, "title"),
    element("rect", { width: WIDTH, height: top, fill: "#fff" }),
    ...parts,
  );
}

/** The figure of one of these runs, with the other if there are two. */
export function figureAmong(runs: readonly LoggedRun[], reports: readonly RunReport[], run: number): string {
  return logFigure((runs.length === 2 ? [0, 1] : [run]).map((at) => drawnOf(runs[at], reports[at])));
}

/** Whether a file that begins with this text is such a figure, and so can be drawn again. */
export function isLogFigure(head: string): boolean {
  return /^<svg[^>]*><title>[^<]*: [^<]*[Tt]he run /.test(head);
}
