import fc from "fast-check";
import { sum } from "simple-statistics";
import { describe, expect, it } from "vitest";
import { arewBonus, flipCritiques } from "./arew";
import { stream } from "./random";
import { forAll } from "./testing";

const anyTurns = fc.array(fc.array(fc.constantFrom(-1, 0, 1), { maxLength: 6 }), { maxLength: 5 });

describe("arewBonus", () => {
  it.each(["minority-fixed", "fixed-pos", "fixed-neg", "abs-sum", "step-abs-sum"])(
    "under %s sums to 0, and never opposes a critique",
    (weighting) => {
      forAll(anyTurns, (turns) => {
        const bonus = arewBonus(turns, weighting, 0.2);
        expect(bonus).toHaveLength(turns.flat().length);
        expect(sum(bonus)).toBeCloseTo(0, 12);
        expect(turns.flat().every((critique, t) => critique * bonus[t] >= 0)).toBe(true);
      });
    },
  );

  it.each([
    ["shares among steps, then tokens", [[1, 1], [1], [-1, -1, 0]], [0.25, 0.25, 0.5, -0.5, -0.5, 0]],
    ["lets neutral steps stand in for blame", [[1], [0, 0], [0]], [1, -0.5, -0.5, 0]],
    ["lets neutral steps stand in for praise", [[0], [0], [-1]], [0.5, 0.5, -1]],
    ["never lets the last step stand in", [[1], [0]], [0, 0]],
    ["gives nothing without a critique", [[0], [0]], [0, 0]],
  ])("under step-abs-sum %s", (_, turns, bonus) => {
    expect(arewBonus(turns, "step-abs-sum", 2)).toEqual(bonus);
  });
});

describe("flipCritiques", () => {
  it("flips nothing at probability 0, and every critique at 1", () => {
    forAll(anyTurns, (turns) => {
      const negated = turns.map((turn) => turn.map((critique) => 0 - critique));
      expect(flipCritiques(turns, 0, stream(1, "flip"))).toEqual(turns);
      expect(flipCritiques(turns, 1, stream(1, "flip"))).toEqual(negated);
    });
  });

  it("flips whole steps, at the given rate", () => {
    const flipped = flipCritiques(new Array(2000).fill([1, 1]), 0.3, stream(1, "flip"));
    expect(flipped.every(([first, second]) => first === second)).toBe(true);
    expect(flipped.filter(([first]) => first === -1).length / flipped.length).toBeCloseTo(0.3, 1);
  });
});
