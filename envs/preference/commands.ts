import { range } from "../chance";
import type { Outcome } from "../contract";
import { readCommand } from "../phrases/words";
import { ask, isForegone, type Query, revise, wins } from "./rules";
import { ATTRIBUTES, FILMS, LEVELS, ROUNDS, type Viewing } from "./viewers";

/** Every ascending choice of `size` indices below `count`. */
export function subsets(count: number, size: number): number[][] {
  if (size === 0) return [[]];
  return range(count).flatMap((last) => subsets(last, size - 1).map((rest) => [...rest, last]));
}

export const PAIRS = subsets(FILMS.length, 2);

export function listed(indices: readonly number[], names: readonly string[]): string {
  return indices.map((index) => names[index]).join(", ");
}

function isGated({ focusSize, weights }: Viewing): boolean {
  return focusSize < weights.length;
}

export function writeQuery(viewing: Viewing, { pair, focus }: Query): string {
  return `compare[${listed(pair, FILMS)}${isGated(viewing) ? ` on ${listed(focus, ATTRIBUTES)}` : ""}]`;
}

export function writeGuess(guess: readonly number[]): string {
  return `guess[${guess.map((weight) => Number(weight.toFixed(2))).join(", ")}]`;
}

function readQuery(viewing: Viewing, text: string): Query {
  const words: readonly string[] = text.toLowerCase().match(/\p{L}+/gu) ?? [];
  const named = (names: readonly string[]): number[] =>
    range(names.length).filter((i) => words.includes(names[i].toLowerCase()));
  return { pair: named(FILMS), focus: isGated(viewing) ? named(ATTRIBUTES) : range(viewing.focusSize) };
}

function readGuess({ weights }: Viewing, text: string): number[] | null {
  const guess = text
    .split(/[\s,;]+/)
    .filter(Boolean)
    .map(Number);
  return guess.length === weights.length && guess.every((weight) => weight >= 0 && weight <= 1)
    ? guess
    : null;
}

/** A guess is the answer, and ends the episode. Anything else spends a question. */
export function act(viewing: Viewing, action: string): Outcome<Viewing> {
  const { verb, argument } = readCommand(action);
  if (verb !== "guess" && viewing.rounds.length < ROUNDS)
    return { state: ask(viewing, readQuery(viewing, argument)), reward: 0, status: "ongoing" };
  const guess = readGuess(viewing, argument);
  const won = wins(viewing.weights, guess);
  return {
    state: { ...revise(viewing, guess), answered: true },
    reward: Number(won),
    status: won ? "solved" : "failed",
  };
}

const MAX_CHOICES = 12;

/** Questions that pose a trade-off, and at the end, guesses that favour one attribute or two. */
export function choices(viewing: Viewing): string[] {
  const { weights, items, focusSize, rounds } = viewing;
  const questions = PAIRS.flatMap((pair) =>
    subsets(weights.length, focusSize).map((focus) => ({ pair, focus })),
  )
    .filter((query) => !isForegone(items, query))
    .map((query) => writeQuery(viewing, query));
  const guesses = [1, 2]
    .flatMap((size) => subsets(weights.length, size))
    .map((favoured) => writeGuess(weights.map((_, k) => LEVELS[favoured.includes(k) ? 2 : 0])));
  return (rounds.length < ROUNDS ? questions : guesses).slice(0, MAX_CHOICES);
}
