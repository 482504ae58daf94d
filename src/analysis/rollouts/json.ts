// Rows in JSON: a line each, a list of them, or a Weights & Biases table. None is held whole.
import { InputError } from "../../schema/errors";
import type { Row } from "./columns";
import type { RowReader } from "./rows";

/** ms-swift writes a whole step on one line. */
const MAX_ROW_LENGTH = 100e6;
const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const STRING_OR_NON_FINITE = new RegExp(`${STRING}|-?Infinity|NaN`, "g");
const TABLE = new RegExp(String.raw`^\s*\{[^[]*"columns"\s*:\s*(\[\s*(?:${STRING}\s*,?\s*)*\])`);
/** A name, and how its value begins. A quote inside a string has a backslash before it, and so cannot match. */
const FIELD = /[{,]\s*"([^"\\]{1,80})"\s*:\s*(\[\s*[-\d]|\S)/g;
/** The first row, after any comments. */
const FIRST_ROW = /^(?:\s*(?:#|\/\/).*[\r\n])*\s*(?:\[\s*)?\{\s*"/;

/** Python writes NaN and Infinity, which JSON lacks. Undefined if the text is not JSON for another reason. */
function parse(text: string): unknown {
  for (const mend of [false, true]) {
    try {
      return JSON.parse(
        mend ? text.replace(STRING_OR_NON_FINITE, (found) => (found[0] === '"' ? found : "null")) : text,
      );
    } catch {
      continue;
    }
  }
  return undefined;
}

/** The columns of a Weights & Biases table, if the file begins as one. */
export function tableColumns(head: string): string[] | undefined {
  const listed = TABLE.exec(head)?.[1];
  return listed === undefined ? undefined : (parse(listed) as string[] | undefined);
}

/** The fields at the start of a file of JSON rows, and whether each could hold text. The first row may be cut. */
export function fieldsIn(head: string): Map<string, { isText: boolean }> {
  const fields = FIRST_ROW.test(head) ? [...head.matchAll(FIELD)] : [];
  return new Map(
    fields.reverse().map(([, name, value]) => [name, { isText: ['"', "[", "{"].includes(value) }]),
  );
}

function checkLength(text: string): string {
  if (text.length > MAX_ROW_LENGTH)
    throw new InputError(`A row is over the limit of ${MAX_ROW_LENGTH / 1e6} MB.`);
  return text;
}

async function* lines(texts: AsyncIterable<string>): AsyncGenerator<string[]> {
  let rest = "";
  for await (const text of texts) {
    const found = text.split(/[\r\n]/);
    found[0] = checkLength(rest + found[0]);
    rest = found.pop()!;
    yield found;
  }
  yield [rest];
}

/** The objects and lists that lie inside `depth` others, each as text. What the file's end cuts short comes last. */
async function* valuesAt(depth: number, texts: AsyncIterable<string>): AsyncGenerator<string[]> {
  let [open, quoted, escaped, rest] = [0, false, false, ""];
  for await (const text of texts) {
    const found: string[] = [];
    let start = 0;
    for (let at = 0; at < text.length; at++) {
      const letter = text[at];
      if (escaped) escaped = false;
      else if (letter === '"') quoted = !quoted;
      else if (quoted) escaped = letter === "\\";
      else if (letter === "{" || letter === "[") {
        if (open++ === depth) start = at;
      } else if ((letter === "}" || letter === "]") && --open === depth) {
        found.push(rest + text.slice(start, at + 1));
        rest = "";
      }
    }
    if (open > depth) rest = checkLength(rest + text.slice(start));
    yield found;
  }
  yield [rest];
}

function rowTexts(head: string, texts: AsyncIterable<string>): AsyncGenerator<string[]> {
  if (tableColumns(head)) return valuesAt(2, texts);
  if (/^\s*\[\s*\{/.test(head)) return valuesAt(1, texts);
  return /^\s*\{[ \t]*[\r\n]/.test(head) ? valuesAt(0, texts) : lines(texts);
}

export async function readJson(head: string, texts: AsyncIterable<string>, reader: RowReader): Promise<void> {
  const names = tableColumns(head);
  let previous = "";
  for await (const found of rowTexts(head, texts)) {
    for (const text of found) {
      if (text.trim() === "") continue;
      const value = parse(text.trim());
      if (typeof value !== "object" || value === null) reader.omit("unreadable");
      else if (!Array.isArray(value)) {
        // ms-swift writes its last step's lists again when training ends.
        if (text !== previous || !Array.isArray((value as Row).step)) reader.read(value as Row);
      } else if (names) reader.read(Object.fromEntries(names.map((name, index) => [name, value[index]])));
      else reader.omit("unreadable");
      previous = text;
    }
  }
}
