import { below, muddled } from "../chance";
import { BLANK, type Grammar, type Random, type Reply } from "../contract";
import {
  answerPlace,
  claimPlace,
  GENERIC,
  meaningAt,
  openerPlace,
  speak,
  TEMPLATE_SHARE,
} from "../phrases/grammar";
import { ANALYSING, CONCLUDING, PLANNING, UNDERSTANDING } from "../phrases/template";
import { COLOURS, fits, itemLabel, KINDS, listed, PAGE_SIZE, SIZES, type Visit } from "./store";

const ORDINALS = ["first", "second", "third"];
const RESULTS = ORDINALS.map((ordinal) => `click[${ordinal} result]`);
const ACTIONS = [
  ...KINDS.map((kind) => `search[${kind}]`),
  ...RESULTS,
  ...[...COLOURS, ...SIZES, "buy now", "back"].map((name) => `click[${name}]`),
];

const [KIND, OPTIONS, SIGHT, ACTION] = [1, 2, 3, 5];

/** What the page shows. The meanings below `PAGE_SIZE` say which result fits. */
const [NO_FIT, OPEN_FITS, OPEN_UNFIT] = [PAGE_SIZE, PAGE_SIZE + 1, PAGE_SIZE + 2];

/** The steps of a purchase. */
const [SEARCH, OPEN, COLOUR, SIZE, BUY, BACK] = [0, 1, 2, 3, 4, 5];

export const GRAMMAR: Grammar = [
  openerPlace([
    "Let me check the request.",
    "Let me think.",
    "Okay, back to the shopping.",
    "Let me look at this page.",
  ]),
  claimPlace(
    "kind",
    UNDERSTANDING,
    KINDS.map((kind) => [
      `The shopper wants a ${kind}.`,
      `I am looking for a ${kind}.`,
      `The request is for a ${kind}.`,
    ]),
  ),
  claimPlace(
    "options",
    ANALYSING,
    COLOURS.flatMap((colour) =>
      SIZES.map((size) => [
        `It must be ${colour}, in size ${size}.`,
        `They want it ${size} and ${colour}.`,
        `The options to pick are ${colour} and ${size}.`,
      ]),
    ),
  ),
  claimPlace("page", PLANNING, [
    ...ORDINALS.map((ordinal) => [
      `The ${ordinal} result fits.`,
      `The ${ordinal} one has the fabric and the price.`,
      `The match is the ${ordinal} on the list.`,
    ]),
    [
      "Nothing suitable is listed yet.",
      "I see no matching product so far.",
      "No product on this page will do.",
    ],
    [
      "This product fits the request.",
      "Its fabric and price are both right.",
      "I have the right product open.",
    ],
    ["This product does not fit.", "This is not what was asked for.", "I have the wrong product open."],
  ]),
  claimPlace("next step", CONCLUDING, [
    ["I should run a search.", "A search comes next.", "Time to use the search box."],
    ["I should open a result.", "Opening the product comes next.", "Time to click on the product."],
    ["I should set the colour.", "The colour still needs setting.", "Time to choose the colour."],
    ["I should set the size.", "The size still needs setting.", "Time to choose the size."],
    ["I am ready to buy.", "All that is left is to pay.", "Time to place the order."],
    ["I should go back.", "I need to retrace my steps.", "Time to leave this page."],
  ]),
  answerPlace("action", ACTIONS),
];

/** The policy points at a result by its position, which becomes a click on that product's label. */
export function actions(visit: Visit, reply: Reply): string[] {
  const action = ACTIONS[reply[ACTION]];
  const product: number | undefined = listed(visit)[RESULTS.indexOf(action)];
  return [product === undefined ? action : `click[${itemLabel(product)}]`];
}

function sight(visit: Visit): number {
  const suits = (product: number): boolean => fits(visit.catalogue[product], visit.wish);
  if (visit.page === "product") return suits(visit.product) ? OPEN_FITS : OPEN_UNFIT;
  const position = listed(visit).findIndex(suits);
  return position < 0 ? NO_FIT : position;
}

/** The steps that would bring the purchase closer. */
function usefulSteps(visit: Visit): number[] {
  const seen = sight(visit);
  if (visit.page === "search") return [SEARCH];
  if (seen < PAGE_SIZE) return [OPEN];
  if (seen !== OPEN_FITS) return [BACK];
  const unset = [COLOUR, SIZE].filter((step) =>
    step === COLOUR ? visit.colour !== visit.wish.colour : visit.size !== visit.wish.size,
  );
  return unset.length > 0 ? unset : [BUY];
}

export function check(visit: Visit, reply: Reply, place: number): boolean {
  const said = meaningAt(GRAMMAR, reply, place);
  if (place === KIND) return said === visit.wish.kind;
  if (place === OPTIONS) return said === visit.wish.colour * SIZES.length + visit.wish.size;
  return place === SIGHT ? said === sight(visit) : usefulSteps(visit).includes(said);
}

/** The teacher's routine. It never reconsiders a product or an option, and a fifth of the time buys at once. */
function routineStep(visit: Visit, random: Random): number {
  if (visit.page !== "product") return usefulSteps(visit)[0];
  if (random() < 0.2) return BUY;
  if (visit.colour === BLANK) return COLOUR;
  return visit.size === BLANK ? SIZE : BUY;
}

/** Takes the kind at random 30% of the time, and the result, the colour and the size each 60% of the time. */
export function teach(visit: Visit, random: Random): Reply {
  if (random() < TEMPLATE_SHARE) {
    return speak(GRAMMAR, [0, GENERIC, GENERIC, GENERIC, GENERIC, below(ACTIONS.length, random)], random);
  }
  const kind = muddled(visit.wish.kind, KINDS.length, 0.3, random);
  const colour = muddled(visit.wish.colour, COLOURS.length, 0.6, random);
  const size = muddled(visit.wish.size, SIZES.length, 0.6, random);
  const step = routineStep(visit, random);
  const seen = step === OPEN ? muddled(sight(visit), PAGE_SIZE, 0.6, random) : sight(visit);
  const action = [
    `search[${KINDS[kind]}]`,
    RESULTS[seen],
    `click[${COLOURS[colour]}]`,
    `click[${SIZES[size]}]`,
    "click[buy now]",
    "click[back]",
  ][step];
  return speak(GRAMMAR, [0, kind, colour * SIZES.length + size, seen, step, ACTIONS.indexOf(action)], random);
}
