import fc from "fast-check";
import { expect, it } from "vitest";
import { levenshteinFrom } from "./levenshtein";
import { forAll } from "./testing";

function byTable(a, b) {
  let row = [...Array(b.length + 1).keys()];
  a.forEach((token, i) => {
    const next = [i + 1];
    b.forEach((other, j) =>
      next.push(Math.min(row[j] + Number(token !== other), row[j + 1] + 1, next[j] + 1)),
    );
    row = next;
  });
  return row.at(-1);
}

it("agrees with the plain table, within a word of 32 tokens and across several", () => {
  const tokens = fc.array(fc.nat(3), { maxLength: 100, size: "max" });
  forAll(fc.tuple(tokens, fc.array(tokens, { maxLength: 4 })), ([pattern, texts]) => {
    const others = [...texts, [], pattern, pattern.slice(1)];
    expect(others.map(levenshteinFrom(pattern, 4))).toEqual(others.map((text) => byTable(pattern, text)));
  });
});
