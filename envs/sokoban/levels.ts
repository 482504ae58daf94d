import { between, pick, range, retry, splitOf } from "../chance";
import type { Random, Split } from "../contract";
import { onlyCellWith, readGrid, requireSquare } from "../drawing/grid";
import { type Board, readBoard } from "./rules";

/** The policy plays in rooms of this side, border included, with one box. */
export const SIDE = 6;
/** The moves of one episode. */
export const MOVE_BUDGET = 6;
export const UNSOLVABLE = 99;

const CELLS = SIDE * SIDE;
const STEPS = [-SIDE, SIDE, -1, 1];
const WALL_SHARE = 0.2;
const LEAST_FLOOR = 7;

/** The cells inside the border. */
export const INNER = range(CELLS).filter((cell) => {
  return [Math.floor(cell / SIDE), cell % SIDE].every((line) => line > 0 && line < SIDE - 1);
});

// Scratch space of `search`. A position is player · CELLS + box.
const blocked = new Uint8Array(CELLS);
const distance = new Uint8Array(CELLS * CELLS);
const queue = new Uint16Array(CELLS * CELLS);

/**
 * Plays backwards from the solved positions, breadth first, as far as `depth` moves. It fills `distance`,
 * lists the positions in `queue` nearest first, and returns how many there are.
 */
function search(walls: readonly number[], target: number, depth: number): number {
  for (let cell = 0; cell < CELLS; cell++) blocked[cell] = (walls[(cell / SIDE) | 0] >> (cell % SIDE)) & 1;
  distance.fill(UNSOLVABLE);
  let count = 0;
  const reach = (position: number, moves: number): void => {
    if (distance[position] !== UNSOLVABLE) return;
    distance[position] = moves;
    queue[count++] = position;
  };
  for (const cell of INNER) if (!blocked[cell] && cell !== target) reach(cell * CELLS + target, 0);
  for (let head = 0; head < count && distance[queue[head]] < depth; head++) {
    const player = (queue[head] / CELLS) | 0;
    const box = queue[head] % CELLS;
    const moves = distance[queue[head]] + 1;
    for (const step of STEPS) {
      const before = player - step;
      if (blocked[before] || before === box) continue;
      if (box !== target) reach(before * CELLS + box, moves);
      if (player + step === box && player !== target) reach(before * CELLS + player, moves);
    }
  }
  return count;
}

/** The length of the shortest solution of each board, or 99 if it has none. The boards share one room. */
export function movesToGo(boards: readonly Board[]): number[] {
  search(boards[0].walls, boards[0].targets[0], UNSOLVABLE);
  return boards.map(({ player, boxes }) => distance[player * CELLS + boxes[0]]);
}

/**
 * A level whose shortest solution has from `fewest` to `most` moves. RAGEN's generator makes too few long
 * ones, so this draws a room and a length, and then a position at that distance. Whole rooms (walls and
 * target) are held out, so no training episode ever passes through a held-out level.
 */
export function drawLevel(split: Split, fewest: number, most: number, random: Random): Board {
  return retry(`Sokoban level of ${fewest} to ${most} moves`, () => {
    const walls = new Array<number>(SIDE).fill(2 ** SIDE - 1);
    const floor = INNER.filter(() => random() >= WALL_SHARE);
    if (floor.length < LEAST_FLOOR) return undefined;
    for (const cell of floor) walls[(cell / SIDE) | 0] ^= 1 << (cell % SIDE);
    const target = pick(floor, random);
    if (splitOf([...walls, target]) !== split) return undefined;
    const length = between(fewest, most, random);
    const end = search(walls, target, length);
    let first = end;
    while (first > 0 && distance[queue[first - 1]] === length) first--;
    if (first === end) return undefined;
    const position = queue[between(first, end - 1, random)];
    return {
      width: SIDE,
      walls,
      targets: [target],
      boxes: [position % CELLS],
      player: (position / CELLS) | 0,
    };
  });
}

/** A level of the size that the policy plays, in RAGEN's symbols. */
export function readLevel(text: string): Board {
  const rows = readGrid(text, "#_OXPS√");
  requireSquare(rows, SIDE);
  if (onlyCellWith(rows, "X√", "box") === onlyCellWith(rows, "OS√", "target")) {
    throw new Error("The box is already on its target, so there is nothing to solve.");
  }
  return readBoard(rows);
}
