// Which way a run is going, whatever ails it. The margins lie just above the noise of the presets' measurements.
import type { Evidence } from "./evidence";
import type { Failure } from "./failures";
import { holdsInTraining, miKept, THRESHOLDS } from "./regimes";
import { went, type Trend, type Trends } from "./trends";
import { figure, percent } from "./words";
import { isValidation } from "./outcome";

/** `worse` is below the run's start, or on the way down from its best. */
export type Course = "starting" | "steady" | "worse" | "recovering";

/** A trend in which more is better, with the least change of it that counts. */
interface Vital extends Trend {
  readonly name: string;
  readonly margin: number;
}

/** Shares of the start's value. Success has a scale of its own, which bounds its margin on both sides. */
const MARGIN = { performance: 0.2, leastPerformance: 0.02, mostSuccess: 0.05, nats: 0.1 } as const;

/** The sizes of a validation whose luck is larger than those margins. */
const FEW_PROBLEMS = Array.from({ length: 57 }, (_, i) => 8 + i);

/** Two standard errors of a validation on few problems, whose size shows in its values. */
function luckIn({ series, peak }: Trend): number {
  const fits = (size: number): boolean =>
    series.values.every((value) => Math.abs(value * size - Math.round(value * size)) < 1e-6);
  const size = isValidation(series) ? FEW_PROBLEMS.find(fits) : undefined;
  return size ? 2 * Math.sqrt((peak * (1 - peak)) / size) : 0;
}

/** Success or, failing that, reward. */
function performance({ success, reward }: Trends): Vital | undefined {
  const trend = success ?? reward;
  if (!trend) return undefined;
  const margin = Math.max(MARGIN.leastPerformance, MARGIN.performance * Math.abs(trend.start));
  return success
    ? { ...trend, name: "Success", margin: Math.max(Math.min(margin, MARGIN.mostSuccess), luckIn(trend)) }
    : { ...trend, name: "Reward", margin };
}

/** Mutual information or entropy. */
function inNats(name: string, trend: Trend | undefined): Vital | undefined {
  return trend && { ...trend, name, margin: MARGIN.nats * trend.start };
}

function isBelowStart(vital: Vital | undefined): boolean {
  return vital !== undefined && vital.start - vital.now > vital.margin;
}

function isAboveStart(vital: Vital | undefined): boolean {
  return vital !== undefined && vital.now - vital.start > vital.margin;
}

/** Well under its best, and still on the way down. */
function isSinking(vital: Vital | undefined): boolean {
  if (!vital) return false;
  const { peak, before, now, margin } = vital;
  return peak - now > Math.max(margin, 0.1 * Math.abs(peak)) && before - now > margin / 2;
}

/** Under its start in its latest values, which a mean over many steps has yet to show. */
function isSliding(vital: Vital | undefined): boolean {
  if (!vital) return false;
  const { start, now, latest, margin } = vital;
  return start - latest > margin && now - latest > margin / 2;
}

/** Well above a low that lay under its start, and either still rising or more than half-way back. */
function isClimbingBack(vital: Vital | undefined): boolean {
  if (!vital) return false;
  const { start, low, before, now, margin } = vital;
  const [lost, regained] = [start - low, now - low];
  return lost > 2 * margin && regained > 1.5 * margin && (now > before || regained > lost / 2);
}

/** MI, where a change of it tells of the run's health. */
function information(trends: Trends): Vital | undefined {
  const tells = !Number.isNaN(miKept(trends)) && !holdsInTraining(trends);
  return tells && trends.mi?.stoppedAt === undefined ? inNats("Mutual information", trends.mi) : undefined;
}

/** The measure whose return shows that the run is on the mend, if one does. */
function mending(evidence: Evidence, failure?: Failure): Vital | undefined {
  const [success, mi] = [performance(evidence), information(evidence)];
  if (isSinking(success) || isSinking(mi) || (!failure && isSliding(mi))) return undefined;
  const ailing = {
    "template-collapse": [mi],
    "echo-trap": [inNats("Entropy", evidence.entropy)],
    "coherence-trap": [success],
    "self-locking": [],
    none: (evidence.crash ? [success] : [mi, success]).filter(isBelowStart),
  }[failure ?? "none"];
  return ailing.find(isClimbingBack);
}

/** The course of a run that is past its start, and what shows it where a comparison with that start would not. */
export function courseOf(evidence: Evidence, failure?: Failure): { course: Course; signs: string[] } {
  const back = mending(evidence, failure);
  if (back) {
    const sign = `${back.name} has come back from a low of ${figure(back.low)} to ${figure(back.now)}.`;
    return { course: "recovering", signs: [sign] };
  }
  if (failure) return { course: "worse", signs: [] };
  const [success, mi] = [performance(evidence), information(evidence)];
  const signs: string[] = [];
  if (success && isSinking(success) && !isBelowStart(success))
    signs.push(
      `${success.name} is on the way down, from a peak of ${figure(success.peak)} to ${figure(success.now)}.`,
    );
  if (mi && isSliding(mi))
    signs.push(`${mi.name} is down to ${figure(mi.latest)} in its latest measurements.`);
  // A run that succeeds more is not worse for some MI that it has lost, as long as it loses no more.
  const losing = isBelowStart(mi) && (isSinking(mi) || !isAboveStart(success));
  // Replies to problems that are out of reach may lose their form while the rest are solved as well as ever.
  const isValidated = success && isValidation(success.series) && success.now >= success.start;
  const worse =
    signs.length > 0 ||
    evidence.crash ||
    (evidence.malformed && !isValidated) ||
    evidence.fallen ||
    isBelowStart(success) ||
    losing;
  return { course: worse ? "worse" : "steady", signs };
}

/** In a healthy run, a measure that is under its start has not fallen by enough to count. */
export function describeTrend(name: string, trend: Trend, healthy: boolean, more = ""): string {
  const { start, now } = trend;
  return healthy && now < start && start > 0
    ? `${name} has kept ${percent(now / start)} of its start: ${figure(now)} against ${figure(start)}.`
    : `${name} ${went(trend)}${more}.`;
}

export function describePerformance(trends: Trends, healthy: boolean): string | undefined {
  const vital = performance(trends);
  if (!vital) return undefined;
  const { name, start, now, peak } = vital;
  // A language model's success may peak near 0.1, so a fall that is too small to count is still worth telling.
  const peaked = peak > start && peak - now > THRESHOLDS.setback * Math.abs(peak);
  return describeTrend(name, vital, healthy, peaked ? `, after a peak of ${figure(peak)}` : "");
}
