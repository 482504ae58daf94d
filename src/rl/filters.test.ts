import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { bestAndWorst, filterMetrics, groupScore, selectGroups } from "./filters";
import { stream } from "./random";
import { decimal, decimals, forAll } from "./testing";

const TOP_P = {
  strategy: "top-p",
  value: 0.9,
  order: "largest",
  includeZero: false,
  topPMode: "linear",
  epsilon: 0.01,
};
const select = (scores, changes = {}, seed = 1) =>
  selectGroups(scores, { ...TOP_P, ...changes }, stream(seed, "filter"));
const anyScores = fc.array(fc.oneof(fc.constant(0), decimal(0, 5)), { maxLength: 32 });

describe("selectGroups", () => {
  it("keeps the highest scores and no zero, and keeps more as the setting loosens", () => {
    const strategy = fc.constantFrom("top-p", "top-k", "min-p");
    const settings = fc.record({ strategy, topPMode: fc.constantFrom("linear", "softmax") });
    forAll(fc.tuple(anyScores, settings, decimals(0, 1, 2, 2)), ([scores, changes, values]) => {
      const [tight, loose] = values
        .sort((a, b) => (changes.strategy === "min-p" ? b - a : a - b))
        .map((value) => select(scores, { ...changes, value }));
      const dropped = scores.filter((_, i) => !tight.includes(i));
      expect(loose).toEqual(expect.arrayContaining(tight));
      for (const i of tight) expect(scores[i]).toBeGreaterThanOrEqual(Math.max(0.01, ...dropped));
    });
  });

  it("gives a tie to the lower index", () => {
    expect(select([1, 2, 2, 2], { strategy: "top-k-abs", value: 2 })).toEqual([1, 2]);
    expect(select([2, 1, 1, 1], { strategy: "top-k-abs", value: 2, order: "smallest" })).toEqual([1, 2]);
  });

  it("at random keeps as many groups as top-p", () => {
    forAll(anyScores, (scores) => {
      expect(new Set(select(scores, { strategy: "random" })).size).toBe(select(scores).length);
    });
  });

  it("at random gives every group the same chance, zeros included", () => {
    const draws = Array.from(
      { length: 2000 },
      (_, seed) => select([0, 5, 0, 0], { strategy: "random" }, seed)[0],
    );
    for (const group of [0, 1, 2, 3]) {
      expect(draws.filter((draw) => draw === group).length / draws.length).toBeCloseTo(0.25, 1);
    }
  });

  it("splits all groups into quartiles, highest first", () => {
    const quartiles = (scores) =>
      [1, 2, 3, 4].map((value) => select(scores, { strategy: "quartile", value }));
    expect(quartiles([0, 7, 1, 6, 0, 5, 3, 4]).join(" ")).toBe("1,3 5,7 2,6 0,4");
    forAll(anyScores, (scores) => {
      expect(quartiles(scores).flat().sort()).toEqual([...scores.keys()].sort());
    });
    expect(() => select([1, 2], { strategy: "quartile", value: 0.9 })).toThrow("1, 2, 3 or 4, not 0.9");
  });

  it("cuts sooner by variance than by std", () => {
    const groups = [3, 1, 0.5].map((reward) => [-reward, 0, reward]);
    const kept = (spread) =>
      select(
        groups.map((group) => groupScore(group, "reward-variance", spread)),
        { value: 0.8 },
      );
    expect(kept("std")).toEqual([0, 1]);
    expect(kept("variance")).toEqual([0]);
  });
});

describe("a batch without variance", () => {
  it("keeps nothing, and logs that in finite numbers", () => {
    const groups = [[10.9, Math.fround(10.9)], [0.1 + 0.2, 0.3], [4]];
    const scores = groups.map((group) => groupScore(group, "reward-variance", "std"));
    const metrics = filterMetrics(groups, "reward-variance", select(scores), scores);
    expect(metrics).toMatchObject({ "rollout/filter_kept_count": 0, "rollout/filter_zero_count": 3 });
    expect(Object.values(metrics).every(Number.isFinite)).toBe(true);
  });
});

describe("groupScore", () => {
  it("names a NaN", () => {
    expect(() => groupScore([1, NaN], "reward-variance", "std")).toThrow("reward at index 1 is NaN");
  });
});

describe("bestAndWorst", () => {
  it.each([
    [
      [5, 1, 8, 3, 7, 2, 6, 4],
      [1, 2, 4, 5],
    ],
    [
      [5, 1, 6, 3, 2, 4],
      [0, 1, 2],
    ],
    [
      [1, 1, 1, 1],
      [0, 3],
    ],
    [
      [1, 2],
      [0, 1],
    ],
    [[1], [0]],
  ])("of %j are %j", (scores, kept) => {
    expect(bestAndWorst(scores)).toEqual(kept);
  });
});
