import type * as tf from "@tensorflow/tfjs-core";
import type { Layout } from "./layout";
import type { AdamStep } from "./optimiser";
import type { Attention, Prompt } from "./policy";

/** The channels of a [4, places, rows] tensor of scores. At a blank place they are −1, 0, 0 and 0. */
export const [TOKEN, LOG_PROB, ENTROPY, VALUE] = [0, 1, 2, 3];

/** A matrix with a column for each of the batch's rows. */
export interface Columns {
  readonly values: Int32Array;
  readonly rows: number;
}

/**
 * An architecture, as functions from its flat weights to tensors. Rows come last everywhere: `prompts` is
 * [inputs, rows], and `replies` and `noise` are [places, rows].
 */
export interface Network {
  readonly layout: Layout;
  /** Larger batches are cut into pieces of this many rows, which bounds the memory of activations. */
  readonly maxRows: number;
  /** The numbers that the network reads of a prompt: equally many for every prompt. */
  inputsOf(prompt: Prompt): readonly number[];
  sample(weights: tf.Tensor, prompts: Columns, noise: Float32Array, temperature: number): tf.Tensor;
  score(weights: tf.Tensor, prompts: Columns, replies: Columns): tf.Tensor;
  /** That of Σ byScores·scores. The value's gradient reaches the critic alone. */
  gradient(weights: tf.Tensor, prompts: Columns, replies: Columns, byScores: Float32Array): tf.Tensor;
  /** [prompts, replies]. Without it, every pair is scored. */
  crossScore?(weights: tf.Tensor, prompts: Columns, replies: Columns): tf.Tensor;
  /** Of one row. */
  attention?(
    weights: tf.Tensor,
    prompts: Columns,
    replies: Columns,
  ): { tensor: tf.Tensor; unpack(values: Float32Array): Attention };
  readonly adam: AdamStep;
}
