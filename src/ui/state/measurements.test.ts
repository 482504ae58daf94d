import { expect, it } from "vitest";
import { DEFAULTS } from "../../config";
import { intervalOf } from "../../messages/metrics/schedules";
import { measurementAt } from "./measurements";

it("lets success within reach stand over steps that have none, and no other metric", () => {
  const series = { steps: [0, 1, 2, 3], mean: [NaN, 0.5, NaN, NaN] };
  const at = (key, step) => measurementAt(series, step, intervalOf(key, DEFAULTS));
  expect([0, 3].map((step) => at("train/success_in_reach", step))).toEqual([
    undefined,
    { value: 0.5, step: 1 },
  ]);
  expect(at("reward/mean", 3)).toBeUndefined();
});
