// The five signatures of "The Coherence Trap" (Desai et al. 2026). It gives no thresholds, so these are ours.
import { kept, went, type Trend, type Trends } from "./trends";
import { figure } from "./words";

export interface Signature {
  readonly id: "no-task-variance" | "flat-composite" | "steady-confidence" | "certain" | "locked-phase";
  readonly title: string;
  /** Null if the run does not log what it needs. */
  readonly present: boolean | null;
  /** The numbers behind it, as a sentence. */
  readonly evidence: string;
}

/** A spread has vanished once it is under this share of its start. */
const VANISHED = 0.25;
/** A measure with a ceiling of 1 has reached it once its distance is under this share of the start's. */
const AT_CEILING = 0.25;
/** Success that gained no more than this has made no progress. */
const NO_PROGRESS = 0.05;

const vanished = (spread: Trend): boolean => spread.now === 0 || kept(spread) <= VANISHED;
const nearOne = ({ start, now }: Trend): boolean => now >= 0.99 || 1 - now <= AT_CEILING * (1 - start);
const stalled = ({ start, now }: Trend): boolean => now - start <= NO_PROGRESS;

function signature(id: Signature["id"], title: string, found: [boolean, string] | undefined): Signature {
  return { id, title, present: found?.[0] ?? null, evidence: found?.[1] ?? "Not measured." };
}

/** CARL's five signatures, in the paper's order. None is enough alone: a solved task shows the first three. */
export function signaturesOf(trends: Trends): Signature[] {
  const { taskSpread, composite, compositeSpread, multiscale, phi, kuramoto, success } = trends;
  return [
    signature(
      "no-task-variance",
      "Task rewards no longer differ within a group",
      taskSpread && [vanished(taskSpread), `The spread of task rewards in a group ${went(taskSpread)}.`],
    ),
    signature(
      "flat-composite",
      "Every reply earns the same high coherence",
      composite &&
        compositeSpread && [
          vanished(compositeSpread) && composite.now >= 0.5,
          `Coherence is ${figure(composite.now)}, and its spread in a group ${went(compositeSpread)}.`,
        ],
    ),
    signature(
      "steady-confidence",
      "Confidence is steady at every scale",
      multiscale && [nearOne(multiscale), `Multiscale coherence ${went(multiscale)}.`],
    ),
    signature(
      "certain",
      "The policy grows certain without growing better",
      phi &&
        success && [
          nearOne(phi) && stalled(success),
          `Confidence (Φ) ${went(phi)}; success ${went(success)}.`,
        ],
    ),
    signature(
      "locked-phase",
      "Kuramoto R sits at 1 without progress",
      kuramoto &&
        success && [nearOne(kuramoto) && stalled(success), `R ${went(kuramoto)}; success ${went(success)}.`],
    ),
  ];
}
