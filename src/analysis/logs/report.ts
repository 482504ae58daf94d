// All that is said of one logged run, in the page and on the command line.
import { diagnoseTrends, isDiagnosed, TrendTracker, type Diagnosis } from "../diagnosis";
import { entropyOf } from "../diagnosis/evidence";
import * as keys from "../diagnosis/metrics";
import type { Series } from "../diagnosis/series";
import { counted, listed } from "../diagnosis/words";
import type { RolloutReport } from "../rollouts/report";
import { advise, type AdvisedFinding } from "./advice";
import { isSummed, nameToLog } from "./keys";
import type { LoggedRun, Row } from "./run";
import { describeMove, summarise } from "./summary";

export interface RunReport extends Diagnosis {
  readonly name: string;
  /** One sentence: whether it learned, and what broke. */
  readonly summary: string;
  readonly findings: readonly AdvisedFinding[];
  /** What else bears on the outcome, and what the files cannot tell. */
  readonly remarks: readonly string[];
  /** Absent if the keys do not give it away. */
  readonly trainer?: string;
  readonly files: readonly string[];
  /** Whether the log shows that a filter dropped groups. */
  readonly filtered: boolean;
  /** The metrics to draw, the most telling first. */
  readonly charts: readonly string[];
  /** Those of `missing` that the trainer can log, under its names. */
  readonly keysToLog: readonly string[];
  /** For each of our keys that the log names otherwise, the keys that stood for it. */
  readonly sources: Readonly<Record<string, readonly string[]>>;
  /** How the log's keys and steps were taken, where that bears on the verdict. */
  readonly caveats: readonly string[];
  /** The log's columns, given if none was recognised as reward or success. */
  readonly columns?: readonly string[];
  /** Of the steps that have a value. Absent if none has. */
  readonly span?: { readonly first: number; readonly last: number; readonly count: number };
  readonly text?: RolloutReport;
}

/** A log that begins later than this, and than its second step is from its first, has missed the run's start. */
const LATE_START = 10;

const NO_MI =
  "Template collapse cannot be ruled out without mutual information or the text of the replies: entropy does not show it.";

/** Keys that tell the same as one that the diagnosis misses. */
const EQUIVALENTS: Readonly<Record<string, readonly string[]>> = {
  [keys.VAL_SUCCESS]: [keys.VAL_REWARD],
  [keys.MI]: [keys.TEXT_MATCH],
  [keys.PROBE_ENTROPY]: [keys.ENTROPY, keys.SEQUENCE_ENTROPY],
  [keys.GROUP_SPREAD]: ["rollout/in_group_std", keys.REWARD_SPREAD, keys.TIED],
  [keys.IDENTICAL]: [keys.TEXT_WITHIN],
};

function remarksOn(run: LoggedRun, { unmoved }: Diagnosis): string[] {
  const knowsPrompt = [keys.MI, keys.RETRIEVAL, keys.TEXT_MATCH].some((key) => run.keys.includes(key));
  const { rollouts } = run.trainer.settings;
  const hint = `Save the rollouts${rollouts ? ` (${rollouts})` : ""}, and give them with the log.`;
  return [
    ...(unmoved ? [`The gain is not clear in validation: ${describeMove(unmoved, "went")}.`] : []),
    ...(knowsPrompt ? [] : [run.keys.includes(keys.TEXT_LENGTH) ? NO_MI_FROM_TEXT : `${NO_MI} ${hint}`]),
  ];
}

const NO_MI_FROM_TEXT =
  "Template collapse cannot be ruled out without several replies to each of several prompts.";

function caveatsOf(
  run: LoggedRun,
  charts: readonly string[],
  late: number | undefined,
  repeats: number,
): string[] {
  const ofAll = nameToLog([keys.PROBE_ENTROPY], run.trainer);
  const caveats = [
    run.filtered &&
      charts.some((key) => key === keys.ENTROPY || key === keys.TOKEN_ENTROPY) &&
      `The entropy shown is actor/entropy, which covers only the groups that the filter kept.${ofAll ? ` For all groups, log ${ofAll}.` : ""}`,
    charts[0] === keys.KEPT_REWARD &&
      "A filter was on, so the reward covers only the groups that it kept, and can hide a change in the rest.",
    Object.values(run.origins).some(({ tagged }) => tagged) &&
      "The log has several environment tags or data sets. Each step takes the plain mean of those that it has.",
    ...Object.entries(run.origins).map(
      ([ours, { keys: from, by }]) => by !== undefined && `${ours} is ${by} ${listed(from)}.`,
    ),
    isSummed(run.ranges) &&
      !run.keys.includes(keys.TOKEN_ENTROPY) &&
      "The entropy is a sum over a reply's tokens, so a change of length reads as one of entropy.",
    late !== undefined &&
      `The log begins at step ${late}, so the run is compared with that point. A collapse before it would not show.`,
    repeats > 0 &&
      `${repeats === 1 ? "One step is" : `${repeats.toLocaleString("en")} steps are`} logged again, as after a resume. The later line stands.`,
  ];
  return caveats.filter((caveat) => caveat !== false);
}

function chartsOf(run: LoggedRun, { move, findings }: Diagnosis, entropy?: Series): string[] {
  const first = (...wanted: string[]): string | undefined => wanted.find((key) => run.keys.includes(key));
  const charts = [
    move?.key,
    first(keys.SUCCESS),
    first(keys.REWARD, keys.KEPT_REWARD),
    first(keys.VAL_SUCCESS, keys.VAL_REWARD),
    entropy?.key ?? first(keys.ENTROPY, keys.PROBE_ENTROPY),
    first(keys.MI, keys.RETRIEVAL),
    first(keys.TEXT_MATCH, keys.TEXT_ACROSS),
    ...findings.map(({ key }) => key),
    first(keys.VALID),
    first(keys.LENGTH, keys.TEXT_LENGTH),
    first(keys.KL),
    first(keys.GRADIENT),
    first(keys.TIED, keys.GROUP_SPREAD, "rollout/in_group_std", keys.REWARD_SPREAD),
  ];
  return [...new Set(charts.filter((key) => key !== undefined))];
}

/** Follows these keys of a run through its rows. `onRow` is called after each. */
export function track(
  run: LoggedRun,
  wanted: readonly string[],
  onRow?: (row: Row, tracker: TrendTracker) => void,
): TrendTracker {
  const tracker = new TrendTracker();
  const read = run.keys.flatMap((key, place) =>
    wanted.includes(key) ? { place, series: tracker.series(key) } : [],
  );
  for (const row of run.rows()) {
    tracker.reach(row.step);
    for (const { place, series } of read) series.add(row.step, row.values[place]);
    onRow?.(row, tracker);
  }
  return tracker;
}

export function reportOn(run: LoggedRun): RunReport {
  const span = { first: 0, last: 0, count: 0 };
  let [second, repeats] = [0, 0];
  const { trends } = track(run, run.keys.filter(isDiagnosed), ({ step, repeated }) => {
    if (++span.count === 1) span.first = step;
    if (span.count <= 2) second = step;
    span.last = step;
    if (repeated) repeats++;
  });
  const verdict = diagnoseTrends(trends);
  const charts = chartsOf(run, verdict, entropyOf(trends));
  const missing = verdict.missing.filter(
    (key) => ![key, ...(EQUIVALENTS[key] ?? [])].some((logged) => run.keys.includes(logged)),
  );
  const isLate = span.first > Math.max(LATE_START, second - span.first);
  return {
    ...verdict,
    name: run.name,
    summary: summarise(verdict),
    findings: verdict.findings.map((finding) => advise(finding, run)),
    remarks: remarksOn(run, verdict),
    missing,
    keysToLog: missing.flatMap((key) => nameToLog([key, ...(EQUIVALENTS[key] ?? [])], run.trainer) ?? []),
    trainer: run.trainer.name || undefined,
    files: [...new Set(run.parts.flatMap(({ file, moreFiles = [] }) => [file, ...moreFiles]))],
    filtered: run.filtered,
    charts,
    sources: Object.fromEntries(Object.entries(run.origins).map(([key, origin]) => [key, origin.keys])),
    caveats: caveatsOf(run, charts, isLate ? span.first : undefined, repeats),
    columns: verdict.move ? undefined : run.columns,
    span: span.count > 0 ? span : undefined,
    text: run.text,
  };
}

/** What bears on a named diagnosis, beyond what its findings have said. */
export function groundsOf({ diagnosis, evidence, findings, spans }: RunReport): string[] {
  const more = evidence.filter((line) => !findings.some((finding) => finding.evidence === line));
  return diagnosis !== "unknown" && spans && more.length > 0 ? [...more, spans] : [];
}

/** Such as "201 steps, from 0 to 200". */
export function describeSpan({ span }: RunReport): string {
  if (!span) return "no steps";
  const [first, last] = [span.first, span.last].map((step) => step.toLocaleString("en"));
  return span.count === 1
    ? `step ${first} alone`
    : `${counted(span.count, "step")}, from ${first} to ${last}`;
}
