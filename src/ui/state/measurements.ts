/** Which measurement, if any, stands for a step. Some metrics are measured only every few steps. */
import { countUpTo } from "../../formats/history";
import type { Measurement, Series } from "./types";

/** The measurement of `step` or, between two that are `interval` steps apart, the earlier. */
export function measurementAt(
  { steps, mean }: Series,
  step: number,
  interval: number,
): Measurement | undefined {
  let index = countUpTo(steps, step) - 1;
  while (interval === Infinity && index > 0 && !Number.isFinite(mean[index])) index--;
  const holds = step - steps[index] < Math.max(1, interval);
  return holds && Number.isFinite(mean[index]) ? { value: mean[index], step: steps[index] } : undefined;
}
