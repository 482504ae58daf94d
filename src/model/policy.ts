import type { Random } from "../rl/random";
import type { OptimiserSettings, UpdateResult } from "./optimiser";

export interface TransformerSize {
  readonly layers: number;
  readonly width: number;
  readonly heads: number;
  /** How many turns its context holds, the present one included. */
  readonly turns: number;
}

/** What a network must know of an environment, and which network it is. */
export interface PolicyShape {
  /** The number of values of each observed field. */
  readonly fields: readonly number[];
  /** For each place of a reply and each token allowed there, the place that follows it. */
  readonly next: readonly (readonly number[])[];
  /** Absent for the compact policy. */
  readonly transformer?: TransformerSize;
}

/** A finished turn, as a transcript holds it. */
export interface PastSample extends Omit<Sample, "earlier"> {
  readonly reward: number;
}

/** All that a reply answers. */
export interface Prompt {
  /** A value for each field. Negative means blank. */
  readonly observation: readonly number[];
  /** The episode so far, oldest first. A policy reads as much of its end as its context holds. */
  readonly earlier?: readonly PastSample[];
}

export interface Sample extends Prompt {
  /** A token for each place. Negative means blank. */
  readonly reply: readonly number[];
}

/** [layer][head][place]: the share of attention that each token before that place got. Empty at a blank place. */
export type Attention = number[][][][];

/** One number for each place, and 0 at blank places. */
export interface ScoredSample extends Sample {
  readonly logProbs: readonly number[];
  readonly entropies: readonly number[];
  readonly values: readonly number[];
}

/** The derivatives of a loss by a turn's scores, place by place. Those left out are 0. */
export interface WeightedSample extends Sample {
  readonly byLogProb?: readonly number[];
  readonly byEntropy?: readonly number[];
  readonly byValue?: readonly number[];
}

export interface PolicyState {
  readonly weights: Float32Array;
  readonly firstMoments: Float32Array;
  readonly secondMoments: Float32Array;
  readonly updates: number;
}

/** All that the trainer sees of a network. Losses are worked out elsewhere, and arrive as derivatives. */
export interface Policy {
  /**
   * Reasons and then acts. It draws one number for each place of each row, in that order. A `temperature` takes
   * the place of the policy's own for this call.
   */
  sample(prompts: readonly Prompt[], random: Random, temperature?: number): Promise<ScoredSample[]>;
  score(turns: readonly Sample[]): Promise<ScoredSample[]>;
  /** log p(reply i | prompt j), summed over the reply's non-blank places. */
  crossScore(prompts: readonly Prompt[], replies: readonly Sample["reply"][]): Promise<number[][]>;
  /** Undefined for a network that does not attend. */
  attention?(turn: Sample): Promise<Attention | undefined>;
  /** The loss's gradient by every weight, without an update. */
  gradient(turns: readonly WeightedSample[]): Promise<Float32Array>;
  update(turns: readonly WeightedSample[], settings: OptimiserSettings): Promise<UpdateResult>;
  save(): Promise<PolicyState>;
  load(state: PolicyState): void;
  dispose(): void;
}

export interface PolicyOptions {
  /** Divides the logits, in sampling, scoring and updates alike. It is 1 by default. */
  readonly temperature?: number;
}

/** Makes policies on one backend. They work while that backend is TensorFlow.js's active one. */
export type PolicyFactory = (shape: PolicyShape, state: PolicyState, options?: PolicyOptions) => Policy;

/** A state that has these weights and has never been updated. */
export function freshState(weights: Float32Array): PolicyState {
  const zeros = new Float32Array(weights.length);
  return { weights, firstMoments: zeros, secondMoments: zeros, updates: 0 };
}

/** Cross-scoring by `score` alone. The pairs of one prompt go in together, so that a network can share its work. */
export async function scoreEveryPair(
  policy: Policy,
  prompts: readonly Prompt[],
  replies: readonly Sample["reply"][],
): Promise<number[][]> {
  const scored = await policy.score(
    prompts.flatMap(({ observation, earlier }) => replies.map((reply) => ({ observation, earlier, reply }))),
  );
  return replies.map((_, i) =>
    prompts.map((_, j) => scored[j * replies.length + i].logProbs.reduce((sum, logProb) => sum + logProb, 0)),
  );
}
