/** The cells and numbers of one line, as people type them or spreadsheets save them. */
import Papa from "papaparse";
import { quoted } from "../phrases/words";

export const FORM = "Write one arm a line, as in: Trader, 1, 25%";

/** Why a line cannot be read, in words that follow its number. */
export class Unreadable extends Error {}

const NUMBER = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;

export function bare(cell: string): string {
  return cell.replace(/[$€£%\s]/g, "").replace("−", "-");
}

export function isNumber(cell: string): boolean {
  return bare(cell)
    .split("/", 3)
    .every((part) => NUMBER.test(part));
}

export function numberIn(cell: string, inPercent = false): number {
  const parts = bare(cell).split("/");
  if (!isNumber(cell) || parts.length > 2 || /\d\s+\d{1,2}\b/.test(cell))
    throw new Unreadable(`${quoted(cell)} is not a number. ${FORM}`);
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(parts[0]))
    throw new Unreadable(
      `${quoted(cell)} may be ${parts[0].replace(",", "")} or ${parts[0].replace(",", ".")}; write the one you mean`,
    );
  const [top, bottom = 1] = parts.map((part) => Number(part.replace(",", ".")));
  return Number((top / bottom / (inPercent || cell.includes("%") ? 100 : 1)).toPrecision(15));
}

function split(line: string, delimiter: string): string[] {
  const [cells = []] = Papa.parse<string[]>(line, { delimiter }).data;
  return cells.map((cell) => cell.replace(/\s+/g, " ").trim());
}

/** Where something other than a bare comma separates the cells, a comma between digits is a decimal one. */
function splitAtCommas(line: string, unquoted: string): string[] {
  const typed = /,\s|[:=]\s*[-+\d.$€£]/.test(unquoted) && !/\D,[^\s,]/.test(unquoted);
  if (!typed) return split(line, ",");
  const separators = /"[^"]*"|(?<!\d),\s*|,(?!\d)\s*|[:=]\s*(?=[-+\d.$€£])/g;
  return split(
    line.replace(separators, (part) => (part[0] === '"' ? part : "\t")),
    "\t",
  );
}

/** A semicolon, tab or bar separates the cells, unless only commas bring out a number: then it is part of a name. */
export function cellsOf(line: string): string[] {
  const unquoted = line.replace(/"[^"]*"/g, "_");
  const delimiter = ["\t", ";", "|"].find((one) => unquoted.trim().includes(one));
  const atCommas = splitAtCommas(line, unquoted);
  if (!delimiter) return atCommas;
  const cells = split(line, delimiter);
  return !cells.some(isNumber) && atCommas.some(isNumber) ? atCommas : cells;
}
