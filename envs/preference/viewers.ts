import { below, hash, pick, range } from "../chance";
import type { Random, Split } from "../contract";
import { compare, type Interview, wins } from "./rules";

export const ATTRIBUTES: readonly string[] = [
  "action",
  "humour",
  "romance",
  "music",
  "suspense",
  "scenery",
  "dialogue",
  "realism",
];
export const FILMS: readonly string[] = ["A", "B", "C", "D"];
export const SHELVES = 4;
export const ROUNDS = 5;
/** The gap between two neighbouring scores. */
export const SCORE_STEP = 0.2;

/** The weights that the agent's phrases can state. */
export const LEVELS: readonly number[] = [0.1, 0.5, 0.9];

const VIEWERS = 512;
const HELD_OUT_VIEWERS = 128;

export interface Viewing extends Interview {
  readonly shelf: number;
  readonly answered?: boolean;
  readonly exact?: boolean;
}

export function levelOf(weight: number): number {
  return weight < 0.35 ? 0 : weight < 0.65 ? 1 : 2;
}

/** On each attribute, a shelf's four films score 0.2, 0.4, 0.6 and 0.8 in some order. */
function filmsOn(shelf: number, attributes: number): number[][] {
  const rank = (film: number, k: number): number =>
    FILMS.filter((_, other) => hash([shelf, other, k]) <= hash([shelf, film, k])).length;
  return FILMS.map((_, film) => range(attributes).map((k) => rank(film, k) / 5));
}

const populations = new Map<number, number[][]>();

/** Distinct tastes, in tenths, of which the opening guess of 0.5 everywhere wins none. The first are held out. */
function population(attributes: number): number[][] {
  let viewers = populations.get(attributes);
  if (!viewers) {
    const distinct = new Map<string, number[]>();
    for (let draw = 0; distinct.size < VIEWERS; draw++) {
      const weights = range(attributes).map((k) => (hash([attributes, draw, k]) % 11) / 10);
      const opening = weights.map(() => LEVELS[1]);
      if (Math.max(...weights) >= 0.7 && !wins(weights, opening)) distinct.set(weights.join(), weights);
    }
    populations.set(attributes, (viewers = [...distinct.values()]));
  }
  return viewers;
}

export function start(attributes: number, focusSize: number, split: Split, random: Random): Viewing {
  const viewers = population(attributes);
  const weights = pick(
    split === "heldOut" ? viewers.slice(0, HELD_OUT_VIEWERS) : viewers.slice(HELD_OUT_VIEWERS),
    random,
  );
  const shelf = below(SHELVES, random);
  return {
    shelf,
    weights,
    items: filmsOn(shelf, attributes),
    focusSize,
    guess: weights.map(() => LEVELS[1]),
    rounds: [],
  };
}

/** The posterior mean: the average taste of the viewers who would have given every reply so far. */
export function exactGuess({ weights, items, rounds }: Viewing): number[] {
  const heard = rounds.filter(({ feedback }) => feedback !== "invalid" && feedback !== "withheld");
  const possible = population(weights.length).filter((viewer) =>
    heard.every(({ query, feedback }) => compare(viewer, items, query) === feedback),
  );
  return weights.map((_, k) => possible.reduce((sum, viewer) => sum + viewer[k], 0) / possible.length);
}

/** By how many steps the film that the viewer last preferred leads on each attribute, where that was compared. */
export function lastLead({ weights, items, rounds }: Viewing): (number | undefined)[] {
  const round = rounds.at(-1);
  return weights.map((_, k) => {
    if (
      !round ||
      round.feedback === "invalid" ||
      round.feedback === "withheld" ||
      !round.query.focus.includes(k)
    )
      return undefined;
    const [a, b] = round.query.pair;
    return Math.round((items[a][k] - items[b][k]) / SCORE_STEP) * (round.feedback === "no" ? -1 : 1);
  });
}
