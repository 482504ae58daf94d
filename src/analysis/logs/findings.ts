// The diagnosis of a logged run, with what its reader should know of the log.
import { DIAGNOSIS_KEYS, diagnoseTrends, TrendTracker, type Diagnosis } from "../diagnosis";
import type { LoggedRun } from "./entries";
import { nameToLog } from "./keys";

export interface Findings extends Diagnosis {
  readonly name: string;
  /** `missing`, under the names that RAGEN logs, unless the log is ours. */
  readonly keysToLog: readonly string[];
  readonly sources: LoggedRun["sources"];
  /** How the log's keys and steps were taken, where that bears on the verdict. */
  readonly caveats: readonly string[];
  /** Of the steps that have a value. Absent if none has. */
  readonly span?: { readonly first: number; readonly last: number; readonly count: number };
}

/** A log that begins later than this has missed the steps that the diagnosis compares with. */
const LATE_START = 10;

const NOTHING_READ = "The log has steps, but none of the metrics that the diagnosis reads.";

/** What stands for entropy in a run that does not log it for the whole batch. */
export function entropyKey(keys: readonly string[]): string {
  return !keys.includes("probe/entropy") && keys.includes("actor/entropy")
    ? "actor/entropy"
    : "probe/entropy";
}

function caveatsOf({ keys, sources }: LoggedRun, first: number, repeats: number): string[] {
  const caveats = [
    entropyKey(keys) === "actor/entropy" &&
      `The entropy shown is actor/entropy, which covers only the groups that a filter kept. For all groups, log ${nameToLog("probe/entropy", keys)}.`,
    Object.values(sources).some(({ length }) => length > 1) &&
      "The log has several environment tags. Each step takes the plain mean of those that it has.",
    first > LATE_START &&
      `The log begins at step ${first}, so the run is compared with that point. A collapse before it would not show.`,
    repeats > 0 &&
      `${repeats === 1 ? "One step is" : `${repeats.toLocaleString("en")} steps are`} logged again, as after a resume. The later line stands.`,
  ];
  return caveats.filter((caveat) => caveat !== false);
}

export function findingsOf(run: LoggedRun): Findings {
  const tracker = new TrendTracker();
  const read = run.keys.flatMap((key, place) => (DIAGNOSIS_KEYS.includes(key) ? [{ key, place }] : []));
  const span = { first: 0, last: 0, count: 0 };
  let repeats = 0;
  for (const { step, values, repeated } of run.rows()) {
    if (span.count++ === 0) span.first = step;
    span.last = step;
    if (repeated) repeats++;
    tracker.reach(step);
    for (const { key, place } of read) tracker.measure(key, values[place]);
  }
  const diagnosis = diagnoseTrends(tracker.trends);
  return {
    name: run.name,
    ...diagnosis,
    ...(read.length === 0 && { evidence: [NOTHING_READ] }),
    keysToLog: diagnosis.missing.map((key) => nameToLog(key, run.keys)),
    sources: run.sources,
    caveats: caveatsOf(run, span.first, repeats),
    span: span.count > 0 ? span : undefined,
  };
}

/** Such as "201 steps, from 0 to 200". */
export function describeSpan({ span }: Findings): string {
  if (!span) return "no steps";
  const [count, first, last] = [span.count, span.first, span.last].map((step) => step.toLocaleString("en"));
  return span.count === 1 ? `step ${first} alone` : `${count} steps, from ${first} to ${last}`;
}
