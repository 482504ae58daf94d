import { expect, it } from "vitest";
import { ARM_BUDGET, isDue, thinned } from "./checkpoints";

it("keeps a bounded set over 20,000 steps, close together early and with no wide gap", () => {
  let kept = [];
  for (let step = 0; step <= 20_000; step++)
    if (isDue(kept, step)) kept = thinned([...kept, [{ step }]], ARM_BUDGET);
  const steps = kept.map(([{ step }]) => step);
  expect(steps).toHaveLength(ARM_BUDGET);
  expect(steps[0]).toBeLessThan(200);
  expect(steps.at(-1)).toBeGreaterThan(19_600);
  expect(Math.max(...steps.slice(1).map((step, index) => step - steps[index]))).toBeLessThan(4000);
});
