import type { Briefing } from "../contract";
import { type Board, isWall, MOVES } from "./rules";

/** Where `to` lies from `from`, as in "1 up and 2 left". */
function offset({ width }: Board, from: number, to: number): string {
  const down = Math.floor(to / width) - Math.floor(from / width);
  const right = (to % width) - (from % width);
  const parts = [
    down && `${Math.abs(down)} ${down < 0 ? "up" : "down"}`,
    right && `${Math.abs(right)} ${right < 0 ? "left" : "right"}`,
  ];
  return parts.filter(Boolean).join(" and ");
}

/** A small model cannot read a grid, so it is told where things lie, and which of its neighbours are walls. */
function problem(board: Board): string {
  const { width, player, boxes, targets } = board;
  const steps = [-width, width, -1, 1];
  const walls = MOVES.filter((_, move) => isWall(board, player + steps[move]));
  return [
    `The box is ${offset(board, player, boxes[0])} from you.`,
    `The target is ${offset(board, boxes[0], targets[0]) || "no step"} from the box.`,
    `Walls next to you: ${walls.join(", ").toLowerCase() || "none"}.`,
  ].join(" ");
}

export const BRIEFING: Briefing<Board> = {
  instruction:
    "Push the box onto the target by walking into it. Think in one short sentence, then give one or two moves of Up, Down, Left and Right.",
  examples: [
    {
      problem: "The box is 1 left from you. The target is 2 left from the box. Walls next to you: up.",
      reasoning: "The box and the target are both left, so I push left twice.",
      answer: "Left || Left",
    },
    {
      problem:
        "The box is 1 down and 1 right from you. The target is 1 down from the box. Walls next to you: none.",
      reasoning: "I walk right to stand above the box, then push it down.",
      answer: "Right || Down",
    },
  ],
  problem,
};
