import { range } from "../chance";
import { BLANK, type Environment, type EnvironmentDefinition, type Observation } from "../contract";
import { draw } from "./draw";
import { actions, check, GRAMMAR, teach } from "./reasoning";
import {
  act,
  BUDGETS,
  COLOURS,
  FABRICS,
  itemLabel,
  KINDS,
  links,
  listed,
  offer,
  PAGE_SIZE,
  PAGES,
  PRICES,
  type Product,
  SIZES,
  start,
  type Visit,
  wishText,
} from "./store";

const SLOTS = range(PAGE_SIZE);

function onScreen(visit: Visit): readonly number[] {
  return visit.page === "product" ? [visit.product] : listed(visit);
}

function observe(visit: Visit): Observation {
  const { kind, fabric, budget, colour, size } = visit.wish;
  const shown: (Product | undefined)[] = onScreen(visit).map((product) => visit.catalogue[product]);
  const values = [kind, fabric, budget, colour, size, PAGES.indexOf(visit.page), visit.colour, visit.size];
  values.push(shown[0]?.kind ?? BLANK);
  for (const slot of SLOTS) values.push(shown[slot]?.fabric ?? BLANK, shown[slot]?.price ?? BLANK);
  return values;
}

function choices(visit: Visit): string[] {
  if (visit.page === "search") return KINDS.map((kind) => `search[${kind}]`);
  return [...links(visit).keys()].map((name) => `click[${name}]`);
}

function describe(visit: Visit): string {
  const products = onScreen(visit).map(
    (product) => `${itemLabel(product)}: ${offer(visit.catalogue[product])}`,
  );
  const options = `Colour: ${COLOURS[visit.colour] ?? "not chosen"}. Size: ${SIZES[visit.size] ?? "not chosen"}.`;
  const offered = visit.page === "search" ? "search[words]" : choices(visit).join(", ");
  return [
    `Wanted: ${wishText(visit.wish)}.`,
    ...products,
    ...(visit.page === "product" ? [options] : []),
    visit.bought ? "Bought." : `Actions: ${offered}`,
  ].join("\n");
}

const environment: Environment<Visit> = {
  horizon: { turns: 6, actionsPerTurn: 1, actions: 6 },
  fields: [
    { name: "kind wanted", size: KINDS.length },
    { name: "fabric wanted", size: FABRICS.length },
    { name: "budget", size: BUDGETS.length },
    { name: "colour wanted", size: COLOURS.length },
    { name: "size wanted", size: SIZES.length },
    { name: "page", size: PAGES.length },
    { name: "colour chosen", size: COLOURS.length },
    { name: "size chosen", size: SIZES.length },
    { name: "kind shown", size: KINDS.length },
    ...SLOTS.flatMap((slot) => [
      { name: `fabric ${slot + 1}`, size: FABRICS.length },
      { name: `price ${slot + 1}`, size: PRICES.length },
    ]),
  ],
  grammar: GRAMMAR,
  start,
  observe,
  actions,
  act,
  check,
  teach,
  describe,
  draw,
  choices,
};

export const shop = {
  version: 1,
  title: "Shop",
  noun: "request",
  summary:
    "Buy what the shopper asks for in six turns: search, open the product that fits, choose its colour and size, and buy. Only a full match pays.",
  settings: {},
  warmStartSteps: 1000,
  create: (): Environment<Visit> => environment,
} satisfies EnvironmentDefinition;
