// Which files hold rollouts, which of them belong together, and how each is read.
import { InputError, quote } from "../../schema/errors";
import type { Mapping } from "../read/cells";
import { feed, type InputFile } from "../read/input";
import { documentIn, fieldsIn, tableIn, type Layout } from "../read/layout";
import { rowReader } from "../read/rows";
import { findColumns, isPromptName, type Columns } from "./columns";
import type { RolloutRows } from "./rows";

/** A file or folder that is named after its step: `10.jsonl`, `grpo_step_000072`, `completions_00010.parquet`. */
const NUMBERED =
  /^(\d{1,6})(?=$|[._][a-z])|(?:step|iter|iteration|checkpoint|completions?|rollouts?|samples?|generations?)[-_= ]?(\d+)(?=$|[-_.])/i;
/** What varies between the names of one series: a digest, or a number that is not that of a seed or a run. */
const COUNTER = /[\da-f]{16,}|(?<!\d|(?:seed|run)[-_= ]?)\d+/gi;
const VALIDATION = /(?:^|[^a-z])(?:val|valid|validation|eval|evals|evaluation|test)(?:$|[^a-z])/i;
/** A first row longer than this may have its reply beyond the file's head. */
const LONG_ROW = 30_000;

const isParquet = (file: InputFile): boolean => file.head.startsWith("PAR1");

function isJsonRollouts({ head }: InputFile, map: Mapping): boolean {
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

/** In a table of metrics, a prompt and a reply would be lengths. */
function isHeader(names: readonly string[], rows: () => string[][], map: Mapping): boolean {
  const columns = findColumns(names, map);
  if (!columns) return false;
  const texts = rows().flatMap((row) =>
    [columns.prompt, columns.reply].map((name) => row[names.indexOf(name!)]),
  );
  return texts.length === 0 || texts.some((text) => text && Number.isNaN(Number(text.replace(",", "."))));
}

/** Undefined unless the file is text that holds prompts with their replies. */
function layoutOf(file: InputFile, map: Mapping): Layout | undefined {
  const document = documentIn(file.head);
  if (document?.names) return findColumns(document.names, map) && document;
  if (isJsonRollouts(file, map)) return document ?? { kind: "lines" };
  const table = tableIn(file.head, (names, rows) => isHeader(names, rows, map));
  // A header with a bar in front is of a table that a trainer printed.
  return table?.delimiter === "|" && table.names[0] === "" ? undefined : table;
}

/** Whether the file holds prompts with their replies. It reads no more than the head, or a Parquet file's footer. */
export async function isRollouts(file: InputFile, map: Mapping = {}): Promise<boolean> {
  if (!isParquet(file)) return layoutOf(file, map) !== undefined;
  const names = await (await import("./parquet")).parquetColumns(file).catch(() => []);
  return findColumns(names, map) !== undefined;
}

export async function readFile(file: InputFile, map: Mapping, rows: RolloutRows): Promise<void> {
  if (isParquet(file)) return (await import("./parquet")).readParquet(file, rows);
  const layout = layoutOf(file, map) ?? { kind: "lines" };
  if (layout.kind === "table") {
    const twice = layout.names.find((name, at) => name !== "" && layout.names.indexOf(name) < at);
    if (twice) throw new InputError(`Two columns are named ${quote(twice)}; remove one.`);
    rows.names = layout.names;
  }
  await feed(file, rowReader(layout, rows, rows));
}

export function formatOf(file: InputFile, { prompt, reply, advantage }: Columns): string {
  if (isParquet(file)) return advantage ? "TRL's completions" : "rollouts in Parquet";
  if (documentIn(file.head)?.names) return "a Weights & Biases table of rollouts";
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
