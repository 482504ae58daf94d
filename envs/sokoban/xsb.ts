/** Finds the levels in a pasted text. XSB's symbols and RAGEN's never clash, so one reader takes both. */
import { linesOf } from "../own/problems";
import { labelsOf } from "./titles";

/** A level as it was written, in RAGEN's symbols where they are known. Its rows may be ragged. */
export interface Written {
  /** Where it begins in the text, from 1. */
  readonly line: number;
  /** Its own number or quoted title, if the text gives one. */
  readonly label?: string;
  readonly rows: readonly string[];
}

export const SYMBOLS = "#_OXPS√";
const FROM_XSB: Record<string, string> = {
  " ": "_",
  "-": "_",
  ".": "O",
  $: "X",
  "@": "P",
  "+": "S",
  "*": "√",
};
const UNKNOWN = /[^-#_OXPS√.$@+*\s,;]/gi;
const MOST_TYPOS = 2;

/** The rows of one line: without a comment or quotes, and with run lengths such as `4#|#@$.#` written out. */
function rowsIn(line: string): string[] {
  return line
    .replace(/(^|\s);(?![-#_OXPS√.$@+*;]*[#;]$).*/i, "")
    .replace(/^\s*(["'])(.*)\1,?\s*$/, "$2")
    .replace(/(\d{1,2})(\D)/g, (_, count: string, symbol: string) => symbol.repeat(Number(count)))
    .split(/\||\\n/)
    .map((row) => row.trimEnd())
    .filter(Boolean);
}

/** A row with a slip in it is still a row, so that the slip is named and not taken for a title. */
function isRow(text: string): boolean {
  const unknown = text.match(UNKNOWN)?.length ?? 0;
  return unknown === 0 ? /[#@$]/.test(text) : unknown <= MOST_TYPOS && /^[\s_-]*#.*#$/.test(text);
}

/** One character a cell. Papers and spreadsheets put a space, a tab or a comma between cells. */
function cellsOf(rows: readonly string[]): string[] {
  const separated = rows.every((row) => !/[^\s,;]{2}/.test(row));
  return rows.map((row) => {
    const cells = separated
      ? row.split(/[\t,;]/.test(row.trim()) ? /[\t,;]/ : / +/).map((cell) => cell.trim() || " ")
      : [...row.replace(/[,;]+$/, "").replaceAll("\t", " ".repeat(8))];
    return cells
      .map((cell) => FROM_XSB[cell] ?? (SYMBOLS.includes(cell.toUpperCase()) ? cell.toUpperCase() : cell))
      .join("");
  });
}

export function findLevels(text: string): Written[] {
  const texts = linesOf(text);
  const lines = texts.map((line) => {
    const rows = rowsIn(line);
    return { rows: rows.every(isRow) ? rows : [], blank: line.trim() === "" };
  });
  // Some mail programs and chats put a blank line after every line.
  const doubleSpaced = lines.every(({ rows }, index) => rows.length === 0 || !lines[index + 1]?.rows.length);
  const levels: { line: number; lastLine: number; rows: string[] }[] = [];
  let open = false;
  lines.forEach(({ rows, blank }, index) => {
    const isWhole = rows.length > 2 && !open;
    if (rows.length > 0 && !open) levels.push({ line: index + 1, lastLine: 0, rows: [] });
    if (rows.length > 0) levels[levels.length - 1].lastLine = index + 1;
    for (const row of rows) levels[levels.length - 1].rows.push(row);
    open = rows.length > 0 ? !isWhole : open && doubleSpaced && blank && !lines[index - 1].blank;
  });
  // A lone line of # is a rule between levels.
  const found = levels.filter(({ rows }) => rows.length > 1 || /[^#\s]/.test(rows[0]));
  const ends = [0, ...found.map(({ lastLine }) => lastLine)];
  const labels = labelsOf(ends.map((end, i) => texts.slice(end, found[i] && found[i].line - 1)));
  return found.map(({ line, rows }, i) => ({ line, label: labels[i], rows: cellsOf(rows) }));
}
