// The one reader of text, for metrics and for rollouts. It is fed a file's bytes in pieces of any size, as they
// come, and hands over each row as soon as that is whole.
import Papa from "papaparse";
import { InputError } from "../../config/errors";
import { isFields, type Fields } from "./cells";
import type { Flaws } from "./flaws";
import type { Reader } from "./input";
import { DocumentRows } from "./json";
import type { Layout, TableLayout } from "./layout";

/** Small enough that what is made of one piece is collected young. */
const PIECE_BYTES = 2 ** 16;

/** Takes the rows of whichever layout the file has. `ended` is false for a last row that may have been cut short. */
export interface RowSink {
  /** A longer line is never held, and is left out. */
  readonly longest: number;
  text(line: string, ended: boolean): void;
  cells(cells: string[], ended: boolean): void;
  fields(fields: Fields): void;
  /** Is told of an entry of a document that has no fields. */
  stray?(): void;
}

interface TextRows {
  write(text: string): void;
  end(): void;
}

class LineRows implements TextRows {
  private rest = "";
  private tooLong = false;

  constructor(
    private readonly flaws: Flaws,
    private readonly sink: RowSink,
  ) {}

  write(text: string): void {
    const { flaws, sink } = this;
    let from = 0;
    for (let end = text.indexOf("\n"); end >= 0; end = text.indexOf("\n", (from = end + 1))) {
      flaws.line++;
      if (!this.tooLong) sink.text(this.rest + text.slice(from, end), true);
      this.rest = "";
      this.tooLong = false;
    }
    if (!this.tooLong) this.rest += text.slice(from);
    if (this.rest.length <= sink.longest) return;
    [this.rest, this.tooLong] = ["", true];
    flaws.note(
      "long",
      () => `One line was left out for being over ${sink.longest.toLocaleString("en")} characters long.`,
    );
  }

  end(): void {
    if (this.rest.trim() === "") return;
    this.flaws.line++;
    this.sink.text(this.rest, false);
  }
}

/** A row of CSV that is longer than this has lost its closing quote. */
const LONGEST_ROW = 4e6;

class TableRows implements TextRows {
  private readonly parser: Papa.Parser;
  private rest = "";

  constructor(
    layout: TableLayout,
    private readonly flaws: Flaws,
    private readonly sink: RowSink,
  ) {
    flaws.line = layout.above + 1;
    // On short rows, its fast mode is the slower one.
    this.parser = new Papa.Parser({ delimiter: layout.delimiter, newline: "\n", fastMode: false });
  }

  write(more: string): void {
    const { flaws } = this;
    this.rest += more;
    const { data, errors, meta }: Papa.ParseResult<string[]> = this.parser.parse(this.rest, 0, true);
    const broken = errors.find(({ row = 0 }) => row < data.length);
    this.rest = this.rest.slice(meta.cursor);
    if (broken || this.rest.length > LONGEST_ROW) {
      const line = flaws.line + 1 + (broken?.row ?? data.length);
      throw new InputError(`Line ${line} has a quote that is not closed or not doubled.`);
    }
    for (const cells of data) this.take(cells, true);
  }

  end(): void {
    const { flaws, rest } = this;
    const { data, errors }: Papa.ParseResult<string[]> = this.parser.parse(rest, 0, false);
    if (errors.length === 0) return this.take(data[0] ?? [], rest.endsWith('"'));
    flaws.line++;
    if (!rest.includes("\n")) return flaws.noteCut();
    flaws.note("quote", (line) => `${line} has a quote that is not closed, so the rest was left out.`);
  }

  private take(cells: string[], ended: boolean): void {
    this.flaws.line++;
    if (!cells[0]?.trim() && cells.every((cell) => cell.trim() === "")) return;
    this.sink.cells(cells, ended);
  }
}

/** Refuses a row that has more cells than its header. */
export function checkWidth(cells: readonly string[], width: number, line: number): void {
  if (cells.length <= width || cells.slice(width).every((cell) => cell.trim() === "")) return;
  throw new InputError(
    `Line ${line} has ${cells.length} cells, and the header ${width}. Put quotes around a cell that holds the separator, and semicolons or tabs between numbers with decimal commas.`,
  );
}

export function fieldsOf(names: readonly string[], cells: readonly unknown[]): Fields {
  return Object.fromEntries(names.map((name, at) => [name, cells[at]]));
}

function textRows(layout: Layout, flaws: Flaws, sink: RowSink): TextRows {
  if (layout.kind === "lines") return new LineRows(flaws, sink);
  if (layout.kind === "table") return new TableRows(layout, flaws, sink);
  return new DocumentRows(layout.path, flaws, (value) => {
    if (isFields(value)) sink.fields(value);
    else if (layout.names && Array.isArray(value)) sink.fields(fieldsOf(layout.names, value));
    else sink.stray?.();
  });
}

/** A carriage return ends a line too, so each redrawing of a progress bar is one. */
export function rowReader(layout: Layout, flaws: Flaws, sink: RowSink): Reader {
  const [decoder, rows] = [new TextDecoder(), textRows(layout, flaws, sink)];
  let afterReturn = false;
  // The lines above the rows, of which a table's header is the last.
  let above = layout.kind === "lines" ? 0 : layout.above + Number(layout.kind === "table");
  return {
    push(bytes) {
      for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
        const text = decoder.decode(bytes.subarray(at, at + PIECE_BYTES), { stream: true });
        let lines = text.slice(afterReturn && text[0] === "\n" ? 1 : 0).replace(/\r\n?/g, "\n");
        for (; above > 0 && lines.includes("\n"); above--) lines = lines.slice(lines.indexOf("\n") + 1);
        if (above === 0) rows.write(lines);
        afterReturn = text.endsWith("\r");
      }
    },
    end: () => rows.end(),
  };
}
