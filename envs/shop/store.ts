import { below, range, retry, splitOf } from "../chance";
import { BLANK, type Outcome, type Random, type Split } from "../contract";
import { ranked, readCommand, wordsOf } from "../phrases/words";

export const KINDS = ["shirt", "scarf", "hat", "coat", "dress", "vest"];
export const FABRICS = ["wool", "linen", "silk"];
export const COLOURS = ["red", "green", "blue", "yellow"];
export const SIZES = ["small", "medium", "large"];
export const PRICES = [15, 25, 35, 45];

/** Budget n covers prices 0 to n. */
export const BUDGETS = [20, 30, 40];
export const PAGE_SIZE = 3;
export const PAGES = ["search", "results", "product"] as const;

/** All values are indices into the lists above. */
export interface Product {
  readonly kind: number;
  readonly fabric: number;
  readonly price: number;
}

export interface Wish {
  readonly kind: number;
  readonly fabric: number;
  readonly budget: number;
  readonly colour: number;
  readonly size: number;
}

export interface Visit {
  readonly wish: Wish;
  readonly catalogue: readonly Product[];
  readonly page: (typeof PAGES)[number];
  readonly query: string;
  /** The products found, and how many of them lie on earlier pages. */
  readonly hits: readonly number[];
  readonly skipped: number;
  /** The open product and its chosen options, or `BLANK`. */
  readonly product: number;
  readonly colour: number;
  readonly size: number;
  readonly bought: boolean;
}

const NOTHING_OPEN = { product: BLANK, colour: BLANK, size: BLANK };
const FRONT_PAGE = { page: "search", query: "", hits: [], skipped: 0, ...NOTHING_OPEN } as const;

export function fits(product: Product, wish: Wish): boolean {
  return product.kind === wish.kind && product.fabric === wish.fabric && product.price <= wish.budget;
}

export function isFullMatch({ catalogue, product, wish, colour, size }: Visit): boolean {
  return fits(catalogue[product], wish) && colour === wish.colour && size === wish.size;
}

/** Wishes are held out. The catalogue has a page of products of each kind, and exactly one fits the wish. */
export function start(split: Split, random: Random): Visit {
  const wish = retry("wish", () => {
    const drawn = [KINDS, FABRICS, BUDGETS, COLOURS, SIZES].map((values) => below(values.length, random));
    const [kind, fabric, budget, colour, size] = drawn;
    return splitOf(drawn) === split ? { kind, fabric, budget, colour, size } : undefined;
  });
  const match = wish.kind * PAGE_SIZE + below(PAGE_SIZE, random);
  const catalogue = range(KINDS.length * PAGE_SIZE).map((index) =>
    retry("product", () => {
      const kind = Math.floor(index / PAGE_SIZE);
      const product = { kind, fabric: below(FABRICS.length, random), price: below(PRICES.length, random) };
      return fits(product, wish) === (index === match) ? product : undefined;
    }),
  );
  return { wish, catalogue, ...FRONT_PAGE, bought: false };
}

/** The products on the screen, if it shows results. */
export function listed({ page, hits, skipped }: Visit): readonly number[] {
  return page === "results" ? hits.slice(skipped, skipped + PAGE_SIZE) : [];
}

export function itemLabel(product: number): string {
  return `item ${product + 1}`;
}

export function offer({ fabric, kind, price }: Product): string {
  return `${FABRICS[fabric]} ${KINDS[kind]} $${PRICES[price]}`;
}

export function wishText({ size, colour, fabric, kind, budget }: Wish): string {
  return `A ${SIZES[size]} ${COLOURS[colour]} ${FABRICS[fabric]} ${KINDS[kind]}, under $${BUDGETS[budget]}`;
}

/** What can be clicked on this page, and what each click changes. */
export function links(visit: Visit): Map<string, Partial<Visit>> {
  const found = new Map<string, Partial<Visit>>();
  if (visit.page === "results") {
    for (const product of listed(visit)) found.set(itemLabel(product), { page: "product", product });
    if (visit.skipped > 0) found.set("previous", { skipped: visit.skipped - PAGE_SIZE });
    if (visit.skipped + PAGE_SIZE < visit.hits.length)
      found.set("next", { skipped: visit.skipped + PAGE_SIZE });
    found.set("back", FRONT_PAGE);
  } else if (visit.page === "product") {
    COLOURS.forEach((name, colour) => found.set(name, { colour }));
    SIZES.forEach((name, size) => found.set(name, { size }));
    found.set("buy now", { bought: true }).set("back", { page: "results", ...NOTHING_OPEN });
  }
  return found;
}

/** Ranks products by the words of their titles. The kind counts double. */
function searched({ catalogue }: Visit, query: string): Partial<Visit> {
  const words = wordsOf(query);
  const scores = catalogue.map(
    ({ kind, fabric }) => 2 * Number(words.includes(KINDS[kind])) + Number(words.includes(FABRICS[fabric])),
  );
  return { page: "results", query, hits: ranked(scores) };
}

/** `search[words]` on the front page, or `click[label]`. Anything else wastes the turn. */
export function act(visit: Visit, action: string): Outcome<Visit> {
  const { verb, argument } = readCommand(action);
  let change: Partial<Visit> | undefined;
  if (verb === "search" && visit.page === "search") change = searched(visit, argument);
  if (verb === "click") change = links(visit).get(argument.toLowerCase().replace(/\s+/g, " "));
  const state = { ...visit, ...change };
  if (!state.bought) return { state, reward: 0, status: "ongoing" };
  return isFullMatch(state) ? { state, reward: 1, status: "solved" } : { state, reward: 0, status: "failed" };
}
