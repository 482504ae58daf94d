// The four failures of the papers: which findings make each, what else bears on it, and what cures it.
import type { Config } from "../../config";
import type { Evidence, Finding, FindingKind } from "./evidence";
import { MI } from "./metrics";
import { isWordSalad, regimeOf, sharesOf, THRESHOLDS } from "./regimes";
import { signaturesOf } from "./signatures";
import { kept, went } from "./trends";
import { figure } from "./words";

export type Failure = "template-collapse" | "echo-trap" | "self-locking" | "coherence-trap";
export type DiagnosisName = "healthy" | Failure | "unknown";

export interface Remedy {
  /** What to try, in words that suit any trainer. */
  readonly advice: string;
  /** The same, as our settings. */
  readonly settings: Partial<Config>;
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

/** A run's findings, by kind. */
export type FindingsByKind = Partial<Record<FindingKind, Finding>>;

/** Episodes stop differing. A task that has been learned does that too, so there must also be no gain, or harm. */
function echoes(has: FindingsByKind, { repeating, fruitless, paidElsewhere }: Evidence): boolean {
  // Repetition that a bonus pays for is a coherence trap in the making.
  if (paidElsewhere) return false;
  const broke = has["reward-crash"] ?? has["gradient-spike"];
  if (has["entropy-collapse"]) return repeating || broke !== undefined;
  if (has["identical-replies"]) return fruitless && !has["input-independent"];
  // Entropy may swing back once the gradient has spiked, but the rewards stay tied.
  return repeating && !!has["reward-crash"] && !!has["gradient-spike"];
}

/** The narrower patterns come first: a locked or a trapped run also repeats itself. */
export function failureOf(has: FindingsByKind, evidence: Evidence): Failure | undefined {
  if (has["ignores-feedback"]) return "self-locking";
  if (has["false-confidence"]) return "coherence-trap";
  // MI is lost with the last of a run's variety too, and then no template is to blame.
  const lostBy = isWordSalad(evidence) ? undefined : has["input-independent"]?.key;
  if (lostBy && regimeOf(sharesOf(evidence)) === "Template collapse") return "template-collapse";
  if (echoes(has, evidence)) return "echo-trap";
  return lostBy && lostBy !== MI ? "template-collapse" : undefined;
}

/** Sentences, of which those that do not apply are left out. */
export type Lines = (string | false | undefined)[];

/** The numbers behind a failure's name. What is said of entropy and of performance is the same for every verdict. */
export function describeFailure(
  failure: Failure,
  has: FindingsByKind,
  evidence: Evidence,
  { entropy, performance }: { entropy?: string; performance?: string },
): Lines {
  const { grounded, selection, spread, score, reward } = evidence;
  const said = (...kinds: FindingKind[]): Lines => kinds.map((kind) => has[kind]?.evidence);
  const claims = grounded && `The share of true claims ${went(grounded)}.`;
  switch (failure) {
    case "template-collapse":
      return [...said("input-independent"), entropy, claims, performance];
    case "echo-trap":
      return [
        entropy,
        ...said("identical-replies", "gradient-spike"),
        kept(spread) <= THRESHOLDS.spreadLost && `The spread of rewards in a group ${went(spread!)}.`,
        kept(grounded) <= THRESHOLDS.groundedLost && claims,
        performance,
      ];
    case "self-locking":
      return [
        performance,
        ...said("ignores-feedback"),
        `The share of informative queries ${went(selection!)}.`,
      ];
    case "coherence-trap":
      return [
        ...signaturesOf(evidence).map(
          ({ id, present, evidence }) => !!present && id !== "locked-phase" && evidence,
        ),
        ...said("identical-replies"),
        score &&
          reward &&
          `Its score is ${figure(score.now)}, though the task pays only ${figure(reward.now)}.`,
      ];
  }
}
