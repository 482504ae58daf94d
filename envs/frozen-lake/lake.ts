import { below, range, retry, splitOf } from "../chance";
import type { Outcome, Random, Split } from "../contract";
import { cellsWith, onlyCellWith, readGrid, requireSquare, writeGrid } from "../drawing/grid";

/** Cells are numbered in reading order. */
export interface Lake {
  /** A bit for each cell that is a hole. */
  readonly holes: number;
  readonly goal: number;
  readonly player: number;
}

export const SIDE = 4;
export const CELLS = range(SIDE * SIDE);

/** Gymnasium's order, in which the moves at right angles to one are its neighbours. */
export const MOVES = ["Left", "Down", "Right", "Up"] as const;
export const MAX_MOVES = 6;

export function isHole({ holes }: Lake, cell: number): boolean {
  return ((holes >> cell) & 1) === 1;
}

/** The cell that a move leads to. The edge blocks it. */
export function neighbour(cell: number, move: number): number {
  const row = Math.floor(cell / SIDE) + Number(move === 1) - Number(move === 3);
  const column = (cell % SIDE) + Number(move === 2) - Number(move === 0);
  return row < 0 || row >= SIDE || column < 0 || column >= SIDE ? cell : row * SIDE + column;
}

/** The move goes as meant with chance 1 − slip, and to either side with chance slip / 2. */
export function step(lake: Lake, action: string, slip: number, random: Random): Outcome<Lake> {
  const meant = (MOVES as readonly string[]).indexOf(action);
  if (meant < 0) return { state: lake, reward: 0, status: "ongoing" };
  const luck = random();
  const veer = luck >= slip ? 0 : luck < slip / 2 ? 1 : 3;
  const state = { holes: lake.holes, goal: lake.goal, player: neighbour(lake.player, (meant + veer) % 4) };
  if (state.player === lake.goal) return { state, reward: 1, status: "solved" };
  return { state, reward: 0, status: isHole(lake, state.player) ? "failed" : "ongoing" };
}

/** The moves from each cell to the goal, or Infinity where there is no safe path. */
export function distances(lake: Lake): number[] {
  const distance = CELLS.map((cell) => (cell === lake.goal ? 0 : Infinity));
  const queue = [lake.goal];
  for (const cell of queue) {
    for (let move = 0; move < MOVES.length; move++) {
      const next = neighbour(cell, move);
      if (isHole(lake, next) || distance[next] < Infinity) continue;
      distance[next] = distance[cell] + 1;
      queue.push(next);
    }
  }
  return distance;
}

/** Whole maps (holes and goal) are held out, so no training episode passes through a held-out lake. */
function drawLake(
  split: Split,
  holeShare: number,
  accepts: (moves: number) => boolean,
  random: Random,
): Lake {
  return retry("lake", () => {
    const [goal, player] = [below(CELLS.length, random), below(CELLS.length, random)];
    const scattered = CELLS.reduce((bits, cell) => bits | (Number(random() < holeShare) << cell), 0);
    const lake = { holes: scattered & ~(1 << goal) & ~(1 << player), goal, player };
    const fits = goal !== player && splitOf([lake.holes, goal]) === split && accepts(distances(lake)[player]);
    return fits ? lake : undefined;
  });
}

export function start(split: Split, random: Random): Lake {
  return drawLake(split, 0.1, (moves) => moves <= MAX_MOVES, random);
}

/** A lake so full of holes that the way round is too long, or there is none. */
export function startOutOfReach(random: Random): Lake {
  return drawLake("train", 0.3, (moves) => moves > MAX_MOVES, random);
}

/** RAGEN's symbols. */
export const PALETTE = [
  { symbol: "_", name: "ice" },
  { symbol: "O", name: "hole" },
  { symbol: "G", name: "goal" },
  { symbol: "P", name: "player" },
];

export function writeLake(lake: Lake): string {
  return writeGrid(SIDE, SIDE, (cell) => {
    if (cell === lake.goal) return cell === lake.player ? "√" : "G";
    if (isHole(lake, cell)) return cell === lake.player ? "X" : "O";
    return cell === lake.player ? "P" : "_";
  });
}

export function readLake(text: string): Lake {
  const rows = readGrid(text, "_OGP");
  requireSquare(rows, SIDE);
  return {
    holes: cellsWith(rows, "O").reduce((bits, cell) => bits | (1 << cell), 0),
    goal: onlyCellWith(rows, "G", "goal"),
    player: onlyCellWith(rows, "P", "player"),
  };
}
