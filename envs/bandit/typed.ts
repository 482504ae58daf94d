/** Reads arms as people type them or spreadsheets save them: a name, a payoff and perhaps its chance, one a line. */
import Papa from "papaparse";
import { describeSplit, linesOf } from "../own/problems";
import { quoted } from "../phrases/words";
import { bare, cellsOf, FORM, isNumber, numberIn, Unreadable } from "./cells";
import { type Columns, columnsOf, headingCount } from "./columns";
import { type Arm, armFault, pairsOf, restoreArms } from "./own";

export interface TypedArms {
  readonly arms: readonly Arm[];
  /** What was skipped, and what training will do with the arms. */
  readonly notes: readonly string[];
  /** The value of `bandit.arms`. */
  readonly stored: string;
}

interface Row {
  /** Its line in the text, from 1. */
  readonly number: number;
  readonly line: string;
  readonly cells: readonly string[];
}

/** Far more than any list of arms takes. */
const MAX_LENGTH = 20_000;

/** A comment, a code fence, or a spreadsheet's hint of its separator. */
const ASIDE = /^\s*(#\s|\/\/|sep=|```)/i;
const TOTAL = /^\s*"?totals?"?[,;\t]/i;
/** A title may end in a whole number, as "Week 3" does, but hardly in these. */
const ENDS_LIKE_AN_ARM = /(\d ?%|\s[-+]?([$€£]\d*[.,]?\d+|\d*[.,]\d+|\d+\/\d+|[\d.,]+ [\d.,/]+))$/;

/** Runs a reader of one line, and puts the line's number before its refusal. */
function atLine<T>({ number }: Row, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof Unreadable ? new Error(`Line ${number}: ${error.message}.`) : error;
  }
}

/** A lone percentage is the chance of a payoff of 1. */
function armOf(name: string, pays = "", chance = ""): Arm {
  if (!pays) throw new Unreadable(`${quoted(name)} has no payoff. ${FORM}`);
  if (pays.includes("%") && !chance.includes("%")) [pays, chance] = [chance, pays];
  return [name, pays ? numberIn(pays) : 1, chance ? numberIn(chance) : 1];
}

function headedArm({ cells }: Row, header: Row, columns: Columns): Arm {
  if (cells.findLastIndex(Boolean) >= header.cells.length)
    throw new Unreadable(
      "it has more columns than the header; with decimal commas, put semicolons between the columns",
    );
  const [name = "", chance] = [cells[columns.name], cells[columns.chance]];
  const pays = columns.pays < 0 && chance ? "1" : cells[columns.pays];
  if (!pays || !chance) return armOf(name, pays);
  return [name, numberIn(pays), numberIn(chance, columns.inPercent)];
}

/** Without a header, cells go by their order, and a bare comma between digits can be read in two ways. */
function unheadedArm({ line, cells }: Row): Arm {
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

function rowsOf(text: string): Row[] {
  const rows = linesOf(text)
    .map((line, index) => ({ number: index + 1, line, cells: cellsOf(line) }))
    .filter(({ line, cells }) => cells.some((cell) => /[^-:=]/.test(cell)) && !ASIDE.test(line));
  if (rows.some(({ cells }) => cells.length > 1)) return rows;
  // With no separator anywhere, a line is a name, a space and one number.
  return rows.map((row) => ({
    ...row,
    cells: /^(.*[^\d%]) (\S*\d%?)$/.exec(row.cells[0])?.slice(1) ?? row.cells,
  }));
}

/** The line with the most known headings is the header. Titles stand above it, or alone above the first arm. */
function partsOf(rows: readonly Row[]): { titles: Row[]; header?: Row; body: Row[] } {
  const counts = rows.map(({ cells }) => headingCount(cells));
  const most = Math.max(0, ...counts);
  if (most === 0) {
    const first = rows.findIndex(({ cells }) => cells.filter(Boolean).length > 1);
    return { titles: rows.slice(0, Math.max(0, first)), body: rows.slice(Math.max(0, first)) };
  }
  const at = counts.indexOf(most);
  const body = rows.slice(at + 1).filter(({ cells }) => String(cells) !== String(rows[at].cells));
  return { titles: rows.slice(0, at), header: rows[at], body };
}

/** A line is skipped as a title only if it is unlikely to be an arm. */
function checkTitle({ line, cells }: Row, header?: Row, columns?: Columns): void {
  const text = cells.filter(Boolean).join(" ");
  if (header && columns) {
    const numeric = [columns.pays, columns.chance].filter((column) => column >= 0);
    if (numeric.every((column) => isNumber(cells[column] ?? "")) || /\d ?%$/.test(text))
      throw new Unreadable(`it looks like an arm, but stands above the header in line ${header.number}`);
  } else if (/^\s*"[^"]*$/.test(line)) throw new Unreadable(`a quote does not close on its line. ${FORM}`);
  else if (ENDS_LIKE_AN_ARM.test(text))
    throw new Unreadable(
      `${quoted(text)} looks like an arm without separators. ${FORM}, or put # before a title`,
    );
}

function readArms(body: readonly Row[], read: (row: Row) => Arm): Arm[] {
  const decimalCommas = body.some(({ cells }) => cells.some((cell) => cell.includes(",") && isNumber(cell)));
  const arms: Arm[] = [];
  for (const row of body) {
    atLine(row, () => {
      const grouped =
        decimalCommas && row.cells.find((cell) => /^[+-]?[1-9]\d{0,2}\.\d{3}$/.test(bare(cell)));
      if (grouped)
        throw new Unreadable(
          `beside decimal commas, the point in ${quoted(grouped)} may mark thousands; write it without`,
        );
      const arm = read(row);
      const fault = armFault(arm, arms);
      if (fault) throw new Unreadable(fault);
      arms.push(arm);
    });
  }
  return arms;
}

/** Throws an error that names the line, if any line cannot be read: leaving out an arm would change the task. */
export function readPayoffs(text: string): TypedArms {
  if (text.length > MAX_LENGTH)
    throw new Error(`A list of arms has at most ${MAX_LENGTH.toLocaleString("en")} characters.`);
  const rows = rowsOf(text);
  const totals = rows.filter(({ line }) => TOTAL.test(line));
  const { titles, header, body } = partsOf(rows.filter((row) => !totals.includes(row)));
  const below = body.map(({ cells }) => cells);
  const columns =
    header && body.length > 0 ? atLine(header, () => columnsOf(header.cells, below)) : undefined;
  for (const title of titles) atLine(title, () => checkTitle(title, header, columns));
  const arms = readArms(body, (row) =>
    header && columns ? headedArm(row, header, columns) : unheadedArm(row),
  );
  if (arms.length < 2)
    throw new Error(`A bandit needs at least two arms, and this has ${arms.length}. ${FORM}.`);
  const pairs = pairsOf(arms).length;
  if (pairs === 0) throw new Error("Every arm pays the same on average, so there is nothing to learn.");
  const skipped = (as: string) => (row: Row) =>
    `Line ${row.number}, ${quoted(row.line.trim())}, is skipped as ${as}.`;
  const notes = [
    ...titles.map(skipped("a title")),
    ...totals.map(skipped("a total")),
    ...(columns?.unused ?? []).map((heading) => `The column ${quoted(heading)} is not used.`),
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
