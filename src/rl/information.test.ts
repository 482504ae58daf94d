import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { informationMetrics } from "./information";
import { decimals, forAll } from "./testing";

/** Row i was sampled from column i, and has three tokens. */
function measure(logProbSum, changes = {}) {
  const indices = [...logProbSum.keys()];
  const scores = { logProbSum, lengths: indices.map(() => 3), rowColumn: indices, columnPrompt: indices };
  return informationMetrics({ ...scores, ...changes }, undefined)?.metrics;
}

describe("informationMetrics", () => {
  it("finds no MI, and retrieval at chance, in a policy that ignores its input", () => {
    forAll(decimals(-30, 0, 2, 12), (logProbs) => {
      const metrics = measure(logProbs.map((logProb) => logProbs.map(() => logProb)));
      expect(metrics.mi_estimate).toBeCloseTo(0, 12);
      expect(metrics.mi_seq_estimate).toBeCloseTo(0, 12);
      for (const at of ["", "@2", "@4", "@8"])
        expect(metrics[`retrieval_above_chance${at}`]).toBeCloseTo(0, 12);
    });
  });

  it("finds ln P in a policy that names its prompt", () => {
    forAll(decimals(-30, 0, 2, 32), (logProbs) => {
      const metrics = measure(
        logProbs.map((logProb, i) => logProbs.map((_, j) => (i === j ? logProb : -Infinity))),
      );
      expect(metrics.mi_seq_estimate).toBeCloseTo(Math.log(logProbs.length), 9);
      expect(metrics.retrieval_accuracy).toBe(1);
    });
  });

  it("never exceeds ln N, and splits H(Z) into I(X;Z) and H(Z|X)", () => {
    forAll(fc.array(decimals(-30, 0, 5, 5), { minLength: 5, maxLength: 5 }), (scores) => {
      const metrics = measure(scores);
      expect(metrics.mi_seq_estimate).toBeLessThanOrEqual(metrics.mi_upper_bound + 1e-12);
      expect(metrics.mi_estimate + metrics.conditional_entropy_est).toBeCloseTo(
        metrics.reasoning_entropy_est,
        9,
      );
    });
  });

  it("counts duplicate prompts as one answer", () => {
    const scores = [
      [-1, -1, -9],
      [-1, -1, -9],
      [-9, -9, -1],
    ];
    expect(measure(scores, { columnPrompt: ["a", "a", "b"] }).retrieval_accuracy).toBe(1);
    expect(measure(scores).retrieval_accuracy).toBeCloseTo(2 / 3, 12);
  });

  it("leaves out a reply without reasoning", () => {
    const scores = [
      [-1, -4],
      [-3, -2],
    ];
    const withEmpty = { lengths: [3, 3, 0], rowColumn: [0, 1, 1], columnPrompt: [0, 1] };
    expect(measure([...scores, [0, 0]], withEmpty)).toEqual(measure(scores));
  });

  it("is unavailable, not 0, without reasoning or with one prompt", () => {
    expect(
      measure(
        [
          [0, 0],
          [0, 0],
        ],
        { lengths: [0, 0] },
      ),
    ).toBeUndefined();
    expect(measure([], { columnPrompt: [0, 1] })).toBeUndefined();
    expect(measure([[-1]])).toBeUndefined();
  });

  it("smooths the spread with RAGEN's decay of 0.9 and floor of 0.001", () => {
    const scores = {
      logProbSum: [
        [-1, -2],
        [-2, -1],
      ],
      lengths: [1, 1],
      rowColumn: [0, 1],
      columnPrompt: [0, 1],
    };
    const { metrics, ema } = informationMetrics(scores, { token: 1, sequence: 2 });
    expect(ema).toEqual({ token: 0.9, sequence: 1.8 });
    expect(metrics.mi_zscore_ema).toBeCloseTo(metrics.mi_estimate / 0.901, 12);
  });
});
