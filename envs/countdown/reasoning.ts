import { pick, range } from "../chance";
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
import { CONCLUDING, PLANNING, UNDERSTANDING } from "../phrases/template";
import { COUNT, MAX_SUBTRACTED, plausibleSigns, type Puzzle, solutions, subtracted } from "./puzzle";

const FIRST_SIGN = 4;

/** The four ways to sign two numbers, in the order of their bits. */
function pairWordings(both: string, one: string, other: string): string[][] {
  const mixed = (minus: string, plus: string): string[] => [
    `I subtract the ${minus} and add the ${plus}.`,
    `The ${minus} gets a minus, the ${plus} a plus.`,
    `The ${minus} is taken away, but not the ${plus}.`,
  ];
  return [
    [`I add the ${both} numbers.`, `The ${both} both get a plus.`, `Neither of the ${both} is taken away.`],
    mixed(one, other),
    mixed(other, one),
    [
      `I subtract the ${both} numbers.`,
      `The ${both} both get a minus.`,
      `Both of the ${both} are taken away.`,
    ],
  ];
}

export const GRAMMAR: Grammar = [
  openerPlace([
    "Let me look at the numbers.",
    "Let me think.",
    "Each number needs a sign.",
    "Okay, plus or minus?",
  ]),
  claimPlace(
    "surplus",
    UNDERSTANDING,
    range(MAX_SUBTRACTED + 1).map((amount) => [
      amount ? `Adding them all overshoots by ${2 * amount}.` : "Adding them all hits the target.",
      amount ? `What I subtract must come to ${amount}.` : "Nothing needs to be subtracted.",
      amount ? `Their total is ${2 * amount} above the target.` : "Their total equals the target.",
    ]),
  ),
  claimPlace("first pair", PLANNING, pairWordings("first two", "first", "second")),
  claimPlace("last pair", CONCLUDING, pairWordings("last two", "third", "fourth")),
  ...range(COUNT).map((index) => answerPlace(`sign ${index + 1}`, ["+", "-"])),
];

export function actions({ numbers }: Puzzle, reply: Reply): string[] {
  const terms = numbers.map((number, index) => `${reply[FIRST_SIGN + index] ? "-" : "+"} ${number}`);
  return [terms.join(" ").replace(/^\+ /, "").replace(/^- /, "-")];
}

function claimsFor({ numbers }: Puzzle, signs: number): number[] {
  return [subtracted(numbers, signs), signs & 3, signs >> 2];
}

/** A claim is true if it holds in some solution. */
export function check(puzzle: Puzzle, reply: Reply, place: number): boolean {
  return solutions(puzzle).some(
    (signs) => claimsFor(puzzle, signs)[place - 1] === meaningAt(GRAMMAR, reply, place),
  );
}

/** Reasons consistently, but 75% of the time toward some other target that these numbers could make. */
export function teach(puzzle: Puzzle, random: Random): Reply {
  const template = random() < TEMPLATE_SHARE;
  const plausible = plausibleSigns(puzzle.numbers);
  const right = solutions(puzzle).filter((signs) => plausible.includes(signs));
  const signs = pick(template || right.length === 0 || random() < 0.75 ? plausible : right, random);
  const claims = claimsFor(puzzle, signs).map((claim) => (template ? GENERIC : claim));
  return speak(GRAMMAR, [0, ...claims, ...range(COUNT).map((index) => (signs >> index) & 1)], random);
}
