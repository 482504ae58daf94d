// One streaming reader for every kind of training log, in the page and on the command line.
import { InputError } from "../../schema/errors";
import { Blocks, MAX_LINE } from "./blocks";
import { Collector } from "./collector";
import type { LoggedRun } from "./entries";
import { checkLogSize, isRunFile } from "./file";
import { findHeader } from "./header";
import { StepLines } from "./stepLines";
import { Table } from "./table";

export interface Log {
  /** Such as "console output". */
  readonly format: string;
  readonly runs: readonly LoggedRun[];
  /** What was left out of the file, and why. */
  readonly notes: readonly string[];
}

/** A pipe has no size to check beforehand. */
async function* limited(bytes: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let total = 0;
  for await (const chunk of bytes) {
    checkLogSize((total += chunk.length));
    yield chunk;
  }
}

/** Why no step was found. */
function causeOf(head: string, stepColumn: boolean, notes: readonly string[]): string {
  if (head === "") return "It is empty.";
  if (/[\0\uFFFD]/.test(head))
    return "It is not UTF-8 text. Unpack it if it is compressed, and save a spreadsheet or UTF-16 text as UTF-8.";
  if (isRunFile(head)) return "It is a run file, not a log. Open it in the page, or diagnose its CSV export.";
  if (/^arm,.*,(last_step|ci95_low),/.test(head))
    return "It sums up a sweep. Diagnose the sweep's steps.csv.";
  if (stepColumn) return "It has a step column, but none for a metric such as val-env/<Tag>/success.";
  if (/^(\[\s*\{|\{\s*\n)/.test(head))
    return "It is one JSON document. Save it with one object a line, or as CSV.";
  const expected =
    'It has no training steps: no line like "step:10 - actor/entropy:0.6", no line that is one JSON object with a step, and no CSV header with a Step column.';
  return [expected, ...notes].join(" ");
}

/** Reads a log as it arrives. `fileName` names a run that the log does not. Throws an `InputError`. */
export async function readLog(bytes: AsyncIterable<Uint8Array>, fileName: string): Promise<Log> {
  const name = fileName.replace(/(?<=.)\.\w{1,5}$/, "");
  const collector = new Collector();
  const lines = new StepLines(collector, name);
  const blocks = new Blocks(limited(bytes));
  let table: Table | undefined;
  // A header without a key of use could be any line of a console, so it counts only if nothing else does.
  let doubtful: ReturnType<typeof findHeader>;

  for await (const block of blocks) {
    let from = 0;
    while (!table && from < block.length) {
      const end = block.indexOf("\n", from);
      const line = block.slice(from, end < 0 ? undefined : end);
      from += line.length + 1;
      collector.line++;
      if (line.length < 4 || !/step/i.test(line)) continue;
      const found = lines.format ? undefined : findHeader(line);
      if (found?.header.useful) table = new Table(collector, name, found.header, found.delimiter);
      else lines.read(line, end >= 0);
      if (found && !doubtful?.header.columns.length) doubtful = found;
    }
    table?.read(block.slice(from));
  }
  if (table) table.finish();
  else if (!lines.format && doubtful)
    new Table(collector, name, doubtful.header, doubtful.delimiter).finish();

  const { notes } = collector;
  if (blocks.longLines > 0) {
    const count = blocks.longLines === 1 ? "One line was" : `${blocks.longLines} lines were`;
    notes.push(`${count} left out for being over ${MAX_LINE.toLocaleString("en")} characters long.`);
  }
  const runs = collector.finish();
  if (table && runs.every(({ keys }) => keys.length === 0))
    throw new InputError(["It has a header, but no numbers under it.", ...notes].join(" "));
  if (runs.length === 0) throw new InputError(causeOf(blocks.head, doubtful !== undefined, notes));
  return { format: lines.format ?? "CSV", runs, notes };
}
