import { below, between, range } from "../chance";
import type { Grammar, Random, Reply } from "../contract";
import {
  answerPlace,
  claimPlace,
  GENERIC,
  meaningAt,
  openerPlace,
  speak,
  TEMPLATE_SHARE,
} from "../phrases/grammar";
import { ANALYSING, CONCLUDING, UNDERSTANDING } from "../phrases/template";
import { act, digitsOf, start, type Sum } from "./sums";

const DIGITS = range(10).map(String);
const FIRST_DIGIT = 4;

export const GRAMMAR: Grammar = [
  openerPlace([
    "Let me work this out.",
    "Let me think.",
    "I multiply, then I add.",
    "Okay, one step at a time.",
  ]),
  claimPlace(
    "tens",
    UNDERSTANDING,
    DIGITS.map((digit) => [
      `The product's tens digit is ${digit}.`,
      `Multiplying puts ${digit} in the tens place.`,
      `In the tens, the product has ${digit}.`,
    ]),
  ),
  claimPlace(
    "units",
    ANALYSING,
    DIGITS.map((digit) => [
      `The product ends in ${digit}.`,
      `The product's last digit is ${digit}.`,
      `In the units, the product has ${digit}.`,
    ]),
  ),
  claimPlace("carry", CONCLUDING, [
    [
      "Adding the last number needs no carry.",
      "There is nothing to carry.",
      "The addition leaves the tens alone.",
    ],
    [
      "Adding the last number carries a one.",
      "There is a one to carry.",
      "The addition spills into the tens.",
    ],
  ]),
  ...["hundreds", "tens", "units"].map((name) => answerPlace(`answer ${name}`, DIGITS)),
];

export function actions(_sum: Sum, reply: Reply): string[] {
  return [String(100 * reply[FIRST_DIGIT] + 10 * reply[FIRST_DIGIT + 1] + reply[FIRST_DIGIT + 2])];
}

/** The product's tens and units, and whether adding c carries. */
function working(product: number, c: number): number[] {
  const [, tens, units] = digitsOf(product);
  return [tens, units, Number(units + c > 9)];
}

export function check({ a, b, c }: Sum, reply: Reply, place: number): boolean {
  return meaningAt(GRAMMAR, reply, place) === working(a * b, c)[place - 1];
}

/** Adds correctly, but 85% of the time recalls a random line of b's times table. */
export function teach({ a, b, c }: Sum, random: Random): Reply {
  if (random() < TEMPLATE_SHARE) {
    return speak(GRAMMAR, [0, GENERIC, GENERIC, GENERIC, ...digitsOf(below(100, random))], random);
  }
  const product = (random() < 0.85 ? between(2, 9, random) : a) * b;
  return speak(GRAMMAR, [0, ...working(product, c), ...digitsOf(product + c)], random);
}

/** A training sum. Half of those that the teacher gets wrong are shown at their second attempt. */
export function teachingState(random: Random): Sum {
  const sum = start("train", random);
  const { state, status } = act(sum, actions(sum, teach(sum, random))[0]);
  return status === "ongoing" && random() < 0.5 ? state : sum;
}
