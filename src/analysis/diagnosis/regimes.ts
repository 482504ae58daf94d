// Where a run stands among RAGEN-2's four regimes. The paper draws no borders between them, so these are ours.
import { kept, type Trends } from "./trends";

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
  /** Nats a token of fluency. A template loses under one, and random words lose many. */
  fluencyLost: 2,
  /** Shares of groups that are identical. */
  repeating: 0.2,
  frozen: 0.5,
  /** The tokens of an episode that is a bare answer. */
  bareTokens: 4,
  /** A fall from the peak, as a share of the peak. */
  setback: 0.3,
  /** Differences in success, or in the share of informative queries. */
  learned: 0.25,
  slight: 0.1,
  /** The score is mostly not the task's once it is this many times the task's reward. */
  paidElsewhere: 3,
} as const;

export type Regime =
  "Template collapse" | "Diverse reasoning" | "Low-entropy collapse" | "Compressed reasoning";

/** Mutual information and entropy, each as a share of its start. */
export type Place = readonly [mi: number, entropy: number];

/** The share of its MI that the run has kept, or NaN if it never had any to speak of. */
export function miKept({ mi, miCeiling }: Trends): number {
  return mi && mi.start >= THRESHOLDS.miFloor * (miCeiling?.start ?? 0) ? kept(mi) : NaN;
}

/** MI that falls only on held-out prompts shows overfitting, not a template. */
export function holdsInTraining({ trainingMi }: Trends): boolean {
  return kept(trainingMi) >= THRESHOLDS.miKept;
}

/** Text that has stopped being language depends on no problem, but is no template. */
export function isWordSalad({ fluency }: Trends): boolean {
  return fluency !== undefined && fluency.start - fluency.now > THRESHOLDS.fluencyLost;
}

/** Either share is NaN if it is unknown. */
export function sharesOf(trends: Trends): Place {
  const mi = miKept(trends);
  const overfits = mi < THRESHOLDS.miKept && holdsInTraining(trends);
  return [overfits ? kept(trends.trainingMi) : mi, kept(trends.entropy)];
}

/** Absent unless both MI and entropy are being measured. */
export function placeOf(trends: Trends): Place | undefined {
  const place = sharesOf(trends);
  return trends.mi?.stoppedAt === undefined && place.every(Number.isFinite) ? place : undefined;
}

/** A smaller loss of MI counts as a template while entropy holds, since entropy then hides it. */
export function regimeOf([mi, entropy]: Place): Regime {
  const lost = mi <= THRESHOLDS.miLost;
  if (entropy <= THRESHOLDS.entropyLost) return lost ? "Low-entropy collapse" : "Compressed reasoning";
  const hidden = mi < THRESHOLDS.miKept && entropy >= THRESHOLDS.entropyHeld;
  return lost || hidden ? "Template collapse" : "Diverse reasoning";
}
