import { expect, test } from "vitest";
import { formatShare, formatSteps, formatValue } from "../../kit/format";
import { horizonOf, indexAt, rangeOf, smooth, thin } from "./lines";
import { labelRows, shortLabel } from "./markers";

const upTo = (n) => Array.from({ length: n + 1 }, (_, step) => step);

test("indexAt finds the last measurement at or before a step", () => {
  expect([-1, 0, 9, 10, 99].map((step) => indexAt([0, 10, 20], step))).toEqual([-1, 0, 0, 1, 2]);
  expect(indexAt([], 5)).toBe(-1);
});

test("a short run keeps every point, and a value that could not be computed leaves a gap", () => {
  expect(thin([0, 1, 2], [5, NaN, 7], 0, 1)).toEqual([
    [0, 1, 2],
    [5, null, 7],
  ]);
  expect(thin([], [], 0, 1)).toEqual([[], []]);
});

test("a fork's curve begins at the last point that it shares", () => {
  expect(thin([0, 10, 20, 30], [1, 2, 3, 4], 15, 1)[0]).toEqual([10, 20, 30]);
});

test("20,000 steps thin to a few hundred points, with both ends and every spike", () => {
  const steps = upTo(20_000);
  const values = steps
    .map((step) => Math.sin(step))
    .with(7777, 50)
    .with(12_345, -50);
  const [kept, shown] = thin(steps, values, 0, 67);
  expect(kept.length).toBeLessThan(610);
  expect(kept).toEqual(expect.arrayContaining([0, 7777, 12_345, 20_000]));
  expect(kept).toEqual(kept.toSorted((a, b) => a - b));
  expect(shown).toEqual(kept.map((step) => values[step]));
});

test("smoothing starts at the first value, weighs by steps, and skips gaps", () => {
  const halfLife = 10 / Math.LN2;
  expect(smooth([0, 5, 10], [3, NaN, 6], halfLife)).toEqual([3, NaN, expect.closeTo((1.5 + 6) / 1.5)]);
});

test("the time axis grows in jumps and always holds the run", () => {
  expect([-1, 60, 61, 100, 101, 20_000].map(horizonOf)).toEqual([60, 60, 80, 100, 150, 20_000]);
});

test("the range holds the ceiling and real negatives, but ignores a dip just below zero", () => {
  expect(
    rangeOf(
      [
        [
          [0, 1],
          [2.6, -0.01],
        ],
      ],
      3.6,
    ),
  ).toEqual([0, 3.6]);
  expect(
    rangeOf([
      [
        [0, 1, 2],
        [2.6, null, -0.7],
      ],
    ]),
  ).toEqual([-0.8, 3]);
  expect(rangeOf([[[], []]])).toEqual([0, 1]);
});

test("what could not be computed reads as unavailable, never as 0", () => {
  expect([null, NaN].flatMap((value) => [formatValue(value), formatShare(value)])).toEqual(
    Array(4).fill("unavailable"),
  );
  expect([undefined, 0, 2.654, -0.0456, 0.0004, 3e-7, 12.34, 1234.5].map(formatValue).join(" ")).toBe(
    "– 0 2.65 −0.046 0.0004 3e-7 12.3 1235",
  );
});

test("numbers name the step, or the span of steps, that they were measured at", () => {
  expect([[], [1200, 1200], [90, 88]].map(formatSteps)).toEqual(["", "step 1,200", "steps 88–90"]);
});

test("the labels of markers at one step, or close together, get a row each", () => {
  expect(labelRows([33, 33, 40, 200], 50)).toEqual([1, 2, 0, 0]);
  expect(labelRows([1, 2, 3, 4, 5], 50)).toEqual([undefined, 3, 2, 1, 0]);
});

test("a fork's label leaves out only what it shares with its parent's at that step", () => {
  const arms = [{ id: 0 }, ...[1, 2].map((id) => ({ id, fork: { parent: 0, step: 32 } }))];
  const labels = ["Entropy bonus 0.001", "Entropy bonus 0.001, Filter on", "Entropy bonus 0.01"];
  const markers = labels.map((label, armId) => ({ armId, step: 33, label }));
  expect(markers.map((marker) => shortLabel(marker, markers, arms))).toEqual(labels.with(1, "+ Filter on"));
});

test("a ramp's label keeps its target and its last step", () => {
  const marker = { armId: 0, step: 2, label: "Entropy bonus 0.1 → 0.02 over steps 2–50" };
  expect(shortLabel(marker, [marker], [{ id: 0 }])).toBe("Entropy bonus 0.1 → 0.02 by step 50");
});
