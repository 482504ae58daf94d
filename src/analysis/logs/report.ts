// All that is said of one logged run, in the page and on the command line.
import {
  DIAGNOSIS_KEYS,
  DIAGNOSIS_TITLES,
  diagnoseTrends,
  REMEDIES,
  TrendTracker,
  type Diagnosis,
} from "../diagnosis";
import type { RolloutReport } from "../rollouts/report";
import { advise, type AdvisedFinding } from "./advice";
import { detect, entropyOf, JUDGED_KEYS, type Evidence } from "./detect";
import type { Finding, FindingKind } from "./finding";
import { nameToLog } from "./keys";
import * as keys from "./metrics";
import { judge, type Outcome } from "./outcome";
import type { LoggedRun } from "./run";
import { seriesOf } from "./series";
import { describeMove, summarise } from "./summary";
import { LAB } from "./trainers";
import { atStep, counted } from "./words";

export interface RunReport extends Diagnosis {
  readonly name: string;
  /** One sentence: whether it learned, and what broke. */
  readonly summary: string;
  readonly outcome: Outcome;
  /** By step. */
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

/** Keys that tell the same as one that the lab's rules miss. */
const EQUIVALENTS: Readonly<Record<string, readonly string[]>> = {
  [keys.VAL_SUCCESS]: [keys.VAL_REWARD],
  [keys.MI]: [keys.TEXT_MATCH],
  [keys.PROBE_ENTROPY]: [keys.ENTROPY, keys.SEQUENCE_ENTROPY],
  [keys.GROUP_SPREAD]: ["rollout/in_group_std", keys.REWARD_SPREAD, keys.TIED],
  "rollout/identical_group_ratio": ["text/within"],
};

/**
 * The lab's rules read means of 40 steps, and need metrics that most trainers lack. So on another trainer's log,
 * the findings may name a failure that they miss, and the outcome may rule out what they say.
 */
function reconcile(
  lab: Diagnosis,
  { outcome, unmoved }: Evidence,
  findings: readonly Finding[],
  otherwise: string[],
): Diagnosis {
  const has = (kind: FindingKind): boolean => findings.some((finding) => finding.kind === kind);
  const narrowed = has("entropy-collapse") && !has("entropy-explosion");
  const echoes =
    (narrowed && (outcome === "crashed" || has("gradient-spike"))) ||
    (has("identical-replies") && outcome !== "improved" && !has("input-independent"));
  const ruledOut =
    lab.diagnosis === "unknown" ||
    (lab.diagnosis === "echo-trap" && outcome === "improved" && !unmoved) ||
    (lab.diagnosis === "healthy" && (outcome === "crashed" || echoes || has("input-independent")));
  if (!ruledOut) return lab;
  const failure = echoes ? "echo-trap" : has("input-independent") ? "template-collapse" : undefined;
  const worse = failure !== undefined || outcome === "crashed";
  return {
    diagnosis: failure ?? "unknown",
    course: worse ? "worse" : outcome === "improved" ? "steady" : lab.course,
    title: failure ? DIAGNOSIS_TITLES[failure] : "None of the lab's four failures can be named",
    mood: worse ? "bad" : "neutral",
    evidence: failure ? findings.map(({ evidence }) => evidence) : otherwise,
    remedy: failure ? REMEDIES[failure] : null,
    missing: lab.missing,
  };
}

function remarksOn(run: LoggedRun, { setback, unmoved }: Evidence): string[] {
  const knowsPrompt = [keys.MI, keys.RETRIEVAL, keys.TEXT_MATCH].some((key) => run.keys.includes(key));
  const { rollouts } = run.trainer.settings;
  const hint = `Save the rollouts${rollouts ? ` (${rollouts})` : ""}, and give them with the log.`;
  return [
    ...(setback
      ? [`It ends below its best: ${describeMove(setback)}, beginning ${atStep(setback.step)}.`]
      : []),
    ...(unmoved ? [`The gain is not clear in validation: ${describeMove(unmoved, "went")}.`] : []),
    ...(knowsPrompt ? [] : [run.keys.includes(keys.TEXT_LENGTH) ? NO_MI_FROM_TEXT : `${NO_MI} ${hint}`]),
  ];
}

const NO_MI_FROM_TEXT =
  "Template collapse cannot be ruled out without several replies to each of several prompts.";

function caveatsOf(run: LoggedRun, evidence: Evidence, late: number | undefined, repeats: number): string[] {
  const ofAll = nameToLog([keys.PROBE_ENTROPY], run.trainer);
  const caveats = [
    run.filtered &&
      entropyOf(evidence)?.key === keys.ENTROPY &&
      `The entropy shown is actor/entropy, which covers only the groups that the filter kept.${ofAll ? ` For all groups, log ${ofAll}.` : ""}`,
    evidence.move?.key === keys.KEPT_REWARD &&
      "A filter was on, so the reward covers only the groups that it kept, and can hide a change in the rest.",
    Object.values(run.origins).some(({ tagged }) => tagged) &&
      "The log has several environment tags or data sets. Each step takes the plain mean of those that it has.",
    ...Object.entries(run.origins).map(
      ([ours, { keys: from, complement }]) => complement === true && `${ours} is 1 less ${from.join(", ")}.`,
    ),
    late !== undefined &&
      `The log begins at step ${late}, so the run is compared with that point. A collapse before it would not show.`,
    repeats > 0 &&
      `${repeats === 1 ? "One step is" : `${repeats.toLocaleString("en")} steps are`} logged again, as after a resume. The later line stands.`,
  ];
  return caveats.filter((caveat) => caveat !== false);
}

function chartsOf(run: LoggedRun, evidence: Evidence, findings: readonly Finding[]): string[] {
  const first = (...wanted: string[]): string | undefined => wanted.find((key) => run.keys.includes(key));
  const charts = [
    evidence.move?.key,
    first(keys.SUCCESS),
    first(keys.REWARD, keys.KEPT_REWARD),
    first(keys.VAL_SUCCESS, keys.VAL_REWARD),
    entropyOf(evidence)?.key ?? first(keys.ENTROPY, keys.PROBE_ENTROPY),
    first(keys.MI, keys.RETRIEVAL),
    first(keys.TEXT_MATCH, "text/across"),
    ...findings.map(({ key }) => key),
    first(keys.LENGTH, keys.TEXT_LENGTH),
    first(keys.KL),
    first(keys.GRADIENT),
    first(keys.TIED, keys.GROUP_SPREAD, "rollout/in_group_std", keys.REWARD_SPREAD),
  ];
  return [...new Set(charts.filter((key) => key !== undefined))];
}

export function reportOn(run: LoggedRun, text?: RolloutReport): RunReport {
  const isLab = run.trainer === LAB;
  const tracker = new TrendTracker();
  // Without a filter, the update's entropy is that of the whole batch.
  const wholeBatch = !isLab && !run.filtered && !run.keys.includes(keys.PROBE_ENTROPY);
  const tracked = run.keys.flatMap((key, place) =>
    DIAGNOSIS_KEYS.includes(key)
      ? [{ place, key: wholeBatch && key === keys.ENTROPY ? keys.PROBE_ENTROPY : key }]
      : [],
  );
  const span = { first: 0, last: 0, count: 0 };
  let [second, repeats] = [0, 0];
  const series = seriesOf(run, JUDGED_KEYS, ({ step, values, repeated }) => {
    if (++span.count === 1) span.first = step;
    if (span.count <= 2) second = step;
    span.last = step;
    if (repeated) repeats++;
    tracker.reach(step);
    for (const { key, place } of tracked) tracker.measure(key, values[place]);
  });

  const lab = diagnoseTrends(tracker.trends);
  const evidence: Evidence = { ...judge(series), series, filtered: run.filtered };
  const fromText = text?.findings ?? [];
  // The lab's own rules tell MI that a template took from MI that overfitting took.
  const isDoubtful = ({ kind }: Finding): boolean =>
    fromText.some((finding) => finding.kind === kind) ||
    (isLab && kind === "input-independent" && lab.diagnosis !== "template-collapse");
  const findings = [...detect(evidence).filter((finding) => !isDoubtful(finding)), ...fromText];
  findings.sort((a, b) => a.step - b.step);

  const summary = summarise(evidence, findings);
  const remarks = remarksOn(run, evidence);
  const verdict = isLab ? lab : reconcile(lab, evidence, findings, [summary, ...remarks]);
  const missing = verdict.missing.filter(
    (key) => isLab || ![key, ...(EQUIVALENTS[key] ?? [])].some((logged) => run.keys.includes(logged)),
  );
  const isLate = span.first > Math.max(LATE_START, second - span.first);
  return {
    name: run.name,
    summary,
    outcome: evidence.outcome,
    findings: findings.map((finding) => advise(finding, run.trainer, run.filtered)),
    remarks,
    ...verdict,
    missing,
    keysToLog: missing.flatMap((key) => nameToLog([key, ...(EQUIVALENTS[key] ?? [])], run.trainer) ?? []),
    trainer: run.trainer.name || undefined,
    files: [...new Set(run.parts.flatMap(({ file, moreFiles = [] }) => [file, ...moreFiles]))],
    filtered: run.filtered,
    charts: chartsOf(run, evidence, findings),
    sources: Object.fromEntries(Object.entries(run.origins).map(([key, origin]) => [key, origin.keys])),
    caveats: caveatsOf(run, evidence, isLate ? span.first : undefined, repeats),
    columns: evidence.move ? undefined : run.columns,
    span: span.count > 0 ? span : undefined,
    text,
  };
}

/** Such as "201 steps, from 0 to 200". */
export function describeSpan({ span }: RunReport): string {
  if (!span) return "no steps";
  const [first, last] = [span.first, span.last].map((step) => step.toLocaleString("en"));
  return span.count === 1
    ? `step ${first} alone`
    : `${counted(span.count, "step")}, from ${first} to ${last}`;
}
