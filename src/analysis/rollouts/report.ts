// What the rollouts of one run say. It is plain data, so it can be posted from a worker.
import type { ROLLOUT_METRICS } from "../diagnosis/metrics";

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
export interface Excerpt {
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
  readonly steps: readonly RolloutStep[];
  /** For the first step, the last, and some between. */
  readonly excerpts: readonly Excerpt[];
}
