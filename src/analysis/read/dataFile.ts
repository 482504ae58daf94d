// A file of prompts to train on, in any of the formats that people keep them in.
import { goesBy, hashText, withPoint } from "../../config/dataTask";
import { InputError, quote } from "../../config/errors";
import type { DataFile } from "../../config/registry";
import { bare, isFields, normalName, sameColumn, type Fields } from "./cells";
import { Flaws } from "./flaws";
import { blobSource, openInput, type InputFile } from "./input";
import { parseJson, parsePython } from "./json";
import { documentIn, fieldsIn, tableIn, type Layout } from "./layout";
import { checkWidth, fieldsOf, rowReader, type RowSink } from "./rows";

/** What pandas calls the row numbers that it saves beside the data. */
const INDEX = /^(|Unnamed: \d+|__index_level_\d+__)$/;
const CHAT = /^\s*\[\s*\{\s*["'](role|content|from)["']/;
const PLAIN_NUMBER = /^\s*(-?(0|[1-9]\d{0,14}|[1-9]\d{0,2}([.,'\s]\d{3}){1,4})([.,]\d+)?\s*)?$/;
/** A number whose comma cannot stand between thousands, or whose points must. */
const DECIMAL_COMMA = /(^\s*-?0|[.'\s]\d{3}),\d|,(\d\d?|\d{4,})\s*$|\.\d{3}\./;
const OF_A_LOG = /(step|epoch|reward|score|advantage)s?$|^(completion|response|output)s?$/;
/** Rows lie side by side in blocks of this size. */
const BLOCK_BYTES = 2 ** 18;
const ENCODER = new TextEncoder();

/** Parquet's whole numbers are BigInts, and its fields come in another order than JSON's. */
function portable(_key: string, value: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  return isFields(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;
}

/** A table has chat messages, and verl's records, as the JSON or the Python in one cell. */
function storable(name: string, cell: unknown): unknown {
  const isPacked =
    typeof cell === "string" && (CHAT.test(cell) || name === "reward_model" || name === "extra_info");
  const value = isPacked ? (parseJson(cell) ?? parsePython(cell) ?? cell) : cell;
  if (typeof value === "number" && !Number.isFinite(value)) return null;
  return value && typeof value === "object"
    ? JSON.parse(JSON.stringify(value, portable))
    : portable("", value);
}

/** The same for a cell in every format. */
function meaningOf(cell: unknown): string {
  if (typeof cell !== "string") return JSON.stringify(cell);
  const text = cell.trim();
  if (!text || !PLAIN_NUMBER.test(text)) return text.normalize();
  return String(Number(withPoint(text, DECIMAL_COMMA.test(text) ? "," : ".")));
}

/** The rows of one object that holds them all, by column as pandas saves them unless told otherwise, or by number. */
function rowsIn(whole: Fields): Fields[] | undefined {
  const isNumbered = (value: unknown): value is Fields =>
    typeof value === "object" && value !== null && Object.keys(value).every((key) => /^\d+$/.test(key));
  const parts = Object.values(whole);
  if (parts.length === 0) return undefined;
  if (isNumbered(whole) && parts.every(isFields)) return parts;
  if (!parts.every(isNumbered) || (isFields(parts[0][0]) && "role" in parts[0][0])) return undefined;
  const cellsAt = (key: string): unknown[] => parts.map((column) => column[key]);
  return Object.keys(parts[0]).map((key) => fieldsOf(Object.keys(whole), cellsAt(key)));
}

/** Nothing is left out of a data set, so a flaw that a log is read past is refused here. */
class DataRows extends Flaws implements RowSink {
  readonly longest = Infinity;
  private readonly columns: string[] = [];
  /** For each spelling of a column's name, where it is among `columns`, or −1 if it is left out. */
  private readonly places = new Map<string, number>();
  private readonly rows: Uint8Array[] = [];
  /** What is still free of the last block. */
  private free = new Uint8Array();
  private readonly lines: number[] = [];
  private hash = 0;
  private sorted: { key: string; at: number }[] = [];
  private unit: DataFile["unit"];
  private readonly header: readonly string[];
  private readonly numeric: Set<string>;
  private readonly withComma = new Set<string>();

  constructor(file: string, layout?: Layout) {
    super(file);
    this.unit = layout?.kind === "lines" ? "line" : "row";
    this.header = layout?.kind === "table" ? layout.names : [];
    this.numeric = new Set(this.header.filter((name) => !INDEX.test(name)));
    const twice = this.header.find(
      (name, at) => name && this.header.slice(0, at).some((other) => sameColumn(name, other)),
    );
    if (twice) throw new InputError(`Two columns are named ${quote(twice)}; remove one.`);
  }

  override note(): never {
    throw new InputError(
      `It is cut short or damaged near ${this.unit} ${this.line}. Look for an open quote or bracket, or a stray comma.`,
    );
  }

  text(line: string): void {
    const text = line.trim();
    if (/^(#|\/\/|```|\[\s*\]$|$)/.test(text)) return;
    const row = parseJson(text);
    if (!isFields(row)) throw new InputError(`Line ${this.line} is not one whole JSON object.`);
    this.fields(row);
  }

  stray(): never {
    throw new InputError(`Row ${this.line} is not a JSON object.`);
  }

  cells(given: string[]): void {
    const { header, numeric } = this;
    // A space before a cell's quotes hides them from the parser.
    const cells = given.map((cell) => (/^\s+"/.test(cell) ? bare(cell) : cell));
    if (header.every((name, at) => name === bare(cells[at]))) return;
    checkWidth(cells, header.length, this.line);
    for (const [at, name] of header.entries()) {
      const cell = cells[at] ?? "";
      if (!PLAIN_NUMBER.test(cell)) numeric.delete(name);
      if (DECIMAL_COMMA.test(cell)) this.withComma.add(name);
    }
    this.add(fieldsOf(header, cells));
  }

  fields(row: Fields): void {
    const all = this.rows.length === 0 && rowsIn(row);
    if (!all) return this.add(row);
    [this.unit, this.line] = ["row", 0];
    for (const each of all) {
      this.line++;
      this.add(each);
    }
  }

  result(): DataFile {
    const { file, columns, rows, lines, unit } = this;
    if (rows.length === 0) throw new InputError("It has no rows.");
    const digest = `${rows.length}-${this.hash.toString(16)}`;
    const numeric = Object.fromEntries(
      [...this.numeric].map((name) => [name, this.withComma.has(name) ? "," : "."] as const),
    );
    return { file, digest, columns, rows, lines, unit, numeric };
  }

  private placeOf(spelled: string): number {
    const name = spelled.trim();
    let place = this.columns.findIndex((column) => sameColumn(column, name));
    if (place < 0 && !INDEX.test(name)) place = this.columns.push(name) - 1;
    this.sorted = this.columns
      .map((column, at) => ({ key: normalName(column), at }))
      .sort((a, b) => (a.key < b.key ? -1 : 1));
    this.places.set(spelled, place);
    return place;
  }

  /** The hash covers what the cells say, so that a file keeps it in every format. */
  private add(row: Fields): void {
    const cells: unknown[] = [];
    for (const [name, cell] of Object.entries(row)) {
      const place = this.places.get(name) ?? this.placeOf(name);
      if (place >= 0) cells[place] = storable(name, cell);
    }
    const before = this.hash;
    for (const { key, at } of this.sorted) {
      const text = meaningOf(cells[at] ?? "");
      if (text) this.hash = hashText(text, hashText(key, this.hash));
    }
    if (this.hash !== before) this.store(JSON.stringify(cells));
  }

  private store(json: string): void {
    // A letter of a string takes at most three bytes.
    if (this.free.length < 3 * json.length)
      this.free = new Uint8Array(Math.max(BLOCK_BYTES, 3 * json.length));
    const { written } = ENCODER.encodeInto(json, this.free);
    this.rows.push(this.free.subarray(0, written));
    this.free = this.free.subarray(written);
    this.lines.push(this.line);
  }
}

/** A header is the first line that names a prompt and an answer, or a prompt, or else that fits the rows under it. */
function layoutOf(head: string, named: readonly string[]): Layout {
  const json =
    documentIn(head) ?? (/^(\s*(#|\/\/|```).*)*\s*[[{]/.test(head) && ({ kind: "lines" } as const));
  if (json) return json;
  const isPrompt = (name: string): boolean =>
    goesBy("prompt", name) || named.some((own) => own && sameColumn(own, name));
  const lines = head.split(/\r\n?|\n/);
  const above = lines.findIndex((line) => line.trim() !== "");
  const lone: Layout = { kind: "table", names: [bare(lines[above])], delimiter: "\0", above };
  return (
    tableIn(head, (names) => names.some(isPrompt) && names.some((name) => goesBy("answer", name))) ??
    tableIn(head, (names) => names.some(isPrompt)) ??
    (isPrompt(lone.names[0])
      ? lone
      : tableIn(
          head,
          (names, rows) => names.filter(Boolean).length > 1 && rows()[0]?.length === names.length,
        )) ??
    lone
  );
}

async function readText(input: InputFile, name: string, named: readonly string[]): Promise<DataRows> {
  if (input.head.trim() === "") throw new InputError("It is empty.");
  const layout = layoutOf(input.head, named);
  const rows = new DataRows(name, layout);
  const [reader, strict] = [rowReader(layout, rows, rows), new TextDecoder("utf-8", { fatal: true })];
  for await (const bytes of input.bytes()) {
    try {
      if (strict.decode(bytes, { stream: true }).includes("\0")) throw new TypeError("It holds a zero byte.");
    } catch (cause) {
      throw new InputError(
        "It is neither Parquet nor text in UTF-8. In a spreadsheet, save it as “CSV UTF-8”.",
        { cause },
      );
    }
    reader.push(bytes);
  }
  reader.end();
  return rows;
}

/** `named` are columns that the user has named, by which a header under a title is known. */
export async function readDataFile(
  blob: Blob,
  name: string,
  named: readonly string[] = [],
): Promise<DataFile> {
  try {
    const input = await openInput(blobSource(name, blob), () => undefined);
    if (!input.head.startsWith("PAR1")) return (await readText(input, name, named)).result();
    const rows = new DataRows(name);
    await (await import("./parquet")).readParquet(input, rows);
    return rows.result();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${name}: ${error.message}`, { cause: error }) : error;
  }
}

/** Whether a file holds prompts with their answers, and so is no log. Rollouts have the model's replies or rewards. */
export async function looksLikeData(blob: Blob, name: string): Promise<boolean> {
  if (!/\.(jsonl?|ndjson|csv|tsv|parquet)(\.gz)?$/i.test(name)) return false;
  try {
    const input = await openInput(blobSource(name, blob), () => undefined);
    const layout = layoutOf(input.head, []);
    const names = input.head.startsWith("PAR1")
      ? await (await import("./parquet")).parquetColumns(input)
      : ("names" in layout && layout.names) || [...fieldsIn(input.head).keys()];
    const isAnswer = (column: string): boolean => goesBy("answer", column) || /^(role|from)$/.test(column);
    return (
      names.some((each) => goesBy("prompt", each)) &&
      names.some(isAnswer) &&
      !names.some((each) => OF_A_LOG.test(normalName(each)))
    );
  } catch {
    return false;
  }
}
