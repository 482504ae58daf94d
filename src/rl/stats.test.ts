import fc from "fast-check";
import { mean, sampleStandardDeviation } from "simple-statistics";
import { describe, expect, it } from "vitest";
import { shuffled, stream } from "./random";
import { allTied, groupStd, logSumExp, pairedDifference, whiten } from "./stats";
import { decimals, forAll } from "./testing";

describe("ties", () => {
  it.each([
    ["float64", (x) => x],
    ["float32", Math.fround],
  ])("include one %s sum taken in different orders", (_, round) => {
    const random = stream(1, "order");
    const rewards = [-0.1, -0.1, -0.1, -0.1, -0.1, -0.1, 1, 10];
    const totals = Array.from({ length: 16 }, () =>
      shuffled(rewards, random).reduce((a, b) => round(a + b), 0),
    );
    expect(new Set(totals).size).toBeGreaterThan(1);
    expect(groupStd(totals)).toBe(0);
  });

  it("include a sum that cancels to nearly 0", () => {
    expect(allTied([0, 0.1 + 0.2 - 0.3])).toBe(true);
  });

  it("exclude small real differences", () => {
    expect(allTied([1, 1.00001])).toBe(false);
    expect(allTied([10.9, 10.90001])).toBe(false);
    expect(allTied([0, 1e-7])).toBe(false);
  });

  it("give a lone member no spread", () => {
    expect(groupStd([3])).toBe(0);
  });
});

describe("whiten", () => {
  it("keeps the shape, and gives mean 0 and std 1", () => {
    forAll(fc.array(decimals(-5, 5, 0, 6)), (rows) => {
      const whitened = whiten([...rows, [-1, 1]]);
      expect(whitened.map((row) => row.length)).toEqual([...rows.map((row) => row.length), 2]);
      expect(mean(whitened.flat())).toBeCloseTo(0, 9);
      expect(sampleStandardDeviation(whitened.flat())).toBeCloseTo(1, 5);
    });
  });

  it("gives exactly 0 when there is nothing to compare", () => {
    expect(whiten([[0.1 + 0.2, 0.3], [0.3]])).toEqual([[0, 0], [0]]);
    expect(whiten([[7], []])).toEqual([[0], []]);
  });
});

describe("logSumExp", () => {
  it("survives extremes", () => {
    expect(logSumExp([1000, 1000])).toBeCloseTo(1000 + Math.LN2, 9);
    expect(logSumExp([-1000, -Infinity])).toBe(-1000);
    expect(logSumExp([-Infinity])).toBe(-Infinity);
  });
});

describe("pairedDifference", () => {
  it.each([
    [2, 12.7062],
    [3, 4.3027],
    [4, 3.1824],
    [5, 2.7764],
    [20, 2.093],
    [121, 1.9799],
  ])("uses the tabulated t for %i pairs", (n, t) => {
    const differences = Array.from({ length: n }, (_, i) => i);
    const baseline = differences.map((i) => 100 * Math.sin(i));
    const treated = baseline.map((value, i) => value + differences[i]);
    const { mean: centre, low, high } = pairedDifference(treated, baseline);
    const standardError = sampleStandardDeviation(differences) / Math.sqrt(n);
    expect(centre).toBeCloseTo((n - 1) / 2, 9);
    expect((high - centre) / standardError).toBeCloseTo(t, 3);
    expect((centre - low) / standardError).toBeCloseTo(t, 3);
  });

  it("claims no interval from one pair, and refuses unpaired lists", () => {
    expect(pairedDifference([3], [1])).toEqual({ mean: 2, low: -Infinity, high: Infinity });
    expect(() => pairedDifference([1, 2], [1])).toThrow("not 2 and 1");
  });
});
