import { expect, it } from "vitest";
import { stream } from "../../src/rl/random";
import { range } from "../chance";
import { shop } from ".";
import { act, start, wishText } from "./store";

const env = shop.create();
const random = stream(1, "shop");
const after = (visit, ...actions) => actions.reduce((state, action) => act(state, action).state, visit);

it("of 1,000 requests, each is met by exactly one product, with the right options only", () => {
  for (const visit of range(1000).map(() => start("train", random))) {
    const [, size, colour, fabric, kind, budget] = /A (\w+) (\w+) (\w+) (\w+), under \$(\d+)/.exec(
      env.describe(visit),
    );
    const results = after(visit, `search[${kind}]`);
    const offers = [...env.describe(results).matchAll(/(item \d+): (\w+) \w+ \$(\d+)/g)];
    const suits = offers.map(([, , made, price]) =>
      Number(made === fabric && Number(price) < Number(budget)),
    );
    const pay = (item, ...options) =>
      act(after(results, ...[item, ...options].map((name) => `click[${name}]`)), "Click[Buy Now]").reward;
    expect(suits.toSorted()).toEqual([0, 0, 1]);
    expect(offers.map(([, item]) => pay(item, size, colour))).toEqual(suits);
    expect(offers.map(([, item]) => pay(item, size) + pay(item, colour))).toEqual([0, 0, 0]);
  }
});

it("pages through results, goes back, and ignores what is not on the page", () => {
  const visit = start("train", random);
  const results = after(visit, "search[shirt or hat]");
  expect(env.choices(after(results, "click[next]"))).toEqual(
    ["item 7", "item 8", "item 9", "previous", "back"].map((name) => `click[${name}]`),
  );
  expect(after(results, "click[item 7]", "click[buy now]", "search[coat]")).toEqual(results);
  expect(after(results, "click[item 1]", "click[red]", "click[back]", "click[back]")).toEqual(visit);
});

it("never trains on a held-out request", () => {
  const heldOut = new Set(range(500).map(() => wishText(start("heldOut", random).wish)));
  expect(range(500).some(() => heldOut.has(wishText(start("train", random).wish)))).toBe(false);
});
