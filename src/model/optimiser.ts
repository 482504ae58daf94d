import type * as tf from "@tensorflow/tfjs-core";

export const ADAM_EPSILON = 1e-8;

export interface OptimiserSettings {
  readonly learningRate: number;
  readonly criticLearningRate: number;
  readonly beta1: number;
  readonly beta2: number;
  readonly weightDecay: number;
  readonly maxGradNorm: number;
}

export interface AdamAttributes extends OptimiserSettings {
  /** Where the critic's weights begin. Policy and critic are clipped apart, and each has its own rate. */
  readonly criticFrom: number;
  /** 1 / (1 − β^t), for each moment. */
  readonly firstCorrection: number;
  readonly secondCorrection: number;
}

export interface AdamInputs {
  readonly weights: tf.Tensor;
  /** [2, size]: the first moments, then the second. */
  readonly moments: tf.Tensor;
  readonly gradient: tf.Tensor;
}

/**
 * Clips the gradient and takes one AdamW step. Returns the new weights, the new moments, and three squared norms:
 * the policy's gradient, the critic's gradient and the policy's new weights. If a gradient is not finite,
 * nothing moves.
 */
export type AdamStep = (inputs: AdamInputs, attributes: AdamAttributes) => tf.Tensor[];

/** For the update of this number, counted from 1. */
export function adamAttributes(
  settings: OptimiserSettings,
  criticFrom: number,
  update: number,
): AdamAttributes {
  const [firstCorrection, secondCorrection] = [settings.beta1, settings.beta2].map(
    (beta) => 1 / (1 - beta ** update),
  );
  return { ...settings, criticFrom, firstCorrection, secondCorrection };
}

export interface UpdateResult {
  /** Before clipping. If either is not finite, nothing has moved. */
  readonly gradientNorm: number;
  readonly criticGradientNorm: number;
  readonly weightNorm: number;
}

export function normsOf(squares: ArrayLike<number>): UpdateResult {
  const [gradientNorm, criticGradientNorm, weightNorm] = Float32Array.from(squares, Math.sqrt);
  return { gradientNorm, criticGradientNorm, weightNorm };
}
