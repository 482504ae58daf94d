// Tells the four failures apart from metrics alone. The papers publish no thresholds, so these are ours. They
// compare a run with its own start wherever they can, so that they carry over to a language model's logs.
import type { Config } from "../schema/config";
import { signaturesOf } from "./diagnosisSignatures";
import {
  kept,
  type MetricRow,
  missingKeys,
  moved,
  percent,
  shown,
  type Trend,
  type Trends,
  trendsOf,
} from "./diagnosisTrends";

export { coherenceSignatures, type Signature } from "./diagnosisSignatures";
export { DIAGNOSIS_KEYS, type MetricRow, TrendTracker } from "./diagnosisTrends";

export type Failure = "template-collapse" | "echo-trap" | "self-locking" | "coherence-trap";
export type DiagnosisName = "healthy" | Failure | "unknown";

export interface Remedy {
  /** What to try, in words that suit any trainer. */
  readonly advice: string;
  /** The same, as our settings. */
  readonly settings: Partial<Config>;
}

export interface Diagnosis {
  readonly diagnosis: DiagnosisName;
  readonly title: string;
  /** Sentences in plain words, with their numbers. */
  readonly evidence: readonly string[];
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

/** docs/failures.md says how each was chosen. */
const THRESHOLDS = {
  /** Steps before any verdict, and before a lack of progress counts. */
  warmUp: 20,
  patience: 100,
  /** Shares of the start's value. */
  miLost: 0.5,
  miKept: 0.8,
  entropyLost: 0.5,
  entropyHeld: 0.95,
  spreadLost: 0.5,
  groundedLost: 0.5,
  /** MI under this share of its ceiling is too small for its changes to mean anything. */
  miFloor: 0.05,
  /** Shares of groups that are identical. */
  repeating: 0.2,
  frozen: 0.5,
  /** A fall from the peak, as a share of the peak. */
  setback: 0.3,
  /** The gradient norm's peak over its start. */
  spike: 5,
  /** Differences in success, or in the share of informative queries. */
  learned: 0.25,
  slight: 0.1,
  /** The score is mostly not the task's once it is this many times the task's reward. */
  paidElsewhere: 3,
} as const;

type Evidence = (string | false | undefined)[];

/** Success or, failing that, reward. */
function performance({ success, reward }: Trends): (Trend & { name: string }) | undefined {
  return success ? { ...success, name: "Success" } : reward && { ...reward, name: "Reward" };
}

function hasFallen(trends: Trends): boolean {
  const { now, peak } = performance(trends) ?? { now: 0, peak: 0 };
  return peak - now > Math.max(THRESHOLDS.setback * Math.abs(peak), THRESHOLDS.slight);
}

function hasLearned(trends: Trends): boolean {
  const { start, now } = performance(trends) ?? { start: 0, now: 0 };
  // Success has a scale of its own. A reward has none but the size of its start.
  return now - start > THRESHOLDS.learned * (trends.success ? 1 : Math.abs(start));
}

/** Whether success has doubled, or its failures have halved: learning, for a model that starts near 0 or 1. */
function hasMultiplied({ success }: Trends): boolean {
  if (!success || success.now - success.start < THRESHOLDS.slight / 2) return false;
  return success.now >= 2 * success.start || 1 - success.now <= (1 - success.start) / 2;
}

function performanceLine(trends: Trends): string | undefined {
  const trend = performance(trends);
  if (!trend) return undefined;
  // A language model's success may peak near 0.1, so a fall that is too small to count is still worth telling.
  const peaked =
    trend.peak > trend.start && trend.peak - trend.now > THRESHOLDS.setback * Math.abs(trend.peak);
  return `${trend.name} ${moved(trend)}${peaked ? `, after a peak of ${shown(trend.peak)}` : ""}.`;
}

function entropyLine({ entropy }: Trends): string | undefined {
  const caveat = entropy?.key === "actor/entropy" ? " (actor/entropy, which covers kept groups only)" : "";
  return entropy && `Entropy ${moved(entropy)}${caveat}.`;
}

function identicalLine({ identical }: Trends): string | undefined {
  return identical && `In ${percent(identical.now)} of groups, every episode opens with the same reply.`;
}

/** The share of its MI that the run has kept, or NaN if it never had any to speak of. */
function miKept({ mi, miCeiling }: Trends): number {
  return mi && mi.start >= THRESHOLDS.miFloor * (miCeiling?.start ?? 0) ? kept(mi) : NaN;
}

/** MI that falls only on held-out prompts shows overfitting, not a template. */
function holdsInTraining({ trainingMi }: Trends): boolean {
  return kept(trainingMi) >= THRESHOLDS.miKept;
}

/** What withholding the replies to its queries costs the agent. */
function blankingCost({ success, blanked }: Trends): number {
  return success && blanked ? success.now - blanked.now : NaN;
}

function blankingLine({ success, blanked }: Trends): string | undefined {
  return (
    success &&
    blanked &&
    `With every reply to its queries withheld, success is ${shown(blanked.now)} against ${shown(success.now)}.`
  );
}

/** Success comes by a shortcut: the replies are worth nothing to it, and its queries get no better. */
function selfLocking(trends: Trends): Evidence | undefined {
  const { success, selection, steps } = trends;
  if (!success || !selection || steps < THRESHOLDS.patience) return undefined;
  const deaf = blankingCost(trends) <= Math.min(THRESHOLDS.slight, success.now / 2);
  if (!deaf || selection.now - selection.start > THRESHOLDS.slight) return undefined;
  return [
    performanceLine(trends),
    blankingLine(trends),
    `The share of informative queries ${moved(selection)}.`,
  ];
}

/** Whether the score that is trained on comes mostly from something other than the task. Undefined if not logged. */
function isPaidElsewhere({ score, reward }: Trends): boolean | undefined {
  return score && reward && score.now > THRESHOLDS.paidElsewhere * Math.abs(reward.now);
}

/** Certain, identical and wrong, while something other than the task keeps paying. */
function coherenceTrap(trends: Trends): Evidence | undefined {
  const { identical, success, score, reward } = trends;
  const shownSignatures = signaturesOf(trends).filter(({ present }) => present);
  const has = (id: string): boolean => shownSignatures.some((signature) => signature.id === id);
  if (!has("no-task-variance") || !has("certain") || success!.now >= 0.5) return undefined;
  if (identical && identical.now < THRESHOLDS.frozen) return undefined;
  if (isPaidElsewhere(trends) === false) return undefined;
  return [
    ...shownSignatures.filter(({ id }) => id !== "locked-phase").map(({ evidence }) => evidence),
    identicalLine(trends),
    score && reward && `Its score is ${shown(score.now)}, though the task pays only ${shown(reward.now)}.`,
  ];
}

/** The reasoning loses its tie to the problem, but not its variety. */
function templateCollapse(trends: Trends): Evidence | undefined {
  const { mi, entropy, grounded } = trends;
  const lost = miKept(trends) <= THRESHOLDS.miLost && !(kept(entropy) <= THRESHOLDS.entropyLost);
  const hidden = miKept(trends) < THRESHOLDS.miKept && kept(entropy) >= THRESHOLDS.entropyHeld;
  if ((!lost && !hidden) || holdsInTraining(trends)) return undefined;
  return [
    `Mutual information ${moved(mi!)}: the reasoning depends less and less on the problem.`,
    entropyLine(trends),
    grounded && `The share of true claims ${moved(grounded)}.`,
    performanceLine(trends),
  ];
}

/** Episodes stop differing. A task that has been learned does that too, so there must also be no gain, or harm. */
function echoTrap(trends: Trends): Evidence | undefined {
  const { entropy, identical, spread, gradient, grounded } = trends;
  // Repetition that a bonus pays for is a coherence trap in the making.
  if (isPaidElsewhere(trends)) return undefined;
  const narrowed = kept(entropy) <= THRESHOLDS.entropyLost;
  const tied = kept(spread) <= THRESHOLDS.spreadLost;
  const spiked = gradient && gradient.start > 0 && gradient.peak >= THRESHOLDS.spike * gradient.start;
  const repeating = identical ? identical.now >= THRESHOLDS.repeating : tied;
  const untrue = kept(grounded) <= THRESHOLDS.groundedLost;
  // Tied rewards only hint at repetition, so without a count of identical groups a smaller gain excuses them.
  const gained = hasLearned(trends) || (!identical && hasMultiplied(trends));
  const fruitless = hasFallen(trends) || untrue || (performance(trends) && !gained);
  if (!(narrowed && repeating && fruitless) && !(tied && spiked && hasFallen(trends))) return undefined;
  return [
    entropyLine(trends),
    identicalLine(trends),
    tied && `The spread of rewards in a group ${moved(spread!)}.`,
    spiked &&
      `The gradient norm spiked to ${shown(gradient.peak)}, from ${shown(gradient.start)} at the start.`,
    untrue && `The share of true claims ${moved(grounded!)}.`,
    performanceLine(trends),
  ];
}

/** The narrower patterns come first: a locked or a trapped run also repeats itself. */
const FAILURES: readonly (readonly [Failure, (trends: Trends) => Evidence | undefined])[] = [
  ["self-locking", selfLocking],
  ["coherence-trap", coherenceTrap],
  ["template-collapse", templateCollapse],
  ["echo-trap", echoTrap],
];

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
  if (!mi) return NO_MI;
  if (Number.isNaN(miKept(trends)))
    return "Mutual information was near zero from the start, so it can show no fall.";
  if (miKept(trends) >= THRESHOLDS.miKept) return undefined;
  return holdsInTraining(trends)
    ? "Mutual information has fallen on held-out prompts, but held on training ones when last measured. That looks like overfitting."
    : "Mutual information has slipped, but not in the pattern of template collapse.";
}

/** The diagnosis of a run that a `TrendTracker` follows. It equals `diagnose` of the rows so far. */
export function diagnoseTrends(trends: Trends): Diagnosis {
  const verdict = (
    diagnosis: DiagnosisName,
    evidence: Evidence,
    remedy: Remedy | null = null,
  ): Diagnosis => ({
    diagnosis,
    title: DIAGNOSIS_TITLES[diagnosis],
    evidence: evidence.filter((line) => typeof line === "string"),
    remedy,
    missing: missingKeys(trends, [
      ...(["success", "mi", "entropy", "spread", "identical"] as const),
      ...(trends.blanked || trends.selection ? (["blanked", "selection"] as const) : []),
      ...(trends.composite || trends.phi ? (["phi", "taskSpread"] as const) : []),
    ]),
  });
  if (trends.steps < THRESHOLDS.warmUp)
    return verdict("unknown", [
      `A verdict needs ${THRESHOLDS.warmUp} steps, and this run has ${trends.steps}.`,
    ]);
  for (const [failure, find] of FAILURES) {
    const evidence = find(trends);
    if (evidence) return verdict(failure, evidence, REMEDIES[failure]);
  }
  const reason = doubt(trends);
  return verdict(reason ? "unknown" : "healthy", [
    reason,
    reason !== undefined && reason !== NO_MI && !trends.mi && NO_MI,
    performanceLine(trends),
    blankingLine(trends) ?? (trends.mi && `Mutual information ${moved(trends.mi)}.`),
    entropyLine(trends),
  ]);
}

/** What ails a run at its last row, judged by its metrics alone. */
export function diagnose(rows: readonly MetricRow[]): Diagnosis {
  return diagnoseTrends(trendsOf(rows));
}
