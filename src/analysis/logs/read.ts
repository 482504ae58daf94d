// Reads one file of metrics as it arrives, whichever trainer or tracker wrote it.
import { InputError } from "../../schema/errors";
import { Blocks, MAX_LINE } from "./blocks";
import { isRunFile } from "./file";
import { Collector } from "./formats/collector";
import { isEventFile, readEvents } from "./formats/events";
import { bare, cellsOf, headerFinder } from "./formats/header";
import { isMlflowMetric, readMlflowMetric } from "./formats/keyFile";
import { looksLikeMetric } from "./formats/names";
import { isRecordList, readRecordList } from "./formats/records";
import { StepLines } from "./formats/stepLines";
import { Table } from "./formats/table";
import type { InputFile } from "./input";
import type { Mapping } from "./keys";
import type { Part } from "./run";

export interface Metrics {
  /** None if no column could be used. */
  readonly parts: readonly Part[];
  /** All that the file has, of use or not. */
  readonly columns: readonly string[];
  /** What was left out of the file, and why. */
  readonly notes: readonly string[];
}

/** Further down, a line such as "obs, reward, step" is more likely printed code than a header. */
const HEADER_LINES = 30;

/** Why a file is no log, where its head shows that. */
function causeIn(head: string): string | undefined {
  if (head.trim() === "") return "It is empty.";
  if (isRunFile(head)) return "It is a run file, not a log. Open it in the page, or diagnose its CSV export.";
  if (/^arm,.*,(last_step|ci95_low),/.test(head))
    return "It sums up a sweep. Diagnose the sweep's steps.csv.";
  return undefined;
}

function isBinary(head: string): boolean {
  return /[\0\uFFFD]/.test(head.slice(0, 1000));
}

/** Why no step was found. */
function causeOf(head: string, notes: readonly string[]): string {
  if (isBinary(head))
    return "It is not UTF-8 text. Unpack it if it is an archive, and save a spreadsheet or UTF-16 text as UTF-8.";
  if (/^\s*(\[|\{\s*\n)/.test(head) && /^\s*[[{][\s"[{\]}]/.test(head))
    return "It is one JSON document without a list of steps. Save it with one object a line, or as CSV.";
  const expected =
    'It has no training steps: no console line such as "step:10 - actor/entropy:0.6", no JSON object with a step, and no CSV header with a Step column.';
  return [expected, ...notes].join(" ");
}

/** Console output, JSON lines or CSV. True if it is a table with a column of use. */
async function readText(blocks: Blocks, collector: Collector): Promise<boolean> {
  const lines = new StepLines(collector);
  const findHeader = headerFinder(collector);
  let table: Table | undefined;
  // A header without a key of use could be any line of a console, so it counts only if nothing else does.
  let doubtful: ReturnType<typeof findHeader>;
  let written = 0;

  for await (const block of blocks) {
    let from = 0;
    while (!table && from < block.length) {
      const end = block.indexOf("\n", from);
      const line = block.slice(from, end < 0 ? undefined : end);
      from += line.length + 1;
      collector.line++;
      if (line.length < 4) continue;
      const early = ++written <= HEADER_LINES;
      const found = lines.found || !(early || /step/i.test(line)) ? undefined : findHeader(line);
      if (found?.header.useful && (early || found.header.names.some(looksLikeMetric)))
        table = new Table(collector, found.header, found.delimiter);
      else lines.read(line, end >= 0);
      if (found && !found.header.useful && !doubtful?.header.columns.length) doubtful = found;
    }
    table?.read(block.slice(from));
  }
  lines.finish();
  if (table) table.finish();
  else if (!lines.found && doubtful) new Table(collector, doubtful.header, doubtful.delimiter).finish();

  const count = blocks.longLines === 1 ? "One line was" : `${blocks.longLines} lines were`;
  if (blocks.longLines > 0)
    collector.note(
      "long",
      () => `${count} left out for being over ${MAX_LINE.toLocaleString("en")} characters long.`,
    );
  return table !== undefined;
}

/** The names in the first line, if the file looks like a table of numbers that has no column we take for the step. */
function namesOver(head: string): string[] {
  const [names = [], numbers = []] = head
    .trim()
    .split(/[\r\n]+/, 2)
    .map((line) => cellsOf(line).map(bare));
  const isNumber = (cell: string): boolean => /^-?\d[\d.,]*$/.test(cell);
  const isTable = names.length > 1 && numbers.length === names.length && numbers.some(isNumber);
  return isTable && !names.some(isNumber) ? names.filter(Boolean) : [];
}

/** An agent may print lines such as `Step 3 | reward 1` among its trainer's, which have more keys or slashes. */
function withoutChatter(parts: readonly Part[]): Part[] {
  const most = parts.reduce((count, { ranges }) => Math.max(count, ranges.size), 0);
  return parts.filter(
    ({ format, ranges }) =>
      format === "CSV" || ranges.size === most || [...ranges.keys()].some(looksLikeMetric),
  );
}

/** Throws an `InputError` if the file is no log of metrics. */
export async function readMetrics(file: InputFile, mapping: Mapping): Promise<Metrics> {
  const { head } = file;
  const cause = causeIn(head);
  if (cause) throw new InputError(cause);
  const collector = new Collector(file.name, mapping);
  let isTable = false;
  if (isEventFile(file)) await readEvents(file.bytes(), collector);
  else if (isRecordList(head)) await readRecordList(head, file.bytes(), collector);
  else if (isMlflowMetric(head)) await readMlflowMetric(new Blocks(file.bytes()), collector);
  else isTable = await readText(new Blocks(file.bytes()), collector);

  const parts = withoutChatter(collector.finish());
  const { notes } = collector;
  if (isTable && parts.every(({ ranges }) => ranges.size === 0))
    throw new InputError(["It has a header, but no numbers under it.", ...notes].join(" "));
  const columns = collector.columns.length > 0 ? collector.columns : namesOver(head);
  if (parts.length === 0 && (columns.length === 0 || (isBinary(head) && !isEventFile(file))))
    throw new InputError(isEventFile(file) ? "It holds no scalars." : causeOf(head, notes));
  return { parts, columns, notes };
}
