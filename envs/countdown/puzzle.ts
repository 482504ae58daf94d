import { below, between, pick, range, retry, splitOf } from "../chance";
import type { Outcome, Random, Split } from "../contract";
import { evaluate } from "./arithmetic";

export interface Puzzle {
  /** Largest first. */
  readonly numbers: readonly number[];
  readonly target: number;
  readonly answer?: string;
}

export const COUNT = 4;
export const MAX_TARGET = 9 * COUNT;

/** The most that a generated puzzle needs subtracted, which is as far as the policy's phrases count. */
export const MAX_SUBTRACTED = 12;

/** RAGEN's score: 0 unless it uses exactly the given numbers, then 1 if it hits the target and 0.1 if not. */
export function score({ numbers, target }: Puzzle, answer: string): number {
  const used = (answer.match(/\d+/g) ?? []).map(Number);
  if (used.sort().join() !== numbers.toSorted().join()) return 0;
  return Math.abs(evaluate(answer) - target) < 1e-5 ? 1 : 0.1;
}

export function act(puzzle: Puzzle, answer: string): Outcome<Puzzle> {
  const reward = score(puzzle, answer);
  return { state: { ...puzzle, answer }, reward, status: reward === 1 ? "solved" : "failed" };
}

/** `signs` has a bit for each number that is subtracted. */
export function subtracted(numbers: readonly number[], signs: number): number {
  return numbers.reduce((sum, number, index) => sum + number * ((signs >> index) & 1), 0);
}

export function valueWith(numbers: readonly number[], signs: number): number {
  return numbers.reduce((sum, number) => sum + number, 0) - 2 * subtracted(numbers, signs);
}

/** Every choice of signs that hits the target. */
export function solutions({ numbers, target }: Puzzle): number[] {
  return range(2 ** numbers.length).filter((signs) => valueWith(numbers, signs) === target);
}

/** The choices of signs that some generated puzzle with these numbers needs. */
export function plausibleSigns(numbers: readonly number[]): number[] {
  return range(2 ** COUNT).filter(
    (signs) => valueWith(numbers, signs) > 0 && subtracted(numbers, signs) <= MAX_SUBTRACTED,
  );
}

function drawNumbers(random: Random): number[] {
  return range(COUNT)
    .map(() => between(1, 9, random))
    .sort((first, second) => second - first);
}

export function start(split: Split, random: Random): Puzzle {
  return retry("Countdown puzzle", () => {
    const numbers = drawNumbers(random);
    const target = valueWith(numbers, pick(plausibleSigns(numbers), random));
    return splitOf([...numbers, target]) === split ? { numbers, target } : undefined;
  });
}

/** A puzzle that takes a multiplication, which the policy cannot write. */
export function startOutOfReach(random: Random): Puzzle {
  return retry("Countdown puzzle that needs a product", () => {
    const numbers = drawNumbers(random);
    const target = valueWith([numbers[0], numbers[1], numbers[2] * numbers[3]], below(8, random));
    const puzzle = { numbers, target };
    return target > 0 && target <= MAX_TARGET && solutions(puzzle).length === 0 ? puzzle : undefined;
  });
}

export function writePuzzle({ numbers, target }: Puzzle): string {
  return `${numbers.join(" ")} = ${target}`;
}

export function readPuzzle(text: string): Puzzle {
  const values = (text.replace("−", "-").match(/-?\d+(?:\.\d+)?/g) ?? []).map(Number);
  if (values.length !== COUNT + 1) {
    throw new Error(
      `Give four numbers and then the target, as in "9 7 4 2 = 10". This has ${values.length} in all.`,
    );
  }
  values.forEach((value, index) => {
    const [name, most] = index < COUNT ? ["Each number", 9] : ["The target", MAX_TARGET];
    if (!Number.isInteger(value) || value < 1 || value > most) {
      throw new Error(`${name} must be a whole number from 1 to ${most}, which ${value} is not.`);
    }
  });
  return { numbers: values.slice(0, COUNT).sort((first, second) => second - first), target: values[COUNT] };
}
