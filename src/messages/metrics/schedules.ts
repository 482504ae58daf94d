/** When each metric is measured. */
import type { Config } from "../../config";

type Schedule = keyof Config & `metrics.${string}Every`;

/** The first pattern that a metric's key fits gives its schedule. All other metrics are of every step. */
const SCHEDULES: readonly (readonly [RegExp, Schedule])[] = [
  [/^val\/|^probe\/(as|bt|absorbed|belief_\w+)$/, "metrics.validateEvery"],
  [/^probe\//, "metrics.probeEvery"],
  [/^collapse|^rollout\/rv_spearman_/, "metrics.informationEvery"],
  [/^grad_norm\//, "metrics.gradientsEvery"],
];

/** It has no value in a step that drew no problem within reach, so its last value stands until the next. */
export const isOccasional = (key: string): boolean => key === "train/success_in_reach";

/** The steps between a metric's measurements under these settings. It is 0 while there are none. */
export function intervalOf(key: string, config: Config): number {
  if (isOccasional(key)) return Infinity;
  const schedule = SCHEDULES.find(([pattern]) => pattern.test(key))?.[1];
  return schedule ? config[schedule] : 1;
}
