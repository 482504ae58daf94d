import { describe, expect, it } from "vitest";
import { coherenceTerms, composite, kuramotoR, PHASE_WEIGHTS, phaseOf, STATIC_WEIGHTS } from "./coherence";
import { decimals, forAll } from "./testing";

const score = (phi, weights = STATIC_WEIGHTS) =>
  composite(coherenceTerms({ phi, selectedProb: phi }), weights);

describe("the coherence reward", () => {
  it("pays a deterministic policy 0.9, and 0.95 once its phase is known", () => {
    const certain = new Array(7).fill(1);
    expect(score(certain)).toBeCloseTo(0.9, 12);
    expect(score(certain, PHASE_WEIGHTS[phaseOf(kuramotoR(certain))])).toBeCloseTo(0.95, 12);
  });

  it("pays more still for one doubtful token before a certain run", () => {
    expect(score([0.49, ...new Array(31).fill(1)])).toBeCloseTo(0.925, 2);
  });

  it("pays nothing for an empty completion", () => {
    expect(score([])).toBe(0);
  });

  it("stays within [0, 1]", () => {
    forAll(decimals(0, 1, 0, 40), (phi) => {
      for (const value of [score(phi), kuramotoR(phi)]) {
        expect(value).toBeGreaterThanOrEqual(0);
        expect(value).toBeLessThanOrEqual(1 + 1e-12);
      }
    });
  });
});
