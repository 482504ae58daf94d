import * as tf from "@tensorflow/tfjs-core";

export const ADAM_STEP = "AdamStep";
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
 * Clips the gradient and takes one AdamW step. Returns the new weights, the new moments, and three norms:
 * the policy's gradient, the critic's gradient and the policy's new weights. If a gradient is not finite,
 * nothing moves.
 */
export type AdamStep = (inputs: AdamInputs, attributes: AdamAttributes) => tf.Tensor[];

/** Runs one of our own kernels on the active backend. */
export function runKernel<Result extends tf.Tensor | tf.Tensor[]>(
  name: string,
  inputs: object,
  attributes: object,
): Result {
  return tf.engine().runKernel(name, inputs as tf.NamedTensorMap, attributes as tf.NamedAttrMap) as Result;
}

export const fusedAdam: AdamStep = (inputs, attributes) => runKernel(ADAM_STEP, inputs, attributes);

/** The reference, in stock ops. It reads the norms back at once, so it is not for WebGPU. */
export const plainAdam: AdamStep = ({ weights, moments, gradient }, attributes) => {
  const { criticFrom, beta1, beta2, firstCorrection, secondCorrection } = attributes;
  const sizes = [criticFrom, weights.size - criticFrom];
  const length = (x: tf.Tensor): number => Math.sqrt(tf.sum(tf.square(x)).dataSync()[0]);
  const gradients = tf.split(gradient, sizes);
  const norms = gradients.map(length);
  if (!norms.every(Number.isFinite))
    return [tf.clone(weights), tf.clone(moments), tf.tensor1d([...norms, NaN])];

  const g = tf.concat(
    gradients.map((part, i) => tf.mul(part, Math.min(1, attributes.maxGradNorm / (norms[i] + 1e-6)))),
  );
  const [oldFirst, oldSecond] = tf.unstack(moments);
  const first = tf.add(tf.mul(oldFirst, beta1), tf.mul(g, 1 - beta1));
  const second = tf.add(tf.mul(oldSecond, beta2), tf.mul(tf.square(g), 1 - beta2));
  const moves = tf.split(
    tf.div(first, tf.add(tf.sqrt(tf.mul(second, secondCorrection)), ADAM_EPSILON)),
    sizes,
  );
  const moved = tf.split(weights, sizes).map((part, i) => {
    const rate = i === 0 ? attributes.learningRate : attributes.criticLearningRate;
    return tf.sub(tf.mul(part, 1 - rate * attributes.weightDecay), tf.mul(moves[i], rate * firstCorrection));
  });
  return [tf.concat(moved), tf.stack([first, second]), tf.tensor1d([...norms, length(moved[0])])];
};
