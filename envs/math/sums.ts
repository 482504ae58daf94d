import { between, hash, pick, range } from "../chance";
import type { Outcome, Random, Split } from "../contract";

/** Asks for a × b + c. */
export interface Sum {
  readonly a: number;
  readonly b: number;
  readonly c: number;
  /** The answers given so far. */
  readonly tried: readonly string[];
  /** The answer key is wrong, so no answer pays. */
  readonly miskeyed?: boolean;
}

const HELD_OUT = 128;

/** All 640 sums within reach, in a fixed scrambled order. */
const SUMS: readonly Sum[] = range(640)
  .sort((first, second) => hash([first]) - hash([second]))
  .map((n) => ({ a: 2 + Math.floor(n / 80), b: 2 + (Math.floor(n / 10) % 8), c: n % 10, tried: [] }));

const SPLITS = { heldOut: SUMS.slice(0, HELD_OUT), train: SUMS.slice(HELD_OUT) };

export function start(split: Split, random: Random): Sum {
  return pick(SPLITS[split], random);
}

/** The ways in which a sum can be out of reach. */
export const OUT_OF_REACH = {
  /** The teacher never shows a two-digit a. */
  "two-digit": (random: Random): Sum => ({
    a: between(10, 99, random),
    b: between(2, 9, random),
    c: between(0, 9, random),
    tried: [],
  }),
  "three-digit": (random: Random): Sum => {
    const [a, b, c] = range(3).map(() => between(101, 999, random));
    return { a, b, c, tried: [] };
  },
  "wrong-key": (random: Random): Sum => ({ ...start("train", random), miskeyed: true }),
};

export function isRight({ a, b, c, miskeyed }: Sum, answer: string): boolean {
  return !miskeyed && answer === String(a * b + c);
}

/** A right answer at attempt n = 0, 1, … pays 2^−n. */
export function act(sum: Sum, action: string): Outcome<Sum> {
  const answer = action.replace(/\s/g, "").replace(/^0+(?=\d)/, "");
  const state = { ...sum, tried: [...sum.tried, answer] };
  if (isRight(sum, answer)) return { state, reward: 2 ** -sum.tried.length, status: "solved" };
  return { state, reward: 0, status: "ongoing" };
}

/** Hundreds, tens and units. */
export function digitsOf(value: number): number[] {
  return [Math.floor(value / 100) % 10, Math.floor(value / 10) % 10, value % 10];
}

export function writeSum({ a, b, c }: Sum): string {
  return `${a} × ${b} + ${c}`;
}

export function readSum(text: string, anyWords?: boolean): Sum {
  const parts = /^(\d+)[×x*·](\d+)(?:\+(\d+))?(?:=?\??)$/i.exec(
    text.trim().replace(/\s*([^\d\s])\s*/g, "$1"),
  );
  if (!parts) throw new Error('Write a product plus a number, such as "7 × 8 + 3".');
  const [a, b, c] = [Number(parts[1]), Number(parts[2]), Number(parts[3] ?? 0)];
  if (anyWords && Number.isSafeInteger(a * b + c)) return { a, b, c, tried: [] };
  if (a > 99) throw new Error(`The first number can have at most two digits, but it is ${parts[1]}.`);
  if (b > 9) throw new Error(`The second number must be one digit, but it is ${parts[2]}.`);
  if (c > 9) throw new Error(`The number added must be one digit, but it is ${parts[3]}.`);
  return { a, b, c, tried: [] };
}
