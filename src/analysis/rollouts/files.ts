// Which files hold rollouts, which of them belong together, and how each is read.
import type { InputFile } from "../logs/input";
import { findColumns, isPromptName, type ColumnMap, type Columns } from "./columns";
import { findHeader, readCsv } from "./csv";
import { fieldsIn, readJson, tableColumns } from "./json";
import type { RowReader } from "./rows";

/** A file or folder that is named after its step: `10.jsonl`, `grpo_step_000072`, `completions_00010.parquet`. */
const NUMBERED =
  /^(\d{1,6})(?=$|[._][a-z])|(?:step|iter|iteration|checkpoint|completions?|rollouts?|samples?|generations?)[-_= ]?(\d+)(?=$|[-_.])/i;
/** What varies between the names of one series: a digest, or a number that is not that of a seed or a run. */
const COUNTER = /[\da-f]{16,}|(?<!\d|(?:seed|run)[-_= ]?)\d+/gi;
const VALIDATION = /(?:^|[^a-z])(?:val|valid|validation|eval|evals|evaluation|test)(?:$|[^a-z])/i;
/** A first row longer than this may have its reply beyond the file's head. */
const LONG_ROW = 30_000;

const isParquet = (file: InputFile): boolean => file.head.startsWith("PAR1");

function isJsonRollouts({ head }: InputFile, map: ColumnMap): boolean {
  const fields = fieldsIn(head);
  const columns = findColumns([...fields.keys()], map);
  const isText = (column?: string): boolean => column === undefined || fields.get(column)?.isText !== false;
  if (!columns) {
    const isCut = head.length > LONG_ROW && !/[\r\n]/.test(head);
    return isCut && [...fields.keys()].some((name) => isPromptName(name, map) && isText(name));
  }
  // A trainer's settings are one indented object, and may well name an input and an output.
  const isSettings = /^\s*\{\s*\n/.test(head) && columns.rewards.length === 0 && !columns.advantage;
  return isText(columns.prompt) && isText(columns.reply) && !isSettings;
}

/** Whether the file holds prompts with their replies. It reads no more than the head, or a Parquet file's footer. */
export async function isRollouts(file: InputFile, map: ColumnMap = {}): Promise<boolean> {
  const names = isParquet(file)
    ? await (await import("./parquet")).parquetColumns(file).catch(() => [])
    : tableColumns(file.head);
  if (names) return findColumns(names, map) !== undefined;
  return isJsonRollouts(file, map) || findHeader(file.head, map) !== undefined;
}

async function* textsOf(file: InputFile): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const bytes of file.bytes()) yield decoder.decode(bytes, { stream: true });
}

export async function readFile(file: InputFile, map: ColumnMap, reader: RowReader): Promise<void> {
  if (isParquet(file)) return (await import("./parquet")).readParquet(file, reader);
  const header = !tableColumns(file.head) && !isJsonRollouts(file, map) && findHeader(file.head, map);
  return header ? readCsv(header, textsOf(file), reader) : readJson(file.head, textsOf(file), reader);
}

export function formatOf(file: InputFile, { prompt, reply, advantage }: Columns): string {
  if (isParquet(file)) return advantage ? "TRL's completions" : "rollouts in Parquet";
  if (tableColumns(file.head)) return "a Weights & Biases table of rollouts";
  if (fieldsIn(file.head).size === 0) return "rollouts in CSV";
  if (advantage === "advantages") return "ms-swift's completions";
  return prompt === "input" && reply === "output" ? "verl's rollouts" : "rollouts in JSON";
}

/** The step in a file's path. The number in the name of a Weights & Biases table is not its step. */
export function stepInName({ name }: InputFile): number | undefined {
  const parts = name.endsWith(".table.json") ? [] : name.split("/").slice(-4);
  const found = parts.map((part) => NUMBERED.exec(part)).findLast(Boolean);
  return found ? Number(found[1] ?? found[2]) : undefined;
}

/** The same for the files that one trainer wrote step after step. */
function seriesOf({ name }: InputFile): string {
  const parts = name.split("/");
  const counts = (part: string, index: number): boolean => index === parts.length - 1 || NUMBERED.test(part);
  return parts.map((part, index) => (counts(part, index) ? part.replace(COUNTER, "#") : part)).join("/");
}

/**
 * The files by series: those of training before those of validation, and then the largest first. A folder may
 * hold several runs, or the same replies in two formats, where each would meet its own copy.
 */
export function seriesAmong(files: readonly InputFile[]): InputFile[][] {
  const bySeries = new Map<string, InputFile[]>();
  const seen = new Set<string>();
  for (const file of files.toSorted((a, b) => a.name.localeCompare(b.name, "en", { numeric: true }))) {
    // Weights & Biases names a table after its digest, and TRL logs its last table twice.
    const digest = /_([\da-f]{20})\.table\.json$/.exec(file.name)?.[1];
    const series = seriesOf(file);
    if (digest && seen.has(series + digest)) continue;
    seen.add(series + digest);
    if (!bySeries.has(series)) bySeries.set(series, []);
    bySeries.get(series)!.push(file);
  }
  const ranked = [...bySeries].map(([series, members]) => ({
    members,
    validation: series.split("/").filter((part) => VALIDATION.test(part)).length,
    size: members.reduce((sum, { size }) => sum + size, 0),
  }));
  ranked.sort((a, b) => a.validation - b.validation || b.size - a.size);
  return ranked.map(({ members }) => members);
}
