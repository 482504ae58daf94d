import { capitalised } from "../phrases/grammar";

/** The eight compass bearings, in reading order. */
const BEARINGS = ["north-west", "north", "north-east", "west", "east", "south-west", "south", "south-east"];

/** Where cell `to` lies from cell `from`, as an index of the bearings, or NaN if they are one cell. */
export function bearing(from: number, to: number, width: number): number {
  if (from === to) return NaN;
  const down = Math.sign(Math.floor(to / width) - Math.floor(from / width));
  const right = Math.sign((to % width) - (from % width));
  const index = 3 * (down + 1) + right + 1;
  return index < 4 ? index : index - 1;
}

/** Three wordings of each bearing of `thing`, seen from `origin`. */
export function bearingWordings(thing: string, origin: string): string[][] {
  return BEARINGS.map((way) => [
    `${capitalised(thing)} is ${way} of ${origin}.`,
    `${capitalised(thing)} lies to the ${way} of ${origin}.`,
    `${capitalised(way)} of ${origin} is ${thing}.`,
  ]);
}

/** The rows of a typed grid, whatever its letter case, spacing, line ends and blank rows. */
export function readGrid(text: string, symbols: string): string[] {
  const rows = text
    .split(/[\r\n]+/)
    .map((row) => row.replace(/[\s,]/g, "").toUpperCase())
    .filter(Boolean);
  if (rows.length === 0) throw new Error("The grid is empty.");
  rows.forEach((row, index) => {
    const unknown = [...row].find((symbol) => !symbols.includes(symbol));
    if (unknown) throw new Error(`Row ${index + 1} has "${unknown}". Use only ${[...symbols].join(" ")}.`);
    if (row.length !== rows[0].length) {
      throw new Error(`Row ${index + 1} has ${row.length} cells, but row 1 has ${rows[0].length}.`);
    }
  });
  return rows;
}

export function requireSquare(rows: readonly string[], size: number): void {
  if (rows.length !== size || rows[0].length !== size) {
    throw new Error(`The grid must be ${size} × ${size}, but it is ${rows.length} × ${rows[0].length}.`);
  }
}

/** The cells, numbered in reading order, that hold one of `symbols`. */
export function cellsWith(rows: readonly string[], symbols: string): number[] {
  return [...rows.join("")].flatMap((symbol, cell) => (symbols.includes(symbol) ? cell : []));
}

export function onlyCellWith(rows: readonly string[], symbols: string, name: string): number {
  const cells = cellsWith(rows, symbols);
  if (cells.length !== 1) {
    throw new Error(`The grid needs exactly one ${name} (${symbols[0]}), but it has ${cells.length}.`);
  }
  return cells[0];
}

export function writeGrid(width: number, height: number, symbolAt: (cell: number) => string): string {
  return Array.from({ length: height }, (_, row) =>
    Array.from({ length: width }, (_, column) => symbolAt(row * width + column)).join(""),
  ).join("\n");
}
