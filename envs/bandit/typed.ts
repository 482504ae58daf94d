/** Reads arms as people type them or spreadsheets save them: a name, a payoff and perhaps its chance, one a line. */
import Papa from "papaparse";
import { describeSplit, linesOf } from "../own/problems";
import { type Arm, armFault, pairsOf, restoreArms } from "./own";

export interface TypedArms {
  readonly arms: readonly Arm[];
  /** What training will do with them. */
  readonly notes: readonly string[];
  /** The value of `bandit.arms`. */
  readonly stored: string;
}

/** Which cell holds what, as a header says. */
interface Columns {
  readonly name: number;
  readonly pays: number;
  readonly chance: number;
  readonly inPercent: boolean;
}

const NUMBER = /^[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?$/i;
const HEADINGS = {
  name: /^(arm|arm.?name|name|label|option)s?$/i,
  chance: /chance|prob|likel|percent|%|^p$/i,
  pays: /pay|reward|prize|amount|value/i,
};
/** Far more than any list of arms takes. */
const MAX_LENGTH = 20_000;
const FORM = "Write one arm a line, as in: Trader, 1, 25%";

/** Why a line cannot be read, in words that follow its number. */
class Unreadable extends Error {}

function split(line: string, delimiter: string): string[] {
  return Papa.parse<string[]>(line, { delimiter }).data[0] ?? [];
}

/** Where something other than a bare comma separates the cells, a comma between digits is a decimal one. */
function cellsOf(line: string): string[] {
  const unquoted = line.replace(/"[^"]*"/g, "_");
  const delimiter = [";", "\t", "|"].find((one) => unquoted.trim().includes(one));
  const typed = /,\s|[:=]\s*[-+\d.$€£]/.test(unquoted) && !/\D,[^\s,]/.test(unquoted);
  const cells = delimiter
    ? split(line, delimiter)
    : typed
      ? split(
          line.replace(/"[^"]*"|(?<!\d),\s*|,(?!\d)\s*|[:=]\s*(?=[-+\d.$€£])/g, (part) =>
            part[0] === '"' ? part : "\t",
          ),
          "\t",
        )
      : split(line, ",");
  return cells.map((cell) => cell.replace(/\s+/g, " ").trim());
}

function bare(cell: string): string {
  return cell.replace(/[$€£%\s]/g, "").replace("−", "-");
}

function isNumber(cell: string): boolean {
  return bare(cell)
    .split("/", 3)
    .every((part) => NUMBER.test(part));
}

function numberIn(cell: string, inPercent = false): number {
  const parts = bare(cell).split("/");
  if (!isNumber(cell) || parts.length > 2 || /\d\s+\d{1,2}\b/.test(cell))
    throw new Unreadable(`“${cell}” is not a number. ${FORM}`);
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(parts[0]))
    throw new Unreadable(
      `“${cell}” may be ${parts[0].replace(",", "")} or ${parts[0].replace(",", ".")}; write the one you mean`,
    );
  const [top, bottom = 1] = parts.map((part) => Number(part.replace(",", ".")));
  return Number((top / bottom / (inPercent || cell.includes("%") ? 100 : 1)).toPrecision(15));
}

function columnsOf(cells: readonly string[]): Columns | undefined {
  const chance = cells.findIndex((cell) => HEADINGS.chance.test(cell));
  const [name, pays] = [HEADINGS.name, HEADINGS.pays].map((heading) =>
    cells.findIndex((cell, index) => index !== chance && heading.test(cell)),
  );
  if (cells.filter(Boolean).length < 2 || cells.some(isNumber) || Math.max(name, pays, chance) < 0)
    return undefined;
  // Columns that the header calls something else keep their usual order.
  const rest = [...cells.keys()].filter((index) => cells[index] && ![name, pays, chance].includes(index));
  const orNext = (index: number): number => (index >= 0 ? index : (rest.shift() ?? -1));
  return {
    name: orNext(name),
    pays: orNext(pays),
    chance: pays >= 0 ? chance : orNext(chance),
    inPercent: /%|percent/i.test(cells[chance] ?? ""),
  };
}

/** A lone percentage is the chance of a payoff of 1. */
function armOf(name: string, pays = "", chance = "", inPercent = false): Arm {
  if (!pays) throw new Unreadable(`“${name}” has no payoff. ${FORM}`);
  if (pays.includes("%") && !chance.includes("%")) [pays, chance] = [chance, pays];
  return [name, pays ? numberIn(pays) : 1, chance ? numberIn(chance, inPercent) : 1];
}

/** Without a header, cells go by their order, and a bare comma between digits can be read in two ways. */
function unheadedArm(line: string, cells: readonly string[]): Arm {
  const [name, ...numbers] = cells.slice(cells.findIndex(Boolean), cells.findLastIndex(Boolean) + 1);
  const doubtful = /^[^,;\t|:=]*(?:,0,\d+| \d+,\d+%?)$/.test(line.trim());
  if (doubtful || (numbers.length > 2 && numbers.every(isNumber)))
    throw new Unreadable(
      "a comma between digits may be a decimal comma or a separator; put semicolons between the columns",
    );
  if (numbers.length > 2) throw new Unreadable(`it has ${numbers.length + 1} columns. ${FORM}`);
  if (isNumber(name) && (numbers.length === 0 || !cells[0]))
    throw new Unreadable(`the arm has no name. ${FORM}`);
  return armOf(name, numbers[0], numbers[1]);
}

function rowsOf(text: string): { number: number; line: string; cells: string[] }[] {
  const rows = linesOf(text)
    .map((line, index) => ({ number: index + 1, line, cells: cellsOf(line) }))
    .filter(
      ({ line, cells }) =>
        cells.some((cell) => /[^-:=]/.test(cell)) && !/^\s*(#\s|\/\/|sep=|```|"?totals?"?[,;\t])/i.test(line),
    );
  if (rows.some(({ cells }) => cells.length > 1)) return rows;
  // With no separator anywhere, a line is a name, a space and one number.
  return rows.map((row) => ({
    ...row,
    cells: /^(.*[^\d%]) (\S*\d%?)$/.exec(row.cells[0])?.slice(1) ?? row.cells,
  }));
}

/** Throws an error that names the line, if any line cannot be read: leaving out an arm would change the task. */
export function readPayoffs(text: string): TypedArms {
  if (text.length > MAX_LENGTH)
    throw new Error(`A list of arms has at most ${MAX_LENGTH.toLocaleString("en")} characters.`);
  const rows = rowsOf(text);
  const header = rows.findIndex(({ cells }) => columnsOf(cells));
  const columns = header < 0 ? undefined : columnsOf(rows[header].cells);
  // Whatever stands above the header, or alone on a line above the first arm, is a title.
  const first = columns ? header + 1 : rows.findIndex(({ cells }) => cells.filter(Boolean).length > 1);
  const broken = !columns && rows.slice(0, first + 1).find(({ line }) => /^\s*"[^"]*$/.test(line));
  if (broken) throw new Error(`Line ${broken.number}: a quote does not close on its line. ${FORM}.`);
  const decimalCommas = rows.some(({ cells }) => cells.some((cell) => cell.includes(",") && isNumber(cell)));
  const arms: Arm[] = [];
  for (const { number, line, cells } of rows.slice(Math.max(0, first))) {
    if (columnsOf(cells) && String(cells) === String(rows[header].cells)) continue;
    try {
      if (columns && cells.findLastIndex(Boolean) >= rows[header].cells.length)
        throw new Unreadable(
          "it has more columns than the header; with decimal commas, put semicolons between the columns",
        );
      const grouped = decimalCommas && cells.find((cell) => /^[+-]?[1-9]\d{0,2}\.\d{3}$/.test(bare(cell)));
      if (grouped)
        throw new Unreadable(
          `beside decimal commas, the point in “${grouped}” may mark thousands; write it without`,
        );
      const arm = columns
        ? armOf(
            cells[columns.name] ?? "",
            columns.pays < 0 ? "1" : cells[columns.pays],
            cells[columns.chance],
            columns.inPercent,
          )
        : unheadedArm(line, cells);
      const fault = armFault(arm, arms);
      if (fault) throw new Unreadable(fault);
      arms.push(arm);
    } catch (error) {
      throw error instanceof Unreadable ? new Error(`Line ${number}: ${error.message}.`) : error;
    }
  }
  if (arms.length < 2)
    throw new Error(`A bandit needs at least two arms, and this has ${arms.length}. ${FORM}.`);
  const pairs = pairsOf(arms).length;
  if (pairs === 0) throw new Error("Every arm pays the same on average, so there is nothing to learn.");
  const notes = [
    "Each problem offers two arms whose averages differ. Pulling the better one counts as success.",
    describeSplit(pairs, "pair"),
  ];
  return { arms, notes, stored: JSON.stringify(arms) };
}

/** The stored arms as someone would type them. */
export function armsText(stored: string): string {
  return Papa.unparse([["Name", "Pays", "Chance"], ...restoreArms(stored)], {
    delimiter: ";",
    newline: "\n",
  });
}
