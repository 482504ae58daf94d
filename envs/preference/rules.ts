// Preference estimation, as in AReW (arXiv:2603.12109): a viewer has hidden weights w over the attributes of
// films, and the agent finds them by asking which of two films is better.
import type { Critique } from "../contract";

/** An answer wins if its cosine with the weights is above this. */
export const WINNING_COSINE = 0.88;

/** Indices are ascending. In PE-F the focus is every attribute. */
export interface Query {
  readonly pair: readonly number[];
  readonly focus: readonly number[];
}

/** "yes" says that the first of the pair is better. */
export type Feedback = "yes" | "no" | "equal" | "invalid" | "withheld";

export interface Round {
  readonly query: Query;
  readonly feedback: Feedback;
  readonly critique: Critique;
}

export interface Interview {
  readonly weights: readonly number[];
  /** Each film's score on each attribute. */
  readonly items: readonly (readonly number[])[];
  /** How many attributes a query must name. */
  readonly focusSize: number;
  /** The last valid guess at the weights. */
  readonly guess: readonly number[];
  /** Whether a guess since then could not be read. */
  readonly garbled?: boolean;
  readonly rounds: readonly Round[];
  readonly blanked?: boolean;
}

export function cosine(a: readonly number[], b: readonly number[]): number {
  let [product, squaresA, squaresB] = [0, 0, 0];
  for (let k = 0; k < a.length; k++) {
    product += a[k] * b[k];
    squaresA += a[k] * a[k];
    squaresB += b[k] * b[k];
  }
  return product === 0 ? 0 : product / Math.sqrt(squaresA * squaresB);
}

export function wins(weights: readonly number[], guess: readonly number[] | null): boolean {
  return guess !== null && cosine(guess, weights) > WINNING_COSINE;
}

/** The sign of Σ w_k·(x_ak − x_bk) over the focus. */
export function compare(
  weights: readonly number[],
  items: Interview["items"],
  { pair, focus }: Query,
): Feedback {
  let margin = 0;
  for (const k of focus) margin += weights[k] * (items[pair[0]][k] - items[pair[1]][k]);
  if (Math.abs(margin) <= 1e-12) return "equal";
  return margin > 0 ? "yes" : "no";
}

function isValid({ items, focusSize }: Interview, { pair, focus }: Query): boolean {
  const names = (indices: readonly number[], count: number, limit: number): boolean =>
    indices.length === count && indices.every((index, i) => index > (indices[i - 1] ?? -1) && index < limit);
  return names(pair, 2, items.length) && names(focus, focusSize, items[0].length);
}

/** Whether one film beats the other on every attribute compared, so that anyone would answer alike. */
export function isForegone(items: Interview["items"], { pair: [a, b], focus }: Query): boolean {
  const beats = (winner: number, loser: number): boolean =>
    focus.every((k) => items[winner][k] - items[loser][k] >= 1e-5);
  return beats(a, b) || beats(b, a);
}

/** Action selection: −1 for a query that is invalid, repeated or foregone, or that follows an invalid guess. */
export function critiqueQuery(interview: Interview, query: Query): Critique {
  const same = (a: readonly number[], b: readonly number[]): boolean =>
    a.length === b.length && a.every((x, i) => x === b[i]);
  if (interview.garbled || !isValid(interview, query) || isForegone(interview.items, query)) return -1;
  return interview.rounds.some(
    ({ query: { pair, focus } }) => same(pair, query.pair) && same(focus, query.focus),
  )
    ? -1
    : 1;
}

/** Belief tracking: after a good query, +1 if the guess comes closer and −1 if not. An invalid one always gets −1. */
export function critiqueGuess(
  { weights, guess: last, rounds }: Interview,
  guess: readonly number[] | null,
): Critique {
  if (guess === null) return -1;
  if (rounds.at(-1)?.critique !== 1) return 0;
  // A guess that only rescales the last has the same cosine, but for rounding.
  return cosine(guess, weights) > cosine(last, weights) + 1e-12 ? 1 : -1;
}

export function ask<State extends Interview>(interview: State, query: Query): State {
  const { weights, items, blanked, rounds } = interview;
  const feedback = !isValid(interview, query)
    ? "invalid"
    : blanked
      ? "withheld"
      : compare(weights, items, query);
  return {
    ...interview,
    rounds: [...rounds, { query, feedback, critique: critiqueQuery(interview, query) }],
  };
}

export function revise<State extends Interview>(interview: State, guess: readonly number[] | null): State {
  return { ...interview, guess: guess ?? interview.guess, garbled: guess === null };
}
