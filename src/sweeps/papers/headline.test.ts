import { expect, it } from "vitest";
import { over, shown } from "../claims/comparisons";
import { start } from "../claims/statistics";
import { headlineWords } from "./headline";

const value = start("A", "m");
const results = { seeds: [1, 2, 3, 4, 5], curves: { A: { m: [[1], [2], [3], [4], [5]] } } };
const wordsFor = (...bounds) => {
  const test = [...bounds.map((bound) => over("", value, bound)), shown("", value, value)];
  return headlineWords({ title: "So", setup: { every: 1, staged: "Yes." }, test }, results);
};

it("says how the headline fared, by the parts of its test that expect something", () => {
  expect(wordsFor(0, -1)).toEqual([
    "The headline is reproduced.",
    "It is the staged claim “So”. Of the 2 parts of its test, 2 hold on 5 seeds.",
  ]);
  expect(wordsFor(0, 9, 3, 3)).toEqual([
    "The headline is not reproduced.",
    expect.stringContaining("1 holds, 1 fails and 2 are unclear"),
  ]);
});
