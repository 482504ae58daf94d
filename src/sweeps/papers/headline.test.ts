import { expect, it } from "vitest";
import { over, shown } from "../claims/comparisons";
import { start } from "../claims/statistics";
import { headlineWords } from "./headline";

const value = start("A", "m");
const results = { seeds: [1, 2, 3, 4, 5], curves: { A: { m: [[1], [2], [3], [4], [5]] } } };
const wordsFor = (...bounds) => {
  const test = [...bounds.map((bound) => over(`Over ${bound}`, value, bound)), shown("", value, value)];
  return headlineWords({ title: "So", setup: { every: 1, staged: "Yes." }, test }, results);
};

it("says how the headline fared, by the parts of its test that expect something", () => {
  expect(wordsFor(0, -1)).toEqual([
    "The headline is reproduced.",
    "It is the staged claim “So”. On 5 seeds, it passes 2 of the 2 parts of its test.",
  ]);
  expect(wordsFor(0, 9, 3, 4)).toEqual([
    "The headline is not reproduced.",
    expect.stringContaining("1 of the 4 parts of its test. Failed: “Over 9”. Unclear: “Over 3”; “Over 4”."),
  ]);
});
