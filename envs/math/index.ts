import { range } from "../chance";
import { BLANK, type Environment, type EnvironmentDefinition, type Observation } from "../contract";
import type { Drawing, Shape } from "../drawing";
import { card, clipped, emptySlot, gradedSlot, label } from "../drawing/shapes";
import { choice, integer } from "../settingBuilders";
import type { ValuesOf } from "../settings";
import { BRIEFINGS } from "./briefings";
import { actions, check, GRAMMAR, teach, teachingState } from "./reasoning";
import { act, digitsOf, isRight, OUT_OF_REACH, readSum, start, type Sum, writeSum } from "./sums";
import { checkWorking } from "./working";

const settings = {
  "math.attempts": integer(2, [1, 2], {
    label: "Attempts",
    help: "How many answers a sum may get. A right one pays 1 at the first attempt and 0.5 at the second.",
    live: false,
  }),
  "math.hard": choice(["two-digit", "three-digit", "wrong-key"], {
    label: "A sum out of reach has",
    help: "A first number of two digits; or three digits in every number, which a small language model never gets right; or a wrong answer key, so that it looks like any other and never pays.",
  }),
  "math.briefing": choice(["worked", "half-generic"], {
    label: "A language model's examples",
    help: "Two that show their working; or four, of which two reach the right answer after a sentence that would fit any sum.",
    live: false,
  }),
};

const FIELDS = ["a tens", "a units", "b", "c", "last hundreds", "last tens", "last units"];

/** Of longer numbers, only the last digits are seen. */
function observe({ a, b, c, tried }: Sum): Observation {
  const last = tried.at(-1) ?? "";
  const digits = /^\d{1,3}$/.test(last) ? digitsOf(Number(last)) : [BLANK, BLANK, BLANK];
  return [Math.floor(a / 10) % 10, a % 10, b % 10, c % 10, ...digits];
}

function describe(sum: Sum): string {
  const tried = sum.tried.map((answer) => `${answer} is ${isRight(sum, answer) ? "right" : "wrong"}.`);
  return [`What is ${writeSum(sum)}?`, ...tried].join("\n");
}

function drawAttempt(sum: Sum, attempt: number, width: number): Shape[] {
  const left = 2 + 112 * attempt;
  const answer = sum.tried.at(attempt);
  if (answer === undefined) return emptySlot(left, 84, width, 42, `try ${attempt + 1}`);
  return [
    ...gradedSlot(left, 84, width, 42, isRight(sum, answer)),
    label(left + width / 2 - 12, 106, clipped(answer, Math.floor(width / 24)), 22, { bold: true }),
  ];
}

function draw(sum: Sum, attempts: number): Drawing {
  const written = writeSum(sum);
  const size = Math.min(34, 340 / written.length);
  const question = [card(2, 2, 216, 72, { radius: 12 }), label(110, 39, written, size, { bold: true })];
  const tries = range(attempts).flatMap((attempt) => drawAttempt(sum, attempt, 224 / attempts - 8));
  return { width: 220, height: 130, shapes: [...question, ...tries] };
}

const create = ({
  "math.attempts": attempts,
  "math.hard": hard,
  "math.briefing": briefing,
}: ValuesOf<typeof settings>): Environment<Sum> => ({
  summary: attempts === 1 ? "Work out a × b + c. A right answer pays 1." : undefined,
  horizon: { turns: attempts, actionsPerTurn: 1, actions: attempts },
  fields: FIELDS.map((name) => ({ name, size: 10 })),
  grammar: GRAMMAR,
  start,
  startOutOfReach: OUT_OF_REACH[hard],
  observe,
  actions,
  act,
  check,
  teach,
  teachingState,
  describe,
  draw: (sum) => draw(sum, attempts),
  briefing: { ...BRIEFINGS[briefing], claims: checkWorking },
  editor: {
    hint: 'A sum such as "7 × 8 + 3". A first number of two digits is out of the policy\'s reach.',
    write: writeSum,
    read: readSum,
  },
});

export const math = {
  version: 1,
  title: "Math",
  noun: "sum",
  summary: "Work out a × b + c. A right answer pays 1 at the first attempt and 0.5 at the second.",
  settings,
  warmStartSteps: 1000,
  create,
} satisfies EnvironmentDefinition<typeof settings>;
