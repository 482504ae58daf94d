// Which way a run is going, whatever ails it. The margins lie just above the noise of the presets' measurements.
import type { Trend, Trends } from "./diagnosisTrends";

/** A trend in which more is better, with the least change of it that counts. */
export interface Vital extends Trend {
  readonly name: string;
  readonly margin: number;
}

/** Shares of the start's value. Success has a scale of its own, which bounds its margin on both sides. */
const MARGIN = { performance: 0.2, leastPerformance: 0.02, mostSuccess: 0.05, nats: 0.1 } as const;

/** Success or, failing that, reward. */
export function performance({ success, reward }: Trends): Vital | undefined {
  const trend = success ?? reward;
  if (!trend) return undefined;
  const margin = Math.max(MARGIN.leastPerformance, MARGIN.performance * Math.abs(trend.start));
  return success
    ? { ...trend, name: "Success", margin: Math.min(margin, MARGIN.mostSuccess) }
    : { ...trend, name: "Reward", margin };
}

/** Mutual information or entropy. */
export function inNats(name: string, trend: Trend | undefined): Vital | undefined {
  return trend && { ...trend, name, margin: MARGIN.nats * trend.start };
}

export function isBelowStart(vital: Vital | undefined): boolean {
  return vital !== undefined && vital.start - vital.now > vital.margin;
}

export function isAboveStart(vital: Vital | undefined): boolean {
  return vital !== undefined && vital.now - vital.start > vital.margin;
}

/** Well under its best, and still on the way down. */
export function isSinking(vital: Vital | undefined): boolean {
  if (!vital) return false;
  const { peak, before, now, margin } = vital;
  return peak - now > Math.max(margin, 0.1 * Math.abs(peak)) && before - now > margin / 2;
}

/** Under its start in its latest values, which a mean over many steps has yet to show. */
export function isSliding(vital: Vital | undefined): boolean {
  if (!vital) return false;
  const { start, now, latest, margin } = vital;
  return start - latest > margin && now - latest > margin / 2;
}

/** Well above a low that lay under its start, and either still rising or more than half-way back. */
export function isClimbingBack(vital: Vital | undefined): boolean {
  if (!vital) return false;
  const { start, low, before, now, margin } = vital;
  const [lost, regained] = [start - low, now - low];
  return lost > 2 * margin && regained > 1.5 * margin && (now > before || regained > lost / 2);
}
