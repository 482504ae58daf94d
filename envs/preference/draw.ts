import type { Drawing, Shape } from "../drawing";
import { capitalised } from "../phrases/grammar";
import { card, label, mark } from "../drawing/shapes";
import { wins } from "./rules";
import { ATTRIBUTES, FILMS, type Viewing } from "./viewers";

const TOP = 27;
const FILM_WIDTH = 32;
const GUESS_LEFT = 222;
const GUESS_WIDTH = 72;

const filmLeft = (film: number): number => 64 + 38 * film;

/** A film's heading. The two last compared stand out, and the one preferred wears a heart. */
function heading({ rounds }: Viewing, film: number, height: number): Shape[] {
  const round = rounds.at(-1);
  const side = round && round.feedback !== "invalid" ? round.query.pair.indexOf(film) : -1;
  const liked = side >= 0 && [side ? "no" : "yes", "equal"].includes(round!.feedback);
  const x = filmLeft(film) + FILM_WIDTH / 2;
  const heart = "M0 5C-9-1-4-8 0-3C4-8 9-1 0 5";
  return [
    card(x - 18, 2, 36, height - 4, { radius: 6, ...(side >= 0 && { stroke: "agent", strokeWidth: 1.5 }) }),
    label(liked ? x - 7 : x, 14, FILMS[film], 13, { bold: true }),
    ...(liked ? [{ kind: "path", x: x + 7, y: 14, d: heart, fill: "goal" } as const] : []),
  ];
}

/** One attribute: each film's score, then the guess at its weight. The true weight shows once there is an answer. */
function row({ items, guess, weights, rounds, answered }: Viewing, k: number, y: number): Shape[] {
  const query = rounds.at(-1)?.query;
  const asked = query?.focus.includes(k) ?? false;
  const scores = items.map((scores, film) =>
    card(filmLeft(film), y - 4, FILM_WIDTH * scores[k], 8, {
      radius: 3,
      fill: asked && query!.pair.includes(film) ? "wood" : "wall",
    }),
  );
  const truth: Shape = {
    kind: "path",
    x: GUESS_LEFT + GUESS_WIDTH * weights[k],
    y,
    d: "M0-7V7",
    stroke: "goal",
    strokeWidth: 2.5,
  };
  return [
    label(58, y, capitalised(ATTRIBUTES[k]), 11.5, { anchor: "end", bold: asked }),
    ...scores,
    card(GUESS_LEFT, y - 2, GUESS_WIDTH, 4, { radius: 2, fill: "wall" }),
    {
      kind: "circle",
      key: `guess ${k}`,
      x: GUESS_LEFT + GUESS_WIDTH * guess[k],
      y,
      radius: 5.5,
      fill: "agent",
    },
    ...(answered ? [truth] : []),
  ];
}

export function draw(viewing: Viewing): Drawing {
  const { weights, guess, garbled, answered } = viewing;
  const gap = Math.max(16, 102 / weights.length);
  const height = TOP + gap * weights.length + 3;
  const shapes = [
    ...FILMS.flatMap((_, film) => heading(viewing, film, height)),
    label(GUESS_LEFT + GUESS_WIDTH / 2 - (answered ? 9 : 0), 14, "Guess", 12, { bold: true }),
    ...(answered ? mark(GUESS_LEFT + GUESS_WIDTH - 14, 14, wins(weights, garbled ? null : guess), 8) : []),
    ...weights.flatMap((_, k) => row(viewing, k, TOP + gap * (k + 0.5))),
  ];
  return { width: 302, height, shapes };
}
