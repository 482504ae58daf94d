// What the networks in stock TensorFlow.js ops share. The benchmark's ratios rest on them, so they avoid the ops
// that are slow on WASM: tokens are drawn and one-hot rows are filled on typed arrays, since comparisons that
// broadcast cost more than the products.
import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-core/dist/register_all_gradients.js";
import { flatten, type Layout, type Place } from "./layout";
import { ADAM_EPSILON, type AdamStep } from "./optimiser";

/** The same values, with no gradient: an op without inputs has nowhere to send one. */
export function detach(x: tf.Tensor): tf.Tensor {
  return tf.customGrad(() => ({ value: tf.reshape(x, x.shape), gradFunc: () => [] }))();
}

/**
 * [rows, Σ sizes], from indices that are [sizes, rows]. A negative index leaves zeros. A product with this
 * stands in for `gather`, whose gradient throws on WASM.
 */
export function oneHot(indices: Int32Array, sizes: readonly number[]): tf.Tensor {
  const [rows, width] = [indices.length / sizes.length, sizes.reduce((sum, size) => sum + size)];
  const values = new Float32Array(rows * width);
  let start = 0;
  sizes.forEach((size, part) => {
    for (let i = 0; i < rows; i++) {
      const index = indices[part * rows + i];
      if (index >= 0) values[i * width + start + index] = 1;
    }
    start += size;
  });
  return tf.tensor(values, [rows, width]);
}

/** A tensor for each block, as one would keep variables. `tf.split` would copy all the weights for each. */
export function blocksOf(layout: Layout, weights: tf.Tensor): tf.Tensor[] {
  const flat = weights.dataSync();
  return layout.blocks.map(({ offset, rows, columns, used }) => {
    const values = flat.subarray(offset, offset + rows * columns);
    // A single row is a vector, as the fused product wants of a bias.
    if (rows === 1) return tf.tensor(values.subarray(0, used));
    const matrix = tf.tensor(values, [rows, columns]);
    return used === columns ? matrix : tf.slice(matrix, [0, 0], [rows, used]);
  });
}

/** The flat gradient of Σ byScores·scores. */
export function gradientOf(
  layout: Layout,
  weights: tf.Tensor,
  score: (blocks: tf.Tensor[]) => tf.Tensor,
  byScores: Float32Array,
): tf.Tensor {
  const [blocks, places] = [blocksOf(layout, weights), layout.places.length];
  const dy = tf.tensor(byScores, [4, places, byScores.length / 4 / places]);
  // Unlike `tf.grads`, this allows a block that no score depends on, such as the last place's embedding.
  const { grads } = tf.engine().gradients(() => score(blocks), blocks, dy, true);
  return tf.tensor(flatten(layout, (block) => grads[block]?.dataSync<"float32">()));
}

/** Draws the tokens of each place in turn, by `draws`, which is [places, rows], and follows the grammar. */
export function tokenSampler(
  places: readonly Place[],
  draws: Float32Array,
): (place: number, probabilities: tf.Tensor) => Int32Array {
  const nextPlace = new Int32Array(draws.length / places.length);
  return (t, probabilities) => {
    const { size, next } = places[t];
    const sums = tf.cumsum(probabilities, 1).dataSync();
    return nextPlace.map((place, i) => {
      if (place !== t) return -1;
      let token = 0;
      while (token < size - 1 && sums[i * size + token] <= draws[t * nextPlace.length + i]) token++;
      nextPlace[i] = next[token];
      return token;
    });
  };
}

/** The reference for Adam. It reads the norms back at once, so it is not for WebGPU. */
export const plainAdam: AdamStep = ({ weights, moments, gradient }, attributes) => {
  const { criticFrom, beta1, beta2, firstCorrection, secondCorrection } = attributes;
  const sizes = [criticFrom, weights.size - criticFrom];
  const squared = (x: tf.Tensor): number => tf.sum(tf.square(x)).dataSync()[0];
  const gradients = tf.split(gradient, sizes);
  const squares = gradients.map(squared);
  const norms = squares.map(Math.sqrt);
  if (!norms.every(Number.isFinite))
    return [tf.clone(weights), tf.clone(moments), tf.tensor1d([...squares, NaN])];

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
  return [tf.concat(moved), tf.stack([first, second]), tf.tensor1d([...squares, squared(moved[0])])];
};
