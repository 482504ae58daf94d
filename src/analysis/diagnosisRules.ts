// The pattern of each of the four failures. The papers publish no thresholds, so these are ours. They compare a
// run with its own start wherever they can, so that they carry over to a language model's logs.
import { performance } from "./diagnosisCourse";
import { signaturesOf } from "./diagnosisSignatures";
import { kept, moved, percent, shown, type Trends } from "./diagnosisTrends";

export type Failure = "template-collapse" | "echo-trap" | "self-locking" | "coherence-trap";

/** docs/failures.md says how each was chosen. */
export const THRESHOLDS = {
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

export type Evidence = (string | false | undefined)[];

export function hasFallen(trends: Trends): boolean {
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

export function performanceLine(trends: Trends): string | undefined {
  const trend = performance(trends);
  if (!trend) return undefined;
  // A language model's success may peak near 0.1, so a fall that is too small to count is still worth telling.
  const peaked =
    trend.peak > trend.start && trend.peak - trend.now > THRESHOLDS.setback * Math.abs(trend.peak);
  return `${trend.name} ${moved(trend)}${peaked ? `, after a peak of ${shown(trend.peak)}` : ""}.`;
}

export function entropyLine({ entropy }: Trends): string | undefined {
  const caveat = entropy?.key === "actor/entropy" ? " (actor/entropy, which covers kept groups only)" : "";
  return entropy && `Entropy ${moved(entropy)}${caveat}.`;
}

function identicalLine({ identical }: Trends): string | undefined {
  return identical && `In ${percent(identical.now)} of groups, every episode opens with the same reply.`;
}

/** The share of its MI that the run has kept, or NaN if it never had any to speak of. */
export function miKept({ mi, miCeiling }: Trends): number {
  return mi && mi.start >= THRESHOLDS.miFloor * (miCeiling?.start ?? 0) ? kept(mi) : NaN;
}

/** MI that falls only on held-out prompts shows overfitting, not a template. */
export function holdsInTraining({ trainingMi }: Trends): boolean {
  return kept(trainingMi) >= THRESHOLDS.miKept;
}

/** What withholding the replies to its queries costs the agent. */
export function blankingCost({ success, blanked }: Trends): number {
  return success && blanked ? success.now - blanked.now : NaN;
}

export function blankingLine({ success, blanked }: Trends): string | undefined {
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

/** RAGEN-2's four regimes. The paper draws no borders between them. */
export type Regime =
  "Template collapse" | "Diverse reasoning" | "Low-entropy collapse" | "Compressed reasoning";

/** Mutual information and entropy, each as a share of its start. */
export type Place = readonly [mi: number, entropy: number];

/** Where a run stands. Either share is NaN if it is unknown. */
export function placeOf(trends: Trends): Place {
  const mi = miKept(trends);
  const overfits = mi < THRESHOLDS.miKept && holdsInTraining(trends);
  return [overfits ? kept(trends.trainingMi) : mi, kept(trends.entropy)];
}

/** A smaller loss of MI counts as a template while entropy holds, since entropy then hides it. */
export function regimeOf([mi, entropy]: Place): Regime {
  const lost = mi <= THRESHOLDS.miLost;
  if (entropy <= THRESHOLDS.entropyLost) return lost ? "Low-entropy collapse" : "Compressed reasoning";
  const hidden = mi < THRESHOLDS.miKept && entropy >= THRESHOLDS.entropyHeld;
  return lost || hidden ? "Template collapse" : "Diverse reasoning";
}

/** The reasoning loses its tie to the problem, but not its variety. */
function templateCollapse(trends: Trends): Evidence | undefined {
  const { mi, grounded } = trends;
  if (regimeOf(placeOf(trends)) !== "Template collapse") return undefined;
  return [
    `Mutual information ${moved(mi!)}: the reasoning depends less on the problem than it did.`,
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
export const FAILURES: readonly (readonly [Failure, (trends: Trends) => Evidence | undefined])[] = [
  ["self-locking", selfLocking],
  ["coherence-trap", coherenceTrap],
  ["template-collapse", templateCollapse],
  ["echo-trap", echoTrap],
];
