import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { allIdentical, diversityCredit } from "./diversity";
import { forAll } from "./testing";

const completion = fc.array(fc.nat(8), { maxLength: 6 });
const near = (values) => values.map((value) => expect.closeTo(value, 4));

describe.each(["cosine", "edit-distance", "uniform-divergence", "length-entropy", "vocabulary-coverage"])(
  "%s credit",
  (measure) => {
    it("is 0 in an identical group, and favours a deviant", () => {
      forAll(completion, (tokens) => {
        expect(diversityCredit([tokens, tokens, tokens], measure, 10)).toEqual([0, 0, 0]);
        const [usual, , deviant] = diversityCredit([tokens, tokens, [...tokens, 9]], measure, 10);
        expect(deviant).toBeGreaterThan(usual);
      });
    });

    it("does not depend on the order of the group", () => {
      forAll(fc.array(completion, { minLength: 3, maxLength: 8 }), (group) => {
        const backwards = diversityCredit(group.toReversed(), measure, 10).toReversed();
        expect(backwards).toEqual(near(diversityCredit(group, measure, 10)));
      });
    });

    it("refuses a group of two, and says why", () => {
      expect(() => diversityCredit([[1], [2]], measure, 10)).toThrow("at least 3, not 2");
    });
  },
);

describe("diversityCredit", () => {
  // Two kinds in shares ⅓ and ⅔ have entropy 0.6365, which is 0.5794 of ln 3.
  it.each([
    ["cosine", [0.09175, 0.09175, 0.1835]],
    ["edit-distance", [5 / 6, 2 / 3, 1 / 2]],
    ["uniform-divergence", [0, 0, 0]],
    ["length-entropy", [-0.4206, -0.4206, 0.5794]],
    ["vocabulary-coverage", [0, 0, 0.1]],
  ])("by %s matches a case worked on paper", (measure, credit) => {
    expect(
      diversityCredit(
        [
          [1, 2],
          [2, 1],
          [2, 1, 3],
        ],
        measure,
        10,
      ),
    ).toEqual(near(credit));
  });
});

describe("allIdentical", () => {
  it("needs two or more completions, equal to the last token", () => {
    expect(
      allIdentical([
        [1, 2],
        [1, 2],
      ]),
    ).toBe(true);
    expect(allIdentical([[1, 2], [1]])).toBe(false);
    expect(
      allIdentical([
        [1, 2],
        [1, 3],
      ]),
    ).toBe(false);
    expect(allIdentical([[1, 2]])).toBe(false);
  });
});
