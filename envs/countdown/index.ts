import { range } from "../chance";
import type { Environment, EnvironmentDefinition } from "../contract";
import type { Drawing, Shape } from "../drawing";
import { card, clipped, emptySlot, gradedSlot, label } from "../drawing/shapes";
import { evaluate } from "./arithmetic";
import {
  act,
  COUNT,
  MAX_TARGET,
  type Puzzle,
  readPuzzle,
  score,
  start,
  startOutOfReach,
  writePuzzle,
} from "./puzzle";
import { actions, check, GRAMMAR, teach } from "./reasoning";

function withValue(answer: string): string {
  const value = evaluate(answer);
  return Number.isFinite(value) ? `${answer} = ${Number(value.toFixed(2))}` : answer;
}

function describe({ numbers, target, answer }: Puzzle): string {
  const question = `Make ${target} from ${numbers.join(", ")}, using each number once.`;
  return answer === undefined ? question : `${question}\n${withValue(answer)}`;
}

function drawAnswer(puzzle: Puzzle): Shape[] {
  if (puzzle.answer === undefined) return emptySlot(2, 94, 216, 34, "use each number once");
  const text = clipped(withValue(puzzle.answer).replaceAll("-", "−"), 20);
  return [
    ...gradedSlot(2, 94, 216, 34, score(puzzle, puzzle.answer) === 1),
    label(97, 111, text, 16, { bold: true }),
  ];
}

function draw(puzzle: Puzzle): Drawing {
  const tiles = puzzle.numbers.flatMap((number, index) => [
    card(2 + 56 * index, 44, 48, 42, { fill: "agent" }),
    label(26 + 56 * index, 66, String(number), 26, { bold: true, fill: "paper" }),
  ]);
  const target = [
    card(46, 2, 128, 34, { radius: 17, stroke: "goal", strokeWidth: 3 }),
    label(110, 20, `Make ${puzzle.target}`, 21, { bold: true }),
  ];
  return { width: 220, height: 130, shapes: [...target, ...tiles, ...drawAnswer(puzzle)] };
}

const environment: Environment<Puzzle> = {
  horizon: { turns: 1, actionsPerTurn: 1, actions: 1 },
  fields: [
    ...range(COUNT).map((index) => ({ name: `number ${index + 1}`, size: 10 })),
    { name: "target", size: MAX_TARGET + 1 },
  ],
  grammar: GRAMMAR,
  start,
  startOutOfReach,
  observe: ({ numbers, target }) => [...numbers, target],
  actions,
  act,
  check,
  teach,
  describe,
  draw,
  editor: {
    hint: 'Four numbers from 1 to 9 and then the target, such as "9 7 4 2 = 10".',
    write: writePuzzle,
    read: readPuzzle,
  },
};

export const countdown = {
  version: 1,
  title: "Countdown",
  noun: "puzzle",
  summary: "Write an expression that uses each number once and equals the target, such as 9 + 7 - 4 - 2.",
  settings: {},
  warmStartSteps: 1000,
  create: (): Environment<Puzzle> => environment,
} satisfies EnvironmentDefinition;
