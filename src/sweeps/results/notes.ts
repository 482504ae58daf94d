/** The small print that keeps a sweep's numbers true to their labels. */
import { describeMetric } from "../../messages/metrics";
import { PRESETS } from "../../config/presets";
import { changeWords, settingWords } from "../plan/flags";
import type { Sweep } from "../plan/plan";
import { runsOfArm, seedsName, type Plan } from "../plan/runs";
import { registryOf } from "../../config/registry";
import { isSettled, type Digests } from "./record";

export const BANDS_NOTE =
  "Lines are means, and bands span the lowest and highest seed, of the runs that reached each step.";

const SHORT = { running: "to come", diverged: "diverged", stopped: "stopped early", failed: "failed" };

/** A metric, and the places in a plan of the arms whose final value of it is shown. */
export interface Shown {
  readonly metric: string;
  readonly arms: readonly number[];
}

/** What all runs of a sweep share. */
export function sweepNote(sweep: Sweep): string {
  const words = [...settingWords(sweep.set), ...changeWords(sweep.changes), seedsName(sweep)];
  return `${PRESETS[sweep.preset].title}, ${words.join(", ")}.`;
}

/** "2 diverged" and the like, for the runs that have not reached their last step. */
function shortCounts(statuses: readonly (string | undefined)[]): string[] {
  return Object.entries(SHORT).flatMap(([status, words]) => {
    const count = statuses.filter((other) => other === status).length;
    return count > 0 ? `${count} ${words}` : [];
  });
}

/** How many of these arms' runs did not reach the end, if any. */
export function shortRuns(plan: Plan, digests: Digests, arms: readonly number[]): string[] {
  const runs = arms.flatMap((arm) => runsOfArm(plan, arm));
  const short = shortCounts(runs.map(({ index }) => digests[index]?.status ?? "running"));
  return short.length > 0 ? [`Of ${runs.length} runs: ${short.join(", ")}.`] : [];
}

/** The counts of the runs that diverged or failed. */
export function brokenRuns(digests: Digests): string[] {
  const statuses = digests.map((digest) => digest?.status);
  return shortCounts(statuses.filter((status) => status === "diverged" || status === "failed"));
}

/** Of a set that is not training. It has finished only if every run has, and none diverged or failed. */
export function standingOf(
  { runs }: Plan,
  digests: Digests,
): "Not trained here" | "Paused" | "Ended" | "Finished" {
  const ended = digests.filter((digest) => digest && digest.status !== "running").length;
  if (ended < runs.length) return ended > 0 ? "Paused" : "Not trained here";
  return brokenRuns(digests).length > 0 ? "Ended" : "Finished";
}

/** A sentence for each metric whose final value in some run was measured before the last step. */
export function earlyValues(plan: Plan, digests: Digests, shown: readonly Shown[]): string[] {
  return [...new Set(shown.map(({ metric }) => metric))].flatMap((key) => {
    const runs = shown
      .flatMap(({ metric, arms }) => (metric === key ? arms : []))
      .flatMap((arm) => runsOfArm(plan, arm));
    const early = runs.flatMap(({ index, arm }) => {
      const step = digests[index]?.finalSteps[key] ?? Infinity;
      return isSettled(digests[index]) && step < plan.arms[arm].steps ? step : [];
    });
    if (early.length === 0) return [];
    const [first, last] = [Math.min(...early), Math.max(...early)];
    const when = first === last ? `step ${first}` : `steps ${first} to ${last}`;
    return `In ${early.length} of ${runs.length} runs, ${describeMetric(key, registryOf(plan.arms[0].config)).label} counts as last measured, at ${when}.`;
  });
}
