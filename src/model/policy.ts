import type { Random } from "../rl/random";
import type { OptimiserSettings } from "./optimiser";

/** What a network must know of an environment. */
export interface PolicyShape {
  /** The number of values of each observed field. */
  readonly fields: readonly number[];
  /** For each place of a reply and each token allowed there, the place that follows it. */
  readonly next: readonly (readonly number[])[];
}

/** A value for each field, and a token for each place. Negative means blank. */
export interface Turn {
  readonly observation: readonly number[];
  readonly reply: readonly number[];
}

/** One number for each place, and 0 at blank places. */
export interface ScoredTurn extends Turn {
  readonly logProbs: readonly number[];
  readonly entropies: readonly number[];
  readonly values: readonly number[];
}

/** The derivatives of a loss by a turn's scores, place by place. Those left out are 0. */
export interface WeightedTurn extends Turn {
  readonly byLogProb?: readonly number[];
  readonly byEntropy?: readonly number[];
  readonly byValue?: readonly number[];
}

export interface UpdateResult {
  /** Before clipping. If either is not finite, nothing has moved. */
  readonly gradientNorm: number;
  readonly criticGradientNorm: number;
  readonly weightNorm: number;
}

export interface PolicyState {
  readonly weights: Float32Array;
  readonly firstMoments: Float32Array;
  readonly secondMoments: Float32Array;
  readonly updates: number;
}

/** All that the trainer sees of a network. Losses are worked out elsewhere, and arrive as derivatives. */
export interface Policy {
  /** Reasons and then acts. It draws one number for each place of each row, in that order. */
  sample(
    observations: readonly Turn["observation"][],
    random: Random,
    temperature?: number,
  ): Promise<ScoredTurn[]>;
  score(turns: readonly Turn[]): Promise<ScoredTurn[]>;
  /** log p(reply i | observation j), summed over the reply's non-blank places. */
  crossScore(
    observations: readonly Turn["observation"][],
    replies: readonly Turn["reply"][],
  ): Promise<number[][]>;
  /** The loss's gradient by every weight, without an update. */
  gradient(turns: readonly WeightedTurn[]): Promise<Float32Array>;
  update(turns: readonly WeightedTurn[], settings: OptimiserSettings): Promise<UpdateResult>;
  save(): Promise<PolicyState>;
  load(state: PolicyState): void;
  dispose(): void;
}

/** A state that has these weights and has never been updated. */
export function freshState(weights: Float32Array): PolicyState {
  const zeros = new Float32Array(weights.length);
  return { weights, firstMoments: zeros, secondMoments: zeros, updates: 0 };
}
