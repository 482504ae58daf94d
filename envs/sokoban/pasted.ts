/** Turns pasted levels into boards that the policy can play, and says why of each one that it cannot. */
import { writeGrid } from "../drawing/grid";
import { counted, describeSplit } from "../own/problems";
import { quoted } from "../phrases/words";
import { MOVE_BUDGET, movesToGo, SIDE, UNSOLVABLE } from "./levels";
import { MAX_LEVELS, storeLevels } from "./own";
import { labelList, type LeftOut, sentenceOn, summarise, Unfit } from "./refusals";
import { type Board, readBoard } from "./rules";
import { findLevels, SYMBOLS } from "./xsb";

export interface LoadedLevel {
  /** Its place among the levels of the text, from 1. */
  readonly number: number;
  /** Such as "Level 12", by its own number or title where the text gives one. */
  readonly name: string;
  readonly board: Board;
  /** The length of its shortest solution. */
  readonly moves: number;
}

export interface PastedLevels {
  readonly loaded: readonly LoadedLevel[];
  /** A sentence for each level that was left out. */
  readonly leftOut: readonly string[];
  /** The same in a few lines, gathered by reason. */
  readonly refusals: readonly string[];
  /** What training will do with those that loaded. */
  readonly notes: readonly string[];
  /** The value of `sokoban.levels`, unless no level can be trained on. */
  readonly stored?: string;
}

type Cell = readonly [row: number, column: number];

const INSIDE = SIDE - 2;
/** Beyond this a level is too large whatever it holds, and is not searched. */
const LARGEST_SIDE = 100;

function cellsWith(rows: readonly string[], symbols: string): Cell[] {
  return rows.flatMap((row, y) =>
    [...row].flatMap((symbol, x): Cell[] => (symbols.includes(symbol) ? [[y, x]] : [])),
  );
}

/** The cells that the player could walk to if no box were in the way. */
function roomAround(player: Cell, rows: readonly string[]): Map<string, Cell> {
  const room = new Map([[String(player), player]]);
  for (const [y, x] of room.values()) {
    for (const next of [
      [y - 1, x],
      [y + 1, x],
      [y, x - 1],
      [y, x + 1],
    ] as const) {
      const symbol = rows[next[0]]?.[next[1]];
      if (symbol === undefined)
        throw new Unfit("open", `is not closed: its row ${y + 1} has a gap in the walls`);
      if (symbol !== "#") room.set(String(next), next);
    }
  }
  return room;
}

/** Where the room begins along one axis, how long it is, and how far it must move to lie within the border. */
function span(places: readonly number[], margin: number): { length: number; shift: number } {
  const [first, last] = [Math.min(...places), Math.max(...places)];
  return { length: last - first + 1, shift: Math.max(margin, last - INSIDE) };
}

function playerOf(rows: readonly string[]): Cell {
  if (rows.length > LARGEST_SIDE || rows.some(({ length }) => length > LARGEST_SIDE))
    throw new Unfit("large", `is too large for the policy, which plays in at most ${SIDE} × ${SIDE}`);
  const unknown = [...rows.join("")].find((symbol) => !SYMBOLS.includes(symbol));
  if (unknown)
    throw new Unfit("symbol", `has ${quoted(unknown)}, which is a symbol of neither XSB nor RAGEN`);
  const players = cellsWith(rows, "PS");
  if (players.length === 0) throw new Unfit("players", "has no player (@ or P)");
  if (players.length > 1)
    throw new Unfit("players", `has ${players.length} players; put a blank line between levels`);
  return players[0];
}

/** The level in the policy's own room. Whatever the player cannot reach becomes wall, which also pads it. */
function fit(rows: readonly string[]): Board {
  const room = roomAround(playerOf(rows), rows);
  const isInside = (cell: Cell): boolean => room.has(String(cell));
  // A box on a target beyond the walls is only decoration.
  const placed = cellsWith(rows, "√").filter(isInside);
  const [boxes, targets] = ["X", "OS"].map((symbols) => [...cellsWith(rows, symbols), ...placed]);
  const indent = Math.min(...rows.map((row) => row.search(/[^_]|$/)));
  const [down, across] = [0, 1].map((axis) =>
    span(
      [...room.values()].map((cell) => cell[axis]),
      axis === 0 ? 0 : indent,
    ),
  );
  const excess = [
    Math.max(down.length, across.length) > INSIDE &&
      `it is ${across.length + 2} wide and ${down.length + 2} high`,
    boxes.length > 1 && `it has ${boxes.length} boxes`,
  ].filter(Boolean);
  if (excess.length > 0)
    throw new Unfit(
      "large",
      `is too large for the policy, which plays one box in ${SIDE} × ${SIDE}: ${excess.join(", and ")}`,
    );
  if (boxes.length !== 1 || targets.length !== 1)
    throw new Unfit(
      "pieces",
      `has ${counted(boxes.length, "box", "boxes")} and ${counted(targets.length, "target")}, and needs one of each`,
    );
  if (placed.length > 0) throw new Unfit("solved", "is already solved");
  if (![...boxes, ...targets].every(isInside))
    throw new Unfit("unsolvable", "cannot be solved: its box or its target is walled off");
  const grid = writeGrid(SIDE, SIDE, (cell) => {
    const [y, x] = [Math.floor(cell / SIDE) + down.shift, (cell % SIDE) + across.shift];
    return isInside([y, x]) ? rows[y][x] : "#";
  });
  return readBoard(grid.split("\n"));
}

/** `far` holds the labels of the levels beyond the move budget, and `near` counts the rest. */
function notesOn(far: readonly string[], near: number): string[] {
  const [levels, take, they] =
    far.length === 1 ? ["Level", "takes", "it is"] : ["Levels", "take", "they are"];
  const notes = [
    far.length > 0 &&
      `${levels} ${labelList(far)} ${take} more than the ${MOVE_BUDGET} moves of an episode, so ${they} played only as out of reach, when that share is above 0.`,
    near > 0 && describeSplit(near, "level"),
    near === 1 && "MI needs at least two levels.",
  ];
  return notes.filter((note) => note !== false);
}

/** Reads levels in XSB or in RAGEN's symbols. Throws only if the text holds none, or is too long. */
export function readLevels(text: string): PastedLevels {
  const written = findLevels(text);
  if (written.length === 0)
    throw new Error(
      "No level was found. Write walls as #, and the player, box and target as @ $ . or as P X O.",
    );
  const loaded: LoadedLevel[] = [];
  const leftOut: LeftOut[] = [];
  const far: string[] = [];
  const labels = new Map<string, string>();
  for (const [index, { line, rows, label = String(index + 1) }] of written.entries()) {
    try {
      const board = fit(rows);
      const [moves] = movesToGo([board]);
      const key = storeLevels([board]);
      if (moves === UNSOLVABLE)
        throw new Unfit("unsolvable", "cannot be solved: no moves bring its box to the target");
      if (labels.has(key)) throw new Unfit("repeated", `repeats level ${labels.get(key)}`);
      labels.set(key, label);
      loaded.push({ number: index + 1, name: `Level ${label}`, board, moves });
      if (moves > MOVE_BUDGET) far.push(label);
    } catch (error) {
      if (!(error instanceof Unfit)) throw error;
      leftOut.push({ label, line, reason: error.reason, detail: error.message });
    }
    if (loaded.length > MAX_LEVELS)
      throw new Error(
        `At most ${MAX_LEVELS} levels can load, and level ${label} (line ${line}) is one too many.`,
      );
  }
  const near = loaded.length - far.length;
  return {
    loaded,
    leftOut: leftOut.map(sentenceOn),
    refusals: summarise(leftOut),
    notes: notesOn(far, near),
    stored: near > 0 ? storeLevels(loaded.map(({ board }) => board)) : undefined,
  };
}

export const NO_LEVEL = `No level can be trained on. One must have a single box, fit in ${SIDE} × ${SIDE} with its walls, and take at most ${MOVE_BUDGET} moves.`;
