// How a file of text lays out its rows, as told from its head.
import Papa from "papaparse";
import { bare } from "./cells";
import { parseJson } from "./json";

/** CSV under a header, which has `above` lines over it. */
export interface TableLayout {
  readonly kind: "table";
  readonly names: readonly string[];
  readonly delimiter: string;
  readonly above: number;
}

/** JSON that runs over many lines. Its rows lie at `path`, and are lists of cells if it has `names`. */
export interface DocumentLayout {
  readonly kind: "document";
  readonly path: string;
  readonly above: number;
  readonly names?: readonly string[];
}

export type Layout = TableLayout | DocumentLayout | { readonly kind: "lines" };

const DELIMITERS = [",", ";", "\t", "|"];
/** A title or remarks may stand above the header. Further down, such a line is more likely printed code. */
const LINES_ABOVE = 30;
/** No header follows a line of JSON, or one such as `step:1 - loss:0.5`. */
const NO_HEADER = /^\s*\{\s*"|step: ?\d+ - /;

/** The first line near the top that, at some delimiter, has names that are wanted over the rows that follow it. */
export function tableIn(
  head: string,
  wants: (names: string[], rows: () => string[][]) => boolean,
): TableLayout | undefined {
  const lines = head.split(/\r\n?|\n/);
  for (let above = 0, written = 0; above < lines.length && written < LINES_ABOVE; above++) {
    const line = lines[above];
    if (NO_HEADER.test(line)) break;
    if (/^[^#]*\w/.test(line)) written++;
    for (const delimiter of DELIMITERS.filter((mark) => line.includes(mark))) {
      const rowsOf = (text: string): string[][] =>
        Papa.parse<string[]>(text, { delimiter, newline: "\n", preview: 10, skipEmptyLines: "greedy" }).data;
      const names = rowsOf(line)[0]?.map(bare) ?? [];
      if (names.length > 1 && wants(names, () => rowsOf(lines.slice(above + 1).join("\n"))))
        return { kind: "table", names, delimiter, above };
    }
  }
  return undefined;
}

/** A Weights & Biases table. */
const COLUMNS = /^\s*\{[^[]*"columns"\s*:\s*(\[\s*(?:"[^"\\]*(?:\\.[^"\\]*)*"\s*,?\s*)*\])/;
/** The first list of objects in one object, unless those are the messages of a chat. */
const WRAPPED_LIST = /^\s*\{[^[]*"(\w+)"\s*:\s*\[\s*\{(?!\s*"(?:role|content|from)")/;
/** A name, and how its value begins. A quote inside a string has a backslash before it, and so cannot match. */
const FIELD = /[{,]\s*"([^"\\]{1,80})"\s*:\s*(\[\s*[-\d]|\S)/g;
/** Comments or a Markdown fence above JSON. */
const ABOVE = /^(?:\s*(?:#|\/\/|```).*(?:\r\n?|\n))*/;

/** The fields at the start of a file of JSON, and whether each can hold text. The first row may be cut. */
export function fieldsIn(head: string): Map<string, { isText: boolean }> {
  const fields = /^\s*(\[\s*)?\{\s*"/.test(head.replace(ABOVE, "")) ? [...head.matchAll(FIELD)] : [];
  const texts = new Set(fields.flatMap(([, name, value]) => ('"[{'.includes(value) ? name : [])));
  return new Map(fields.map(([, name]) => [name, { isText: texts.has(name) }]));
}

export function documentIn(head: string): DocumentLayout | undefined {
  const text = head.replace(ABOVE, "");
  const above = head.slice(0, head.length - text.length).split(/\r\n?|\n/).length - 1;
  const at = (path: string, names?: string[]): DocumentLayout => ({ kind: "document", path, above, names });
  const names = parseJson(COLUMNS.exec(text)?.[1] ?? "") as string[] | undefined;
  if (names) return at("$.data.*", names);
  if (/^\s*\[\s*\{/.test(text)) return at("$.*");
  if (/^\s*\{[^]*?"log_history"\s*:\s*\[/.test(text)) return at("$.log_history.*");
  if (/^\s*\{\s*"schema"\s*:\s*\{\s*"fields"/.test(text)) return at("$.data.*");
  const list = /\}\s*[\r\n]\s*\{/.test(text) ? undefined : WRAPPED_LIST.exec(text)?.[1];
  if (list) return at(`$.${list}.*`);
  return /^\s*\{[ \t]*[\r\n]/.test(text) ? at("$") : undefined;
}
