// What the rollouts of one run say. It is plain data, so it can be posted from a worker.
import type { Finding } from "../logs/finding";

/** Each key's label and meaning. */
export const ROLLOUT_METRICS = {
  "text/match": [
    "Match, estimated from text",
    "How often a reasoning is closer to the other replies to its own prompt than to those to another prompt. Chance is 0.5.",
  ],
  "text/match_low": ["Match, lower end", "The lower end of the 95% interval of the match."],
  "text/match_high": ["Match, upper end", "The upper end of the 95% interval of the match."],
  "text/within": [
    "Alike within a prompt",
    "The similarity of replies to one prompt. Near 1, they are copies.",
  ],
  "text/across": [
    "Alike across prompts",
    "The similarity of replies to different prompts. Near 1, one template serves every prompt.",
  ],
  "model/mi": [
    "MI under a given model",
    "How much a reasoning says about its prompt, in nats, when the model of --model scores it.",
  ],
  "model/mi_ceiling": ["Ceiling of that MI", "The logarithm of the number of prompts that were compared."],
  "model/retrieval": [
    "Retrieval under a given model",
    "How often that model finds a reasoning likeliest after its own prompt.",
  ],
  "text/length": ["Reply length", "The mean length of a reply, in characters."],
  "reward/mean": ["Reward", "The mean reward of the saved replies."],
  "groups/count": ["Groups", "How many prompts have two or more replies with a reward."],
  "groups/tied_share": ["Tied groups", "The share of groups in which every reply got the same reward."],
  "groups/would_keep": [
    "Groups that the filter would keep",
    "How many groups RAGEN-2's reward-variance filter would train on, at top-p 0.9.",
  ],
} as const satisfies Record<string, readonly [label: string, meaning: string]>;

export type RolloutKey = keyof typeof ROLLOUT_METRICS;
export type RolloutValues = Partial<Record<RolloutKey, number>>;

/** A run of words that recurs. Its text is empty where the replies have no reasoning at all. */
export interface Template {
  readonly text: string;
  /** The share of prompts with a reply that holds it. */
  readonly prompts: number;
  /** The share of replies that hold it. */
  readonly replies: number;
}

export interface RolloutStep {
  readonly step: number;
  readonly values: RolloutValues;
  /** Present if the `text/` estimates are of the steps from that one to this. */
  readonly pooledFrom?: number;
  /** Absent where the step's text went into a later step's pool. */
  readonly templates?: readonly Template[];
}

/** A stretch of reasoning. Its wording is `shared` with other prompts' replies, or recurs mainly under its `own`. */
export interface Span {
  readonly text: string;
  readonly wording?: "shared" | "own";
}

export interface ShownGroup {
  readonly prompt: string;
  readonly replies: readonly { readonly spans: readonly Span[]; readonly reward?: number }[];
}

/** Some of the text behind one step's estimates. */
export interface Evidence {
  readonly step: number;
  readonly groups: readonly ShownGroup[];
  /** Entry [i][j] is the share of prompt i's replies that are closest to prompt j's. It needs two replies a prompt. */
  readonly matrix?: readonly (readonly number[])[];
}

export interface RolloutReport {
  /** Such as "verl's rollouts". */
  readonly format: string;
  /** All that its files have, of use or not. */
  readonly columns: readonly string[];
  readonly replies: number;
  /** What was pooled, sampled or left out, and what cannot be told. */
  readonly notes: readonly string[];
  readonly findings: readonly Finding[];
  readonly steps: readonly RolloutStep[];
  /** For the first step, the last, and some between. */
  readonly evidence: readonly Evidence[];
}
