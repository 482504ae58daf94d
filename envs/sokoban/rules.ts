import type { Brush, Outcome } from "../contract";
import { cellsWith, onlyCellWith, writeGrid } from "../drawing/grid";

/** A room of any size, with walls all round it. Cells are numbered in reading order. */
export interface Board {
  readonly width: number;
  /** For each row, a bit for each column that holds a wall. */
  readonly walls: readonly number[];
  readonly targets: readonly number[];
  readonly boxes: readonly number[];
  readonly player: number;
}

export const MOVES = ["Up", "Down", "Left", "Right"] as const;

export function isWall({ walls, width }: Board, cell: number): boolean {
  return ((walls[Math.floor(cell / width)] >> (cell % width)) & 1) === 1;
}

/** Walks, or pushes one box. A blocked move returns the same board, and a walk the same `boxes`. */
export function moved(board: Board, move: number): Board {
  const { width, walls, targets, boxes } = board;
  const step = (move < 2 ? width : 1) * (move % 2 === 0 ? -1 : 1);
  const player = board.player + step;
  if (isWall(board, player)) return board;
  if (!boxes.includes(player)) return { width, walls, targets, boxes, player };
  const behind = player + step;
  if (isWall(board, behind) || boxes.includes(behind)) return board;
  return { width, walls, targets, boxes: boxes.map((box) => (box === player ? behind : box)), player };
}

function boxesPlaced({ boxes, targets }: Board): number {
  return boxes.reduce((count, box) => count + Number(targets.includes(box)), 0);
}

/** RAGEN's rewards, less its step cost: ±1 for a box pushed onto or off a target, and 10 for placing all. */
export function act(board: Board, action: string): Outcome<Board> {
  const move = (MOVES as readonly string[]).indexOf(action);
  const state = move < 0 ? board : moved(board, move);
  const placed = boxesPlaced(state);
  const solved = placed === state.boxes.length;
  return {
    state,
    reward: placed - boxesPlaced(board) + (solved ? 10 : 0),
    status: solved ? "solved" : "ongoing",
  };
}

/** RAGEN's symbols. */
export const PALETTE: readonly Brush[] = [
  { symbol: "#", name: "wall" },
  { symbol: "_", name: "floor" },
  { symbol: "O", name: "target" },
  { symbol: "X", name: "box" },
  { symbol: "P", name: "player" },
  { symbol: "S", name: "player on target", layers: ["O", "P"] },
];

export function writeBoard(board: Board): string {
  return writeGrid(board.width, board.walls.length, (cell) => {
    const onTarget = board.targets.includes(cell);
    if (cell === board.player) return onTarget ? "S" : "P";
    if (board.boxes.includes(cell)) return onTarget ? "√" : "X";
    if (onTarget) return "O";
    return isWall(board, cell) ? "#" : "_";
  });
}

export function readBoard(rows: readonly string[]): Board {
  const open = rows.findIndex((row, index) => !(index % (rows.length - 1) ? /^#.*#$/ : /^#+$/).test(row));
  if (open >= 0) throw new Error(`The room needs walls (#) all round it, but row ${open + 1} has a gap.`);
  return {
    width: rows[0].length,
    walls: rows.map((row) => cellsWith([row], "#").reduce((bits, column) => bits | (1 << column), 0)),
    targets: cellsWith(rows, "OS√"),
    boxes: cellsWith(rows, "X√"),
    player: onlyCellWith(rows, "PS", "player"),
  };
}
