/** What a language model is told of Sokoban. A small one cannot read a grid, so it is told where things lie. */
import { between, pickCheapest, range } from "../chance";
import type { Briefing, Demonstration, Random } from "../contract";
import { checkStatements } from "./statements";
import { drawLevel, MOVE_BUDGET, movesToGo } from "./levels";
import { type Board, isWall, moved, MOVES } from "./rules";
import { COUNTS, offset, WAYS } from "./words";

/** The share of the teacher's replies whose moves are random, which leaves RL something to learn. */
const AIMLESS_SHARE = 0.5;

function wallsBeside(board: Board): string {
  const steps = [-board.width, board.width, -1, 1];
  return WAYS.filter((_, move) => isWall(board, board.player + steps[move])).join(", ") || "none";
}

function problem(board: Board): string {
  const { player, boxes, targets } = board;
  const told = (from: number, to: number): string =>
    offset(board, from, to)
      .map(({ steps, way }) => `${steps} ${way}`)
      .join(" and ");
  return [
    `The box is ${told(player, boxes[0])} from you.`,
    `The target is ${told(boxes[0], targets[0]) || "no step"} from the box.`,
    `Walls next to you: ${wallsBeside(board)}.`,
  ].join(" ");
}

/** A number in words is one token, and in digits two. */
function shortProblem(board: Board): string {
  const { player, boxes, targets } = board;
  const told = (from: number, to: number): string =>
    offset(board, from, to)
      .map(({ steps, way }) => `${COUNTS[steps]} ${way}`)
      .join(", ");
  return `Box: ${told(player, boxes[0])}. Target: ${told(boxes[0], targets[0]) || "reached"}. Walls: ${wallsBeside(board)}.`;
}

/** All that it says is true, and none of its moves is blocked. */
function teach(start: Board, random: Random): Demonstration {
  const aimless = random() < AIMLESS_SHARE;
  const [said, answer]: string[][] = [[], []];
  for (let board = start; answer.length < 2 && board.boxes[0] !== board.targets[0];) {
    const after = range(MOVES.length).map((move) => moved(board, move));
    const left = movesToGo(after);
    const open = range(MOVES.length).filter((move) => after[move] !== board);
    const move = pickCheapest(open, (each) => (aimless ? 0 : left[each]), random);
    said.push(`${after[move].boxes === board.boxes ? "walk" : "push"} ${WAYS[move]}`);
    answer.push(MOVES[move]);
    board = after[move];
  }
  const goal = offset(start, start.boxes[0], start.targets[0]).map(({ way }) => way);
  return {
    reasoning: `The box must go ${goal.join(" and ")}, so I ${said.join(", then ")}.`,
    answer: answer.join(" || "),
  };
}

/** A board as a turn may find it. Most are near their solution, since every episode that succeeds passes there. */
export function boardOfSomeTurn(random: Random): Board {
  return drawLevel("train", 1, between(3, MOVE_BUDGET, random), random);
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
  teach,
  claims: checkStatements,
};

/** For a model that is warm-started, and so needs no examples. Every token that varies makes a step slower. */
export const SHORT_BRIEFING: Briefing<Board> = {
  ...BRIEFING,
  instruction:
    "Push the box onto the target. You are told where the box is from you, where the target is from the box, and the walls next to you. Think, then give one or two moves.",
  examples: [],
  problem: shortProblem,
};
