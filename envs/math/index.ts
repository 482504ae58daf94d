import { range } from "../chance";
import { BLANK, type Environment, type EnvironmentDefinition, type Observation } from "../contract";
import type { Drawing, Shape } from "../drawing";
import { card, clipped, emptySlot, gradedSlot, label } from "../drawing/shapes";
import { actions, check, GRAMMAR, teach, teachingState } from "./reasoning";
import {
  act,
  ATTEMPTS,
  digitsOf,
  isRight,
  readSum,
  start,
  startOutOfReach,
  type Sum,
  writeSum,
} from "./sums";

const FIELDS = ["a tens", "a units", "b", "c", "last hundreds", "last tens", "last units"];

function observe({ a, b, c, tried }: Sum): Observation {
  const last = tried.at(-1) ?? "";
  const digits = /^\d{1,3}$/.test(last) ? digitsOf(Number(last)) : [BLANK, BLANK, BLANK];
  return [Math.floor(a / 10), a % 10, b, c, ...digits];
}

function describe(sum: Sum): string {
  const tried = sum.tried.map((answer) => `${answer} is ${isRight(sum, answer) ? "right" : "wrong"}.`);
  return [`What is ${writeSum(sum)}?`, ...tried].join("\n");
}

function drawAttempt(sum: Sum, attempt: number): Shape[] {
  const left = 2 + 112 * attempt;
  const answer = sum.tried.at(attempt);
  if (answer === undefined) return emptySlot(left, 84, 104, 42, `try ${attempt + 1}`);
  return [
    ...gradedSlot(left, 84, 104, 42, isRight(sum, answer)),
    label(left + 40, 106, clipped(answer, 4), 22, { bold: true }),
  ];
}

function draw(sum: Sum): Drawing {
  const question = [card(2, 2, 216, 72, { radius: 12 }), label(110, 39, writeSum(sum), 34, { bold: true })];
  const attempts = range(ATTEMPTS).flatMap((attempt) => drawAttempt(sum, attempt));
  return { width: 220, height: 130, shapes: [...question, ...attempts] };
}

const BRIEFING = {
  instruction: "Work out the sum in one short line, then give the number.",
  examples: [
    { problem: "What is 12 × 3 + 4?", reasoning: "12 × 3 = 36, and 36 + 4 = 40.", answer: "40" },
    { problem: "What is 10 × 7 + 5?", reasoning: "10 × 7 = 70, and 70 + 5 = 75.", answer: "75" },
  ],
};

const environment: Environment<Sum> = {
  horizon: { turns: ATTEMPTS, actionsPerTurn: 1, actions: ATTEMPTS },
  fields: FIELDS.map((name) => ({ name, size: 10 })),
  grammar: GRAMMAR,
  start,
  startOutOfReach,
  observe,
  actions,
  act,
  check,
  teach,
  teachingState,
  describe,
  draw,
  briefing: BRIEFING,
  editor: {
    hint: 'A sum such as "7 × 8 + 3". A first number of two digits is out of the policy\'s reach.',
    write: writeSum,
    read: readSum,
  },
};

export const math = {
  version: 1,
  title: "Math",
  noun: "sum",
  summary: "Work out a × b + c. A right answer pays 1 at the first attempt and 0.5 at the second.",
  settings: {},
  warmStartSteps: 1000,
  create: (): Environment<Sum> => environment,
} satisfies EnvironmentDefinition;
