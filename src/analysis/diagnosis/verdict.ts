// The one verdict on a run, the lab's own or anybody's, from its metrics alone. One pass gives the outcome and the
// findings, and the failure's name follows from those.
import { courseOf, describePerformance, describeTrend, type Course } from "./course";
import { blankingCost, describeBlanking, evidenceOf, type Evidence, type Finding } from "./evidence";
import {
  describeFailure,
  DIAGNOSIS_TITLES,
  failureOf,
  REMEDIES,
  type DiagnosisName,
  type FindingsByKind,
  type Lines,
  type Remedy,
} from "./failures";
import { findingsOf } from "./findings";
import { PROBE_ENTROPY } from "./metrics";
import type { Progress } from "./outcome";
import { holdsInTraining, isWordSalad, miKept, placeOf, THRESHOLDS, type Place } from "./regimes";
import { TEXT_KEYS } from "./textFindings";
import { describeSpans, SIGNALS, went, type Signal, type Trends } from "./trends";

export interface Diagnosis extends Progress {
  /** By step. */
  readonly findings: readonly Finding[];
  readonly diagnosis: DiagnosisName;
  /** Which way the run is going. Only a `steady` run can be `healthy`. */
  readonly course: Course;
  /** The verdict in words: the diagnosis, or the course where that says more. */
  readonly title: string;
  /** Its colour, wherever it is shown. */
  readonly mood: "good" | "neutral" | "warn" | "bad";
  /** Sentences in plain words, with their numbers. */
  readonly evidence: readonly string[];
  /** Says which steps those numbers are means of. Absent while the run is starting. */
  readonly spans?: string;
  /** Where the run stands on the map of regimes. Absent unless both MI and entropy are being measured. */
  readonly place?: Place;
  /** Null unless a failure is named. */
  readonly remedy: Remedy | null;
  /** Keys that would make the verdict surer, and that the run does not log or has logged too briefly. */
  readonly missing: readonly string[];
}

const COURSE_TITLES = { starting: "Starting", worse: "Doing worse", recovering: "Recovering" } as const;

const NO_MI = "Template collapse cannot be ruled out without mutual information: entropy does not show it.";

/** Why a run that shows no failure cannot be called healthy, if it cannot. */
function doubt(evidence: Evidence): string | undefined {
  const { mi, success, reward, blanked, fallen, crash } = evidence;
  if (!success && !reward) return "Neither success nor reward is logged.";
  if (isWordSalad(evidence))
    return `Fluency ${went(evidence.fluency!)}: the reasoning has turned into word salad, which is an entropy explosion and no template.`;
  if (fallen || crash) return "Performance has fallen, but not in the pattern of any of the four failures.";
  if (success && success.now < 0.01) return "The policy almost never succeeds, so there is little to judge.";
  if (blanked)
    return blankingCost(evidence) > THRESHOLDS.slight
      ? undefined
      : "The agent makes little use of its replies so far.";
  if (!mi || mi.stoppedAt !== undefined) return NO_MI;
  if (Number.isNaN(miKept(evidence)))
    return "Mutual information was near zero from the start, so it can show no fall.";
  if (miKept(evidence) >= THRESHOLDS.miKept) return undefined;
  return holdsInTraining(evidence)
    ? "Mutual information has fallen on held-out prompts, but held on training ones when last measured. That looks like overfitting."
    : "Mutual information has slipped, but not in the pattern of template collapse.";
}

/** Where a mean over many steps has yet to turn as a finding has, the finding speaks for both. */
function describeEntropy({ entropy, keptGroups }: Evidence, has: FindingsByKind): string | undefined {
  const finding = has["entropy-collapse"] ?? has["entropy-explosion"];
  if (!entropy || (finding && entropy.now < entropy.start !== (finding.kind === "entropy-collapse")))
    return finding?.evidence;
  const ofKept = entropy.series.key !== PROBE_ENTROPY && keptGroups && keptGroups.low < 1;
  return `Entropy ${went(entropy)}${ofKept ? ` (${entropy.series.key}, which covers kept groups only)` : ""}.`;
}

function judge(evidence: Evidence, findings: readonly Finding[]): [DiagnosisName, Course, Lines] {
  const { steps, mi, fallen } = evidence;
  // The text of one step's replies can show a collapse, while a metric needs a start to be compared with.
  if (steps < THRESHOLDS.warmUp && !findings.some(({ key }) => TEXT_KEYS.includes(key)))
    return [
      "unknown",
      "starting",
      [`A verdict needs ${THRESHOLDS.warmUp} steps, and this run has ${steps}.`],
    ];
  const has: FindingsByKind = Object.fromEntries(findings.map((finding) => [finding.kind, finding]));
  const failure = failureOf(has, evidence);
  const { course, signs } = courseOf(evidence, failure);
  const reason = doubt(evidence);
  const healthy = !failure && course === "steady" && !reason && !has["input-independent"];
  const entropy = describeEntropy(evidence, has);
  const performance = (!fallen && has["reward-crash"]?.evidence) || describePerformance(evidence, healthy);
  if (failure) {
    const still = signs.map(
      (sign) => `${sign} The run still shows ${DIAGNOSIS_TITLES[failure].toLowerCase()}.`,
    );
    return [
      failure,
      course,
      [...still, ...describeFailure(failure, has, evidence, { entropy, performance })],
    ];
  }
  const lines = [
    ...(course === "recovering" ? signs : []),
    reason ??
      (course === "worse" && "It is doing worse, but not in the pattern of any of the four failures."),
    reason !== undefined && reason !== NO_MI && !mi && NO_MI,
    ...(course === "worse" ? signs : []),
    performance,
    describeBlanking(evidence) ?? (mi && describeTrend("Mutual information", mi, healthy)),
    entropy,
  ];
  return [healthy ? "healthy" : "unknown", course, lines];
}

function wordsFor(diagnosis: DiagnosisName, course: Course): Pick<Diagnosis, "title" | "mood"> {
  const title = DIAGNOSIS_TITLES[diagnosis];
  if (course === "steady") return { title, mood: diagnosis === "healthy" ? "good" : "neutral" };
  if (course === "worse" && diagnosis !== "unknown") return { title, mood: "bad" };
  return { title: COURSE_TITLES[course], mood: course === "starting" ? "neutral" : "warn" };
}

/** The usual key of each signal that would bear on this run's verdict, and that it lacks. */
function missingKeys(trends: Trends): string[] {
  const wanted: Signal[] = ["success", "mi", "entropy", "spread", "identical"];
  if (trends.blanked || trends.selection) wanted.push("blanked", "selection");
  if (trends.composite || trends.phi) wanted.push("phi", "taskSpread");
  return wanted.filter((signal) => !trends[signal]).map((signal) => SIGNALS[signal][0]);
}

/** The diagnosis of a run that a `TrendTracker` follows. It equals `diagnose` of the rows so far. */
export function diagnoseTrends(trends: Trends): Diagnosis {
  const evidence = evidenceOf(trends);
  const { outcome, move, crash, setback, dip, unsure, unmoved, solved } = evidence;
  const findings = findingsOf(evidence);
  const [diagnosis, course, lines] = judge(evidence, findings);
  const stoppedAt = trends.mi?.stoppedAt;
  lines.push(stoppedAt !== undefined && `Mutual information was last measured at step ${stoppedAt}.`);
  return {
    ...{ outcome, move, crash, setback, dip, unsure, unmoved, solved },
    findings,
    diagnosis,
    course,
    ...wordsFor(diagnosis, course),
    evidence: lines.filter((line) => typeof line === "string"),
    spans: trends.steps < THRESHOLDS.warmUp ? undefined : describeSpans(trends),
    place: placeOf(trends),
    remedy: diagnosis === "healthy" || diagnosis === "unknown" ? null : REMEDIES[diagnosis],
    missing: missingKeys(trends),
  };
}
