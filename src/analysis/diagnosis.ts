// The one verdict on a run, from its metrics alone: which of the four failures it shows, and which way it is going.
import type { Config } from "../schema/config";
import {
  inNats,
  isAboveStart,
  isBelowStart,
  isClimbingBack,
  isSinking,
  isSliding,
  performance,
  type Vital,
} from "./diagnosisCourse";
import {
  blankingCost,
  blankingLine,
  entropyLine,
  type Evidence,
  type Failure,
  FAILURES,
  hasFallen,
  holdsInTraining,
  miKept,
  performanceLine,
  type Place,
  placeOf,
  THRESHOLDS,
} from "./diagnosisRules";
import {
  type Column,
  ColumnReader,
  describeSpans,
  type MetricRow,
  missingKeys,
  moved,
  percent,
  shown,
  type Trends,
  trendsOf,
} from "./diagnosisTrends";

export { type Failure, type Place, type Regime, regimeOf, THRESHOLDS } from "./diagnosisRules";
export { coherenceSignatures, type Signature } from "./diagnosisSignatures";
export { ColumnReader, DIAGNOSIS_KEYS, type MetricRow, TrendTracker } from "./diagnosisTrends";

export type DiagnosisName = "healthy" | Failure | "unknown";

/** `worse` is below the run's start, or on the way down from its best. */
export type Course = "starting" | "steady" | "worse" | "recovering";

export interface Remedy {
  /** What to try, in words that suit any trainer. */
  readonly advice: string;
  /** The same, as our settings. */
  readonly settings: Partial<Config>;
}

export interface Diagnosis {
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

export const DIAGNOSIS_TITLES: Readonly<Record<DiagnosisName, string>> = {
  healthy: "Healthy",
  "template-collapse": "Template collapse",
  "echo-trap": "Echo trap",
  "self-locking": "Information self-locking",
  "coherence-trap": "Coherence trap",
  unknown: "Not enough evidence",
};

export const REMEDIES: Readonly<Record<Failure, Remedy>> = {
  "template-collapse": {
    advice:
      "Learn only from the prompts whose episodes earn different rewards (a top-p filter on reward variance), or lower the entropy bonus.",
    settings: { "filter.enabled": true },
  },
  "echo-trap": {
    advice: "Anchor the policy to its base with a k3 KL term. A k1 term in the loss anchors nothing.",
    settings: { klType: "k3", klCoef: 0.1 },
  },
  "self-locking": {
    advice: "Credit good queries and good belief updates directly, with AReW's critiques.",
    settings: { "arew.mode": "as+bt" },
  },
  "coherence-trap": {
    advice:
      "Reward each completion for differing from its group, or drop the coherence reward. Act early: identical groups leave no gradient to escape by.",
    settings: { "carl.diversityWeight": 1 },
  },
};

const COURSE_TITLES = { starting: "Starting", worse: "Doing worse", recovering: "Recovering" } as const;

const NO_MI = "Template collapse cannot be ruled out without mutual information: entropy does not show it.";

/** Why a run that shows no failure cannot be called healthy, if it cannot. */
function doubt(trends: Trends): string | undefined {
  const { mi, success, blanked } = trends;
  if (!performance(trends)) return "Neither success nor reward is logged.";
  if (hasFallen(trends)) return "Performance has fallen, but not in the pattern of any of the four failures.";
  if (success && success.now < 0.01) return "The policy almost never succeeds, so there is little to judge.";
  if (blanked)
    return blankingCost(trends) > THRESHOLDS.slight
      ? undefined
      : "The agent makes little use of its replies so far.";
  if (!mi || mi.stoppedAt !== undefined) return NO_MI;
  if (Number.isNaN(miKept(trends)))
    return "Mutual information was near zero from the start, so it can show no fall.";
  if (miKept(trends) >= THRESHOLDS.miKept) return undefined;
  return holdsInTraining(trends)
    ? "Mutual information has fallen on held-out prompts, but held on training ones when last measured. That looks like overfitting."
    : "Mutual information has slipped, but not in the pattern of template collapse.";
}

/** MI, where a change of it tells of the run's health. */
function information(trends: Trends): Vital | undefined {
  const tells = !Number.isNaN(miKept(trends)) && !holdsInTraining(trends);
  return tells && trends.mi?.stoppedAt === undefined ? inNats("Mutual information", trends.mi) : undefined;
}

/** The measure whose return shows that the run is on the mend, if one does. */
function mending(trends: Trends, failure?: Failure): Vital | undefined {
  const [success, mi] = [performance(trends), information(trends)];
  if (isSinking(success) || isSinking(mi) || (!failure && isSliding(mi))) return undefined;
  const ailing = {
    "template-collapse": [mi],
    "echo-trap": [inNats("Entropy", trends.entropy)],
    "coherence-trap": [success],
    "self-locking": [],
    none: [mi, success].filter(isBelowStart),
  }[failure ?? "none"];
  return ailing.find(isClimbingBack);
}

/** A run that succeeds more is not worse for some MI that it has lost, as long as it loses no more. */
function isWorse(trends: Trends): boolean {
  const [success, mi] = [performance(trends), information(trends)];
  if (hasFallen(trends) || isBelowStart(success) || isSinking(success) || isSliding(mi)) return true;
  return isBelowStart(mi) && (isSinking(mi) || !isAboveStart(success));
}

/** Why a run is worse, where a comparison with its start would not show it. */
function sinkingLine(vital: Vital | undefined): string | false {
  if (!vital || !isSinking(vital) || isBelowStart(vital)) return false;
  return `${vital.name} is on the way down, from a peak of ${shown(vital.peak)} to ${shown(vital.now)}.`;
}

function slidingLine(vital: Vital | undefined): string | false {
  return (
    !!vital &&
    isSliding(vital) &&
    `${vital.name} is down to ${shown(vital.latest)} in its latest measurements.`
  );
}

/** In a healthy run, a measure that is under its start has not fallen by enough to count. */
function heldLine(vital: Vital | undefined): string | undefined {
  if (!vital || vital.now >= vital.start || vital.start <= 0) return undefined;
  const { name, start, now } = vital;
  return `${name} has kept ${percent(now / start)} of its start: ${shown(now)} against ${shown(start)}.`;
}

type Judgement = Pick<Diagnosis, "diagnosis" | "course"> & { evidence: Evidence };

function judge(trends: Trends): Judgement {
  if (trends.steps < THRESHOLDS.warmUp) {
    const evidence = [`A verdict needs ${THRESHOLDS.warmUp} steps, and this run has ${trends.steps}.`];
    return { diagnosis: "unknown", course: "starting", evidence };
  }
  const [failure, find] = FAILURES.find(([, shows]) => shows(trends)) ?? [];
  const back = mending(trends, failure);
  const backLine =
    back && `${back.name} has come back from a low of ${shown(back.low)} to ${shown(back.now)}.`;
  if (failure && find) {
    const still = back && `The run still shows ${DIAGNOSIS_TITLES[failure].toLowerCase()}.`;
    const evidence = [back && `${backLine} ${still}`, ...find(trends)!];
    return { diagnosis: failure, course: back ? "recovering" : "worse", evidence };
  }
  const course = back ? "recovering" : isWorse(trends) ? "worse" : "steady";
  const reason = doubt(trends);
  const healthy = course === "steady" && !reason;
  const { mi } = trends;
  return {
    diagnosis: healthy ? "healthy" : "unknown",
    course,
    evidence: [
      backLine,
      reason,
      course === "worse" &&
        !reason &&
        "It is doing worse, but not in the pattern of any of the four failures.",
      reason !== undefined && reason !== NO_MI && !mi && NO_MI,
      sinkingLine(performance(trends)),
      slidingLine(information(trends)),
      (healthy && heldLine(performance(trends))) || performanceLine(trends),
      blankingLine(trends) ??
        ((healthy && heldLine(inNats("Mutual information", mi))) ||
          (mi && `Mutual information ${moved(mi)}.`)),
      entropyLine(trends),
    ],
  };
}

function wordsFor({ diagnosis, course }: Judgement): Pick<Diagnosis, "title" | "mood"> {
  const title = DIAGNOSIS_TITLES[diagnosis];
  if (course === "steady") return { title, mood: diagnosis === "healthy" ? "good" : "neutral" };
  if (course === "worse" && diagnosis !== "unknown") return { title, mood: "bad" };
  return { title: COURSE_TITLES[course], mood: course === "starting" ? "neutral" : "warn" };
}

/** The diagnosis of a run that a `TrendTracker` follows. It equals `diagnose` of the rows so far. */
export function diagnoseTrends(trends: Trends): Diagnosis {
  const judgement = judge(trends);
  const { diagnosis, course, evidence } = judgement;
  const stoppedAt = trends.mi?.stoppedAt;
  const stopped = stoppedAt !== undefined && `Mutual information was last measured at step ${stoppedAt}.`;
  const place = placeOf(trends);
  return {
    diagnosis,
    course,
    ...wordsFor(judgement),
    evidence: [...evidence, stopped].filter((line) => typeof line === "string"),
    spans: course === "starting" ? undefined : describeSpans(trends),
    place: !stopped && place.every(Number.isFinite) ? place : undefined,
    remedy: diagnosis === "healthy" || diagnosis === "unknown" ? null : REMEDIES[diagnosis],
    missing: missingKeys(trends, [
      ...(["success", "mi", "entropy", "spread", "identical"] as const),
      ...(trends.blanked || trends.selection ? (["blanked", "selection"] as const) : []),
      ...(trends.composite || trends.phi ? (["phi", "taskSpread"] as const) : []),
    ]),
  };
}

/** What ails a run at its last row, judged by its metrics alone. */
export function diagnose(rows: readonly MetricRow[]): Diagnosis {
  return diagnoseTrends(trendsOf(rows));
}

/** The same at `step`, for a run that is kept metric by metric. */
export function diagnoseAt(columnOf: (key: string) => Column, step: number): Diagnosis {
  return diagnoseTrends(new ColumnReader(columnOf).trendsAt(step));
}
