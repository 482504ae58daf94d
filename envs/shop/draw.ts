import type { Drawing, Shape, Tone } from "../drawing";
import { card, label, mark, searchBox } from "../drawing/shapes";
import { isFullMatch, itemLabel, listed, offer, SIZES, type Visit, wishText } from "./store";

/** An outline for each kind, about 36 units across. */
const GARMENTS = [
  "M-6 -15Q0 -9 6 -15L18 -8L14 0L9 -2V15H-9V-2L-14 0L-18 -8Z",
  "M-13 -14Q0 -8 13 -14V-6L10 -4V17H2V-2H-2V11H-10V-4L-13 -6Z",
  "M-11 4Q-12 -12 0 -12Q12 -12 11 4H18V10H-18V4Z",
  "M-5 -17L0 -8L5 -17L13 -13L18 8H13L10 -3L11 17H-11L-10 -3L-13 8H-18L-13 -13Z",
  "M-7 -17H-4Q0 -11 4 -17H7L5 -3L15 17H-15L-5 -3Z",
  "M-9 -16H-5L0 -2L5 -16H9Q9 -5 13 -3V16L0 12L-13 16V-3Q-9 -5 -9 -16Z",
];

/** Red, green, blue and yellow. */
const DYES: readonly Tone[] = ["bad", "good", "agent", "goal"];

function garment(visit: Visit, product: number, x: number, y: number): Shape {
  const d = GARMENTS[visit.catalogue[product].kind];
  return { kind: "path", key: itemLabel(product), x, y, d, fill: DYES[visit.colour] ?? "muted" };
}

function resultsPage(visit: Visit): Shape[] {
  const cards = listed(visit).flatMap((product, position) => {
    const left = 2 + 100 * position;
    return [
      card(left, 58, 96, 72),
      garment(visit, product, left + 26, 83),
      label(left + 70, 83, itemLabel(product), 11, { fill: "muted" }),
      label(left + 48, 117, offer(visit.catalogue[product]), 12, { bold: true }),
    ];
  });
  const body = cards.length > 0 ? cards : [label(150, 92, "Nothing found.", 13, { fill: "muted" })];
  return [...searchBox(2, 31, 296, visit.query), ...body];
}

function productPage(visit: Visit): Shape[] {
  const colours = DYES.flatMap((fill, colour): Shape[] => {
    const centre = { x: 122 + 28 * colour, y: 72 };
    const ring: Shape = {
      kind: "circle",
      key: "colour",
      ...centre,
      radius: 12,
      stroke: "ink",
      strokeWidth: 2,
    };
    return [{ kind: "circle", ...centre, radius: 9, fill }, ...(colour === visit.colour ? [ring] : [])];
  });
  const sizes = SIZES.flatMap((name, size) => [
    card(110 + 34 * size, 98, 30, 26, {
      radius: 6,
      ...(size === visit.size && { stroke: "ink", strokeWidth: 2 }),
    }),
    label(125 + 34 * size, 111, name[0].toUpperCase(), 13, { bold: size === visit.size }),
  ]);
  const button = visit.bought
    ? [...mark(260, 78, isFullMatch(visit), 14), label(260, 111, "Bought", 13, { bold: true })]
    : [
        card(224, 98, 72, 26, { radius: 13, fill: "agent" }),
        label(260, 111, "Buy now", 13, { bold: true, fill: "paper" }),
      ];
  return [
    card(2, 33, 96, 96),
    garment(visit, visit.product, 50, 81),
    label(110, 44, offer(visit.catalogue[visit.product]), 15, { anchor: "start", bold: true }),
    ...colours,
    ...sizes,
    ...button,
  ];
}

function frontPage(): Shape[] {
  const display = GARMENTS.map((d, kind): Shape => ({
    kind: "path",
    x: 30 + 48 * kind,
    y: 94,
    d,
    fill: "muted",
    opacity: 0.45,
  }));
  return [...searchBox(2, 31, 296, ""), ...display];
}

const PAGE_DRAWINGS = { search: frontPage, results: resultsPage, product: productPage };

export function draw(visit: Visit): Drawing {
  const wish = [card(0, 0, 300, 26), label(150, 13, wishText(visit.wish), 13, { bold: true })];
  return { width: 300, height: 132, shapes: [...wish, ...PAGE_DRAWINGS[visit.page](visit)] };
}
