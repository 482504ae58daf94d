// What every rule of the diagnosis reads: a run's metrics, their trends, and whether it learned.
import { mean } from "simple-statistics";
import { ENTROPY, LENGTH, PROBE_ENTROPY, SEQUENCE_ENTROPY, TOKEN_ENTROPY } from "./metrics";
import { progressOf, BOUNDS, type Progress } from "./outcome";
import { THRESHOLDS } from "./regimes";
import type { Measured, Series } from "./series";
import { kept, type Trends } from "./trends";
import { figure } from "./words";

export type FindingKind =
  | "reward-crash"
  | "entropy-explosion"
  | "entropy-collapse"
  | "length-collapse"
  | "length-runaway"
  | "kl-blowup"
  | "gradient-spike"
  | "non-finite"
  | "no-signal"
  | "input-independent"
  | "identical-replies"
  | "format-collapse"
  | "reward-hacking"
  | "noise-only-groups"
  | "ignores-feedback"
  | "false-confidence";

/** One thing that went wrong in a run. */
export interface Finding {
  readonly kind: FindingKind;
  /** The step at which it began. */
  readonly step: number;
  /** The metric that shows it, such as `text/match`. The step is marked on that chart. */
  readonly key: string;
  /** What was measured, such as `{ from: 0.99, to: 0.5 }`. */
  readonly numbers: Readonly<Record<string, number>>;
  /** The same in one whole sentence. */
  readonly evidence: string;
}

/** What a rule gives. */
export type Found = Omit<Finding, "kind"> | undefined;

export interface Evidence extends Trends, Progress {
  /** Falling entropy and tied groups come with learning too. */
  readonly learned: boolean;
  /** Whether success or reward is well under its peak. */
  readonly fallen: boolean;
  /** Whether a group's episodes have stopped differing. Their rewards stand in where copies are not counted. */
  readonly repeating: boolean;
  /** Whether nothing good has come of the run, which would excuse its repeating itself. */
  readonly fruitless: boolean;
  /** Whether the score that is trained on comes mostly from something other than the task. Absent if not logged. */
  readonly paidElsewhere?: boolean;
}

/** Where a reply is a bare answer, all right ones are alike. */
function isBare({ [LENGTH]: length }: Measured): boolean {
  return !!length?.values.length && mean(length.values) <= THRESHOLDS.bareTokens;
}

export function evidenceOf(trends: Trends): Evidence {
  const { success, reward, score, identical, spread, grounded } = trends;
  const progress = progressOf(trends.measured);
  const learned = progress.outcome === "improved" || progress.solved;
  const { start, now, peak } = success ?? reward ?? { start: NaN, now: NaN, peak: NaN };
  const fallen = peak - now > Math.max(THRESHOLDS.setback * Math.abs(peak), THRESHOLDS.slight);
  // Only a large gain excuses copies that were counted. A reward has no scale but the size of its start.
  const leapt = now - start > THRESHOLDS.learned * (success ? 1 : Math.abs(start));
  const gained = leapt || (!identical && learned && !progress.unmoved);
  const alike = identical ? identical.now >= THRESHOLDS.repeating : kept(spread) <= THRESHOLDS.spreadLost;
  return {
    ...trends,
    ...progress,
    learned,
    fallen,
    repeating: alike && !(progress.solved && isBare(trends.measured)),
    fruitless:
      fallen || (!gained && progress.move !== undefined) || kept(grounded) <= THRESHOLDS.groundedLost,
    paidElsewhere: score && reward && score.now > THRESHOLDS.paidElsewhere * Math.abs(reward.now),
  };
}

/** The first of these that has enough points to show a change. */
export function firstOf(measured: Measured, ...keys: string[]): Series | undefined {
  return keys.map((key) => measured[key]).find((one) => one && one.values.length >= BOUNDS.points);
}

export const ENTROPIES: readonly string[] = [PROBE_ENTROPY, TOKEN_ENTROPY, ENTROPY, SEQUENCE_ENTROPY];

/** The one entropy that is judged and shown. The probe's is measured less often, but per token and on all groups. */
export function entropyOf({ entropy, measured }: Trends): Series | undefined {
  return firstOf(measured, entropy?.series.key ?? "", ...ENTROPIES);
}

/** What withholding the replies to its queries costs the agent. */
export function blankingCost({ success, blanked }: Trends): number {
  return success && blanked ? success.now - blanked.now : NaN;
}

export function describeBlanking({ success, blanked }: Trends): string | undefined {
  return (
    success &&
    blanked &&
    `With every reply to its queries withheld, success is ${figure(blanked.now)} against ${figure(success.now)}.`
  );
}
