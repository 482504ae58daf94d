import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { gaussian, stream } from "./random";
import { filterForecast, signalAndNoise, signalToNoise, varianceBuckets } from "./snr";
import { decimals, forAll } from "./testing";

describe("varianceBuckets", () => {
  it("holds every group once, in order of spread", () => {
    forAll(fc.tuple(decimals(0, 8, 0, 32), fc.constantFrom("quantile", "fixed")), ([spreads, mode]) => {
      const buckets = Object.values(varianceBuckets(spreads, mode));
      const inOrder = buckets.flatMap((groups) => groups.map((i) => spreads[i]).sort((a, b) => a - b));
      expect(buckets.flat().sort()).toEqual([...spreads.keys()].sort());
      expect(inOrder).toEqual(spreads.toSorted((a, b) => a - b));
    });
  });
});

describe("signalAndNoise", () => {
  it("matches a case worked on paper", () => {
    expect(signalAndNoise([Float32Array.of(5, 3), Float32Array.of(5, -3)])).toEqual({ signal: 4, noise: 3 });
  });

  it("recovers a planted signal from under larger noise", () => {
    const random = stream(1, "gradients");
    const gradients = Array.from({ length: 16 }, () =>
      Float32Array.from({ length: 10_000 }, () => 0.01 + 0.05 * gaussian(random)),
    );
    const { signal, noise } = signalAndNoise(gradients);
    expect(signal).toBeCloseTo(1, 1);
    expect(noise).toBeCloseTo(5 / Math.sqrt(16), 1);
  });

  it("finds no signal in gradients that cancel, and nothing in one episode", () => {
    expect(signalAndNoise([Float32Array.of(1), Float32Array.of(-1)])).toEqual({ signal: 0, noise: 1 });
    expect(signalAndNoise([Float32Array.of(1)])).toBeUndefined();
  });
});

describe("signalToNoise", () => {
  it("counts the regularisers as noise, and is 0 without any gradient", () => {
    expect(signalToNoise({ signal: 4, noise: 3 }, 5)).toBeCloseTo(0.5, 9);
    expect(signalToNoise({ signal: 0, noise: 0 }, 0)).toBe(0);
  });
});

describe("filterForecast", () => {
  it("is the coefficient of variation, where there is one", () => {
    expect(filterForecast([0, 0, 0, 4])).toBe(2);
    expect(filterForecast([0, 0])).toBeUndefined();
    expect(filterForecast([1])).toBeUndefined();
  });
});
