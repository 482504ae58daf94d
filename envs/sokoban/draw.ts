import { range } from "../chance";
import type { Drawing, Shape } from "../drawing";
import { card, CELL, centreOf, face, tile } from "../drawing/shapes";
import { type Board, isWall } from "./rules";

function target(board: Board, cell: number): Shape[] {
  const centre = centreOf(cell, board.width);
  return [
    { kind: "circle", ...centre, radius: cell === board.player ? 17.5 : 12, stroke: "goal", strokeWidth: 4 },
    { kind: "circle", ...centre, radius: 5, fill: "goal" },
  ];
}

function crate(board: Board, cell: number, index: number): Shape[] {
  const { x, y } = centreOf(cell, board.width);
  const fill = board.targets.includes(cell) ? "good" : "wood";
  const d = "M-10 -10H10V10H-10ZM-10 -10L10 10M10 -10L-10 10";
  return [
    card(x - 16, y - 16, 32, 32, { key: `box ${index}`, radius: 4, fill }),
    { kind: "path", key: `slats ${index}`, x, y, d, stroke: "paper", strokeWidth: 2, opacity: 0.75 },
  ];
}

export function draw(board: Board): Drawing {
  const { width } = board;
  const height = board.walls.length;
  return {
    width: width * CELL,
    height: height * CELL,
    shapes: [
      ...range(width * height).map((cell) => tile(cell, width, isWall(board, cell) ? "wall" : "floor")),
      ...board.targets.flatMap((cell) => target(board, cell)),
      ...board.boxes.flatMap((cell, index) => crate(board, cell, index)),
      ...face(board.player, width),
    ],
  };
}
