import type * as tf from "@tensorflow/tfjs-core";
import type { Layout } from "./layout";
import type { AdamStep } from "./optimiser";
import type { Attention, Prompt } from "./policy";

/** The channels of a [4, places, rows] tensor of scores. At a blank place they are −1, 0, 0 and 0. */
export const [TOKEN, LOG_PROB, ENTROPY, VALUE] = [0, 1, 2, 3];

/**
 * An architecture, as functions on tensors. `weights` is flat. Rows come last in every tensor:
 * `observations` is int32 [inputs, rows], `replies` is int32 [places, rows], `noise` is [places, rows].
 */
export interface Network {
  readonly layout: Layout;
  /** Larger batches are cut into pieces of this many rows, which bounds the memory of activations. */
  readonly maxRows: number;
  /** The numbers that the network reads of a prompt: equally many for every prompt. */
  inputsOf(prompt: Prompt): readonly number[];
  sample(weights: tf.Tensor, observations: tf.Tensor, noise: tf.Tensor, temperature: number): tf.Tensor;
  score(weights: tf.Tensor, observations: tf.Tensor, replies: tf.Tensor): tf.Tensor;
  /** That of Σ byScores·scores. The value's gradient reaches the critic alone. */
  gradient(weights: tf.Tensor, observations: tf.Tensor, replies: tf.Tensor, byScores: tf.Tensor): tf.Tensor;
  /** [observations, replies]. Without it, every pair is scored. */
  crossScore?(weights: tf.Tensor, observations: tf.Tensor, replies: tf.Tensor): tf.Tensor;
  /** Of one row. */
  attention?(
    weights: tf.Tensor,
    observations: tf.Tensor,
    replies: tf.Tensor,
  ): { tensor: tf.Tensor; unpack(values: Float32Array): Attention };
  readonly adam: AdamStep;
}
