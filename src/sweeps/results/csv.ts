import Papa from "papaparse";

/** A spreadsheet would run a cell that begins with one of these. Numbers are not text, and stay as they are. */
const OPTIONS = { escapeFormulae: /^[=+\-@\t\r]/, newline: "\n" };

/** Rows of CSV, each ending its line, so that parts can be joined. */
export function csvLines(rows: readonly unknown[][]): string {
  return rows.length > 0 ? `${Papa.unparse([...rows], OPTIONS)}\n` : "";
}
