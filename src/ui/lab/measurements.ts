/** Which measurement, if any, stands for a step. Some metrics are measured only every few steps. */
import type { Config } from "../../schema/config";
import { countUpTo, type History } from "../../schema/history";
import type { RunSpec } from "../../schema/run";
import type { Measurement } from "./types";

type Schedule = keyof Config & `metrics.${string}Every`;

/** The first pattern that a metric's key fits gives its schedule. All other metrics are of every step. */
const SCHEDULES: readonly (readonly [RegExp, Schedule])[] = [
  [/^val\/|^probe\/(as|bt|absorbed|belief_\w+)$/, "metrics.validateEvery"],
  [/^probe\//, "metrics.probeEvery"],
  [/^collapse|^rollout\/rv_spearman_/, "metrics.informationEvery"],
  [/^grad_norm\//, "metrics.gradientsEvery"],
];

/** The steps between a metric's measurements, as set at `step`. It is 0 while there are none. */
function intervalOf(key: string, { config, changes }: Omit<RunSpec, "seed">, step: number): number {
  const schedule = SCHEDULES.find(([pattern]) => pattern.test(key))?.[1];
  if (!schedule) return 1;
  const change = changes.findLast((each) => each.path === schedule && each.step <= step);
  return Number(change?.value ?? config[schedule]);
}

/** The measurement of `step` or, between two on a schedule, the earlier. An arm has none past its head. */
export function measurementAt(
  history: History,
  spec: Omit<RunSpec, "seed">,
  key: string,
  step: number,
): Measurement | undefined {
  const column = history.columns.get(key);
  if (!column || step > history.head) return undefined;
  const index = countUpTo(column.steps, step) - 1;
  const [value, taken] = [column.mean[index], column.steps[index]];
  const holds = taken === step || step - taken < intervalOf(key, spec, step);
  return holds && Number.isFinite(value) ? { value, step: taken } : undefined;
}
