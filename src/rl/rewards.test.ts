import { describe, expect, it } from "vitest";
import { normalizeRewards } from "./rewards";

describe("normalizeRewards", () => {
  it.each(["mean", "mean-std", "asym-clip"])("gives exactly 0 for a tie under %s", (method) => {
    expect(normalizeRewards([0.1 + 0.2, 0.3, 0.3], [0, 0, 0], method)).toEqual([0, 0, 0]);
  });

  it("names a reward that is not a number", () => {
    expect(() => normalizeRewards([1, NaN], [0, 0], "identity")).toThrow("reward at index 1 is NaN");
  });
});
