// Reads one file of metrics as it arrives, whichever trainer or tracker wrote it.
import { InputError } from "../../config/errors";
import { NUMERIC, type Fields, type Mapping } from "../read/cells";
import { describeFlaws } from "../read/flaws";
import type { Head, Reader } from "../read/input";
import { documentIn, tableIn } from "../read/layout";
import { rowReader, type RowSink } from "../read/rows";
import { isRunFile } from "./file";
import { Collector } from "./formats/collector";
import { eventReader, isEventFile } from "./formats/events";
import { headerOf } from "./formats/header";
import { mlflowLines } from "./formats/keyFile";
import { looksLikeMetric } from "./formats/names";
import { isNotebook, outputsOf } from "./formats/notebook";
import { Records } from "./formats/records";
import { StepLines } from "./formats/stepLines";
import { Table } from "./formats/table";
import type { Part } from "./run";

const LONGEST_LINE = 4e6;
const NO_STEPS =
  'It has no training steps: no console line such as "step:10 - actor/entropy:0.6", no JSON object with a step, and no CSV header with a Step column.';

/** Why a file is no log, where its head shows that. */
function causeIn(head: string): string | undefined {
  if (head.trim() === "") return "It is empty.";
  if (isRunFile(head)) return "It is a run file, not a log. Open it in the page, or diagnose its CSV export.";
  if (/^arm,.*,(last_step|ci95_low),/.test(head))
    return "It sums up a sweep. Diagnose the sweep's steps.csv.";
  if (head.startsWith(":W&B"))
    return "It is Weights & Biases' own store. Export the run's history as CSV, or give its files/output.log.";
  const isOneObject = /^\s*\{[ \t]*[\r\n]/.test(head) && !isNotebook(head);
  if (isOneObject && !/"log_history"|\[\s*\{[^{}]*(step|iter\w*)"/i.test(head))
    return "It is one JSON document without a list of steps. Save it with one object a line, or as CSV.";
  return undefined;
}

/** An agent may print lines such as `Step 3 | reward 1` among its trainer's, which have more keys or slashes. */
function withoutChatter(parts: readonly Part[]): Part[] {
  const most = parts.reduce((count, { ranges }) => Math.max(count, ranges.size), 0);
  return parts.filter(
    ({ format, ranges }) =>
      format === "CSV" || ranges.size === most || [...ranges.keys()].some(looksLikeMetric),
  );
}

/** Throws an `InputError`, at its start or its end, if the file is no log of metrics. */
export class MetricsReader implements Reader {
  readonly collector: Collector;
  private readonly head: string;
  private readonly reader: Reader;
  private readonly lines: StepLines;
  private table?: Table;
  /** Takes what a notebook printed. */
  private readonly printed: Reader;

  constructor({ name, head }: Head, mapping: Mapping) {
    const cause = causeIn(head);
    if (cause) throw new InputError(cause);
    const collector = (this.collector = new Collector(name, mapping));
    const layout = documentIn(head) ?? tableIn(head, (names) => headerOf(names, collector)?.useful ?? false);
    const records = new Records(collector, head.includes('"log_history"') ? "trainer state" : "JSON");
    const mlflow = mlflowLines(head, collector);
    this.head = head;
    this.lines = new StepLines(collector);
    if (layout?.kind === "table") this.table = new Table(collector, headerOf(layout.names, collector)!);
    const notebook = isNotebook(head);
    const sink: RowSink = {
      longest: LONGEST_LINE,
      text: mlflow ?? ((text, ended) => this.lines.read(text, ended)),
      cells: (cells, ended) => this.table!.read(cells, ended),
      fields: (fields) => (notebook ? this.readOutputs(fields) : records.read(fields)),
    };
    this.printed = rowReader({ kind: "lines" }, collector, sink);
    this.reader = isEventFile(head)
      ? eventReader(collector)
      : layout
        ? rowReader(layout, collector, sink)
        : this.printed;
  }

  private readOutputs(entry: Fields): void {
    const { printed, tables } = outputsOf(entry);
    this.printed.push(new TextEncoder().encode(printed));
    for (const [names = [], ...rows] of tables) {
      const header = headerOf(names, this.collector);
      if (!header?.useful) continue;
      this.table = new Table(this.collector, header);
      for (const cells of rows) this.table.read(cells, true);
    }
  }

  push(bytes: Uint8Array): void {
    this.reader.push(bytes);
  }

  /** What has been read so far. There are none if no column could be used. */
  parts(): Part[] {
    this.lines.dicts.number();
    this.table?.nameSeeds();
    return withoutChatter(this.collector.parts());
  }

  end(): void {
    const { collector, head } = this;
    for (const reader of new Set([this.reader, this.printed])) reader.end();
    this.lines.dicts.end();
    this.table?.end();
    const refuse = (cause: string): never => {
      throw new InputError([cause, ...describeFlaws([collector], false)].join(" "));
    };
    if (this.table && collector.runs.every(({ ranges }) => ranges.length === 0))
      refuse("It has a header, but no numbers under it.");
    if (collector.runs.length > 0) return;
    if (isEventFile(head)) return collector.columns.length > 0 ? undefined : refuse("It holds no scalars.");
    if (/[\0\uFFFD]/.test(head.slice(0, 1000)))
      throw new InputError(
        "It is not UTF-8 text. Unpack it if it is an archive, and save a spreadsheet or UTF-16 text as UTF-8.",
      );
    // A table without a key of use could be any line of a console, so its names count only now, to be listed.
    const isNumber = (cell: string): boolean => NUMERIC.test(cell.trim());
    const unknown = tableIn(head, (names, rows) => {
      const [first = []] = rows();
      return !names.some(isNumber) && first.length === names.length && first.some(isNumber);
    });
    const header = unknown && headerOf(unknown.names, collector);
    if (header) new Table(collector, header);
    else for (const name of unknown?.names ?? []) collector.key(name);
    if (collector.columns.length === 0) refuse(NO_STEPS);
  }
}
