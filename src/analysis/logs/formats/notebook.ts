// What a notebook printed or displayed, in its .ipynb file or in the log that Kaggle keeps of it.
import { isFields, type Fields } from "../../read/cells";

/** A notebook keeps text whole, or as a list of its lines. */
const joined = (text: unknown): string => [text ?? ""].flat().join("");

export function isNotebook(head: string): boolean {
  return /^\s*(\{[^]*?"cell_type"|\[\s*\{[^]{0,200}?"stream_name")\s*:/.test(head);
}

/** Each table as its rows of cells. */
function tablesIn(html: string): string[][][] {
  const inside = (text: string, tag: string): string[] =>
    text.split(new RegExp(`<${tag}\\b[^<>]*>`, "i")).slice(1);
  return inside(html, "table").map((table) =>
    inside(table, "tr").map((row) =>
      inside(row, "t[hd]").map((cell) => cell.replace(/<[^<>]*>/g, "").trim()),
    ),
  );
}

/** Of one cell, or of one entry of Kaggle's log. */
export function outputsOf(entry: Fields): { printed: string; tables: string[][][] } {
  if ("stream_name" in entry) return { printed: joined(entry.data), tables: [] };
  const outputs = [entry.outputs].flat().filter(isFields);
  return {
    printed: outputs.map(({ text }) => joined(text)).join(""),
    tables: outputs.flatMap(({ data }) => (isFields(data) ? tablesIn(joined(data["text/html"])) : [])),
  };
}
