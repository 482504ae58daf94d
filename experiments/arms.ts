import type { Arm } from "./runs";

/**
 * An arm that probes and validates only `every` so many steps, or never at 0, since measuring does not change
 * a run. RAGEN-2's own MI metrics are off unless `set` schedules them.
 */
export function sparse({ set = [], ...arm }: Arm, every: number): Arm {
  const schedule = [`metrics.probeEvery=${every}`, `metrics.validateEvery=${every}`];
  return { ...arm, set: [...schedule, "metrics.informationEvery=0", ...set] };
}
