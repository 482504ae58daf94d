// Which findings of a run that is still training are announced, and when.
import { diagnoseTrends, isDiagnosed, type FindingKind } from "../diagnosis";
import type { AdvisedFinding } from "./advice";
import { track, type RunReport } from "./report";
import type { LoggedRun } from "./run";

/** A small batch shows these by chance for a step or two, so each must have held at this many logged steps in a row. */
const PATIENCE: Partial<Record<FindingKind, number>> = {
  "no-signal": 6,
  "length-collapse": 3,
  "length-runaway": 3,
};

function hasLasted(run: LoggedRun, { span }: RunReport, kind: FindingKind): boolean {
  const patience = PATIENCE[kind];
  if (patience === undefined) return true;
  let [left, held] = [span!.count, 0];
  track(run, run.keys.filter(isDiagnosed), (_, tracker) => {
    if (left-- <= patience && diagnoseTrends(tracker.trends).findings.some((one) => one.kind === kind))
      held++;
  });
  return held === patience;
}

/** An alarm is never taken back, so a finding that comes and goes is still announced once. */
export class Alarms {
  /** By kind, file and name in that file, the step at which it began. A run's own name changes as files join it. */
  private readonly announced = new Map<string, number>();

  /** The findings of this report that are due, and have not been announced. */
  due(run: LoggedRun, report: RunReport): AdvisedFinding[] {
    const { announced } = this;
    // A job that starts again from before a finding can run into it again.
    const prefixes = run.parts.map(({ file, name = "" }) => `${file}\n${name}\n`);
    for (const [id, step] of announced)
      if (step > (report.span?.last ?? 0) && prefixes.some((prefix) => id.startsWith(prefix)))
        announced.delete(id);
    return report.findings.filter(({ kind, step }) => {
      const ids = prefixes.map((prefix) => prefix + kind);
      const isNew = !ids.some((id) => announced.has(id));
      if (isNew && !hasLasted(run, report, kind)) return false;
      for (const id of ids) if (!announced.has(id)) announced.set(id, step);
      return isNew;
    });
  }
}
