// Rows in CSV, where a quoted reply may run over many lines.
import Papa from "papaparse";
import { InputError, quote } from "../../schema/errors";
import { findColumns, type ColumnMap } from "./columns";
import type { RowReader } from "./rows";

const DELIMITERS = [",", ";", "\t", "|"];
/** A title or remarks may stand above the header. */
const LINES_ABOVE = 20;
const MAX_ROW_LENGTH = 4e6;

export interface Header {
  readonly names: readonly string[];
  readonly delimiter: string;
  readonly newline: "\n" | "\r";
  /** Where its line begins. */
  readonly offset: number;
}

/** Without padding, and without the quotes that padding hides from the parser. */
function bare(cell: string): string {
  return cell
    .trim()
    .replace(/^"(.*)"$/, "$1")
    .trim();
}

/** The line near the top that names a prompt and a reply. In a table of metrics those would be lengths. */
export function findHeader(head: string, map: ColumnMap): Header | undefined {
  let offset = 0;
  for (const line of head.split(/(?<=\n|\r(?!\n))/, LINES_ABOVE)) {
    const newline = line.endsWith("\r") ? "\r" : "\n";
    // A line that begins with a bar is of a table that a trainer printed.
    for (const delimiter of DELIMITERS.filter((mark) => line.includes(mark) && !line.startsWith("|"))) {
      const rowsOf = (text: string, preview: number): string[][] =>
        Papa.parse<string[]>(text, { delimiter, newline, preview }).data;
      const names = rowsOf(line.trimEnd(), 1)[0]?.map(bare) ?? [];
      const columns = findColumns(names, map);
      if (!columns) continue;
      const cells = rowsOf(head.slice(offset + line.length), 10).filter(({ length }) => length > 1);
      const texts = cells.flatMap((row) =>
        [columns.prompt, columns.reply].map((name) => row[names.indexOf(name!)]),
      );
      if (texts.length === 0 || texts.some((text) => text && Number.isNaN(Number(text.replace(",", ".")))))
        return { names, delimiter, newline, offset };
    }
    offset += line.length;
  }
  return undefined;
}

export async function readCsv(
  header: Header,
  texts: AsyncIterable<string>,
  reader: RowReader,
): Promise<void> {
  const { names, delimiter, newline } = header;
  const twice = names.find((name, index) => name !== "" && names.indexOf(name) < index);
  if (twice) throw new InputError(`Two columns are named ${quote(twice)}; remove one.`);
  const named = names.findLastIndex((name) => name !== "") + 1;
  const parser = new Papa.Parser({ delimiter, newline, fastMode: false });
  let row = 0;
  const unclosed = (): InputError =>
    new InputError(
      `Row ${row + 1}, counting from the header, has a quote that is not closed or not doubled.`,
    );

  /** Reads the whole rows of this text, and gives what is left. */
  const read = (text: string): string => {
    const { data, errors, meta }: Papa.ParseResult<string[]> = parser.parse(text, 0, true);
    const broken = errors[0]?.row;
    for (const [index, cells] of data.entries()) {
      if (index === broken) throw unclosed();
      row++;
      if (
        cells.every((cell) => cell.trim() === "") ||
        names.every((name, at) => name === bare(cells[at] ?? ""))
      )
        continue;
      if (cells.slice(names.length).some((cell) => cell.trim() !== "")) {
        throw new InputError(
          `Row ${row}, counting from the header, has ${cells.length} cells, and the header ${named}. A cell that holds ${quote(delimiter)} needs quotes around it.`,
        );
      }
      if (cells.length < named - 1) reader.omit("unreadable");
      else reader.read(Object.fromEntries(names.map((name, at) => [name, cells[at]])));
    }
    if (text.length - meta.cursor > MAX_ROW_LENGTH) throw unclosed();
    return text.slice(meta.cursor);
  };

  let [rest, above] = ["", header.offset];
  for await (const text of texts) {
    rest = read(rest + text.slice(above));
    above = Math.max(0, above - text.length);
  }
  if (read(rest + newline).trim() !== "") reader.omit("unreadable");
}
