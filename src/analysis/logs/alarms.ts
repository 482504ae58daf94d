// Which findings of a run that is still training are announced, and when.
import { diagnoseTrends, isDiagnosed, type Finding, type FindingKind } from "../diagnosis";
import { noiseOf } from "../diagnosis/series";
import type { AdvisedFinding } from "./advice";
import { isClose } from "./join";
import { track, type RunReport } from "./report";
import type { LoggedRun } from "./run";

/** A small batch shows these by chance for a step or two, so each must have held at this many measurements in a row. */
const PATIENCE: Partial<Record<FindingKind, number>> = {
  "no-signal": 6,
  "noise-only-groups": 3,
  "length-collapse": 3,
  "length-runaway": 3,
};
/** A run that is judged at every step has many chances of bad luck. So a change within this many times its metric's noise must hold twice. */
const DOUBTFUL = 5;

function hasLasted(run: LoggedRun, { kind, key, numbers }: Finding): boolean {
  const { steps, values } = track(run, [key]).series(key);
  const patience =
    PATIENCE[kind] ?? (Math.abs(numbers.to - numbers.from) < DOUBTFUL * noiseOf(values) ? 2 : 1);
  if (patience === 1) return true;
  const earlier = steps.slice(-patience, -1);
  let held = 1;
  track(run, run.keys.filter(isDiagnosed), ({ step }, tracker) => {
    if (earlier.includes(step) && diagnoseTrends(tracker.trends).findings.some((one) => one.kind === kind))
      held++;
  });
  return held === patience;
}

/** What the log says of a finding's metric at the step at which it began, unless it has no such step. */
function onsetValue(run: LoggedRun, { key, step }: Finding): number | undefined {
  for (const row of run.rows()) if (row.step === step) return row.values[run.keys.indexOf(key)];
  return undefined;
}

interface Alarm {
  readonly finding: Finding;
  readonly value?: number;
}

/** Whether the job has gone back to before a finding, and so can run into it again. */
function wasUndone(run: LoggedRun, { finding, value = NaN }: Alarm): boolean {
  const now = onsetValue(run, finding);
  return now === undefined || !(Object.is(now, value) || isClose(value, now));
}

/** An alarm is never taken back, so a finding that comes and goes is still announced once. */
export class Alarms {
  /** By file, name in that file and kind. A run's own name changes as files join it. */
  private readonly announced = new Map<string, Alarm>();

  /** The findings of this report that are due, and have not been announced. */
  due(run: LoggedRun, { findings }: RunReport): AdvisedFinding[] {
    const { announced } = this;
    const prefixes = run.parts.map(({ file, name = "" }) => `${file}\n${name}\n`);
    for (const [id, alarm] of announced) {
      const hasPassed = !findings.some(({ kind }) => kind === alarm.finding.kind);
      if (hasPassed && prefixes.some((prefix) => id.startsWith(prefix)) && wasUndone(run, alarm))
        announced.delete(id);
    }
    return findings.filter((finding) => {
      const ids = prefixes.map((prefix) => prefix + finding.kind);
      const known = ids.map((id) => announced.get(id)).find(Boolean);
      if (!known && !hasLasted(run, finding)) return false;
      const alarm = known ?? { finding, value: onsetValue(run, finding) };
      for (const id of ids) announced.set(id, alarm);
      return !known;
    });
  }
}
