// What `diagnose` prints: a report to read, or JSON.
import type { AdvisedFinding } from "../analysis/logs/advice";
import { comparisonOf, drawnOf, sparklines } from "../analysis/logs/figure";
import { printable } from "../analysis/logs/file";
import { describeColumns, KEPT_APART, type Log } from "../analysis/logs/folder";
import { isOurs } from "../analysis/diagnosis/metrics";
import { describeSpan, groundsOf, type RunReport } from "../analysis/logs/report";
import type { LoggedRun } from "../analysis/logs/run";
import { listed } from "../analysis/diagnosis/words";
import { describeRollouts } from "../analysis/rollouts";

export const MAP_HINT =
  "Say which is which, as in --map reward/mean=COLUMN and --map step=COLUMN, or for rollouts --map prompt=COLUMN --map reply=COLUMN.";

const UNNAMED = "None of the lab's four failures can be named";
const WRITE_LENGTH = 2 ** 16;

/** Writing a number takes longer than all else, and a log that is rounded to 3 decimals repeats them. */
const THOUSANDTHS = new Array<string | undefined>(2 ** 16);

function written(value: number): string {
  const count = Math.round(1000 * value);
  if (count / 1000 !== value || Math.abs(count) >= 2 ** 15) return String(value);
  return (THOUSANDTHS[count + 2 ** 15] ??= String(value));
}

/** A run's steps as the items of a JSON array, in pieces: together they can be far larger than the log. */
function* stepsAsJson(run: LoggedRun): Generator<string> {
  const ours = run.keys.flatMap((key, place) => (isOurs(key) ? [{ place, label: `,"${key}":` }] : []));
  let [text, opening] = ["", '\n{"step":'];
  for (const { step, values } of run.rows()) {
    text += opening + step;
    for (const { place, label } of ours)
      if (Number.isFinite(values[place])) text += label + written(values[place]);
    text += "}";
    opening = ',\n{"step":';
    if (text.length < WRITE_LENGTH) continue;
    yield text;
    text = "";
  }
  yield text;
}

/** JSON leaves the upper control characters as they are, and a terminal obeys those too. */
function json(value: unknown): string {
  return JSON.stringify(value).replace(
    /[\u007f-\u009f]/g,
    (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`,
  );
}

function headOf(report: RunReport): object {
  const { name, summary, outcome, findings, remarks, trainer, files, columns, text } = report;
  const { diagnosis, course, evidence, missing, keysToLog, sources, caveats } = report;
  const templates = text?.steps.flatMap(({ step, pooledFrom, templates }) =>
    templates ? { step, pooledFrom, templates } : [],
  );
  return {
    ...{ name, summary, outcome, findings, remarks, trainer, files, columns },
    ...{ diagnosis, course, evidence, missing, keysToLog, sources, caveats },
    rollouts: text && { format: text.format, replies: text.replies, notes: text.notes, templates },
  };
}

export function* asJson({ runs, skipped }: Log, reports: readonly RunReport[]): Generator<string> {
  yield '{"runs":[';
  for (const [index, run] of runs.entries()) {
    yield `${index > 0 ? "," : ""}\n${json(headOf(reports[index])).slice(0, -1)},"steps":[`;
    yield* stepsAsJson(run);
    yield "]}";
  }
  const { parting } = comparisonOf(runs, reports);
  yield `\n]${parting ? `,"parting":${json(parting)}` : ""}${skipped.length > 0 ? `,"skipped":${json(skipped)}` : ""}}\n`;
}

const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [title, ...indented(lines)] : [];
}

function describeFinding(
  { title, kind, step, evidence, remedies, experiment }: AdvisedFinding,
  before: string,
): string[] {
  return section(`${before} ${title}, from step ${step} (${kind})`, [
    evidence,
    ...remedies.map(({ action, setting }) => `Try: ${action}${setting ? ` [${setting}]` : ""}`),
    ...(experiment ? [`See it in the lab: collapse-lab train --preset ${experiment}`] : []),
  ]);
}

/** What a watch prints of a finding, as lines to read or as one line of JSON. */
export function asAlarm(
  { name, span, summary }: RunReport,
  finding: AdvisedFinding,
  isJson?: boolean,
): string {
  if (isJson) return json({ run: name, at: span!.last, summary, ...finding });
  return describeFinding(finding, `${name}, at step ${span!.last}:`).map(printable).join("\n");
}

function describeRun(run: LoggedRun, report: RunReport, format: string): string[] {
  const { text, columns, files } = report;
  const sources = Object.entries(report.sources).flatMap(([ours, theirs]) =>
    run.origins[ours].by ? [] : `${ours} is ${theirs.join(", ")}`,
  );
  const blocks = [
    [`${report.name} (${describeSpan(report)}): ${report.outcome}`, ...report.remarks],
    columns ? [describeColumns(columns), MAP_HINT] : [],
    sparklines(drawnOf(run, report)),
    ...report.findings.map((finding, index) => describeFinding(finding, `${index + 1}.`)),
    text ? [...describeRollouts(text), ...text.notes] : [],
    [
      `Diagnosis: ${report.diagnosis === "unknown" ? UNNAMED : report.title} (${report.diagnosis})`,
      ...indented(groundsOf(report)),
    ],
    section("Keys to log, for a surer verdict", report.keysToLog),
    section("How the log was read", [
      `From ${listed(files, 5)}, as ${format}${report.trainer ? `, with the keys of ${report.trainer}` : ""}.`,
      ...report.caveats,
      ...sources,
    ]),
  ];
  return [report.summary, ...blocks.flatMap((lines) => (lines.length > 0 ? ["", ...indented(lines)] : []))];
}

export function* asReport({ format, runs }: Log, reports: readonly RunReport[]): Generator<string> {
  const apart = new Set(reports.map(({ files }) => files[0])).size > 1 ? ` ${KEPT_APART}` : "";
  if (runs.length > 1) yield `Read ${runs.length} runs from ${format}.${apart}\n\n`;
  for (const sentence of comparisonOf(runs, reports).sentences) yield `${printable(sentence)}\n\n`;
  for (const [index, run] of runs.entries()) {
    const lines = describeRun(
      run,
      reports[index],
      listed([...new Set(run.parts.map((part) => part.format))]),
    );
    if (runs.length > 1) lines[0] = `${run.name}: ${lines[0]}`;
    yield `${index > 0 ? "\n" : ""}${lines.map(printable).join("\n")}\n`;
  }
}
