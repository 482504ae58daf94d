import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-core/dist/register_all_gradients.js";
import type { Dense } from "../layout";
import { LOG_PROB, type Network } from "../network";
import { plainAdam } from "../optimiser";
import { SLOPE, type CompactLayout, type PlaceLayout } from "./layout";

// The benchmark's ratios rest on this file, so it avoids the ops that are slow on WASM. Tokens are drawn and
// one-hot rows are filled on typed arrays, since comparisons that broadcast cost more than the products.

/** The same values, with no gradient: an op without inputs has nowhere to send one. */
function detach(x: tf.Tensor): tf.Tensor {
  return tf.customGrad(() => ({ value: tf.reshape(x, x.shape), gradFunc: () => [] }))();
}

/**
 * [rows, Σ sizes], from indices that are [sizes, rows]. A negative index leaves zeros. A product with this
 * stands in for `gather`, whose gradient throws on WASM.
 */
function oneHot(indices: Int32Array, sizes: readonly number[]): tf.Tensor {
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
function blocksOf(layout: CompactLayout, weights: tf.Tensor): tf.Tensor[] {
  const flat = weights.dataSync();
  return layout.blocks.map(({ offset, rows, columns, used }) => {
    const values = flat.subarray(offset, offset + rows * columns);
    // A single row is a vector, as the fused product wants of a bias.
    if (rows === 1) return tf.tensor(values.subarray(0, used));
    const matrix = tf.tensor(values, [rows, columns]);
    return used === columns ? matrix : tf.slice(matrix, [0, 0], [rows, used]);
  });
}

/** The reverse of `blocksOf`. A block that is missing is zeros. */
function flatten(layout: CompactLayout, blocks: readonly (tf.Tensor | undefined)[]): tf.Tensor {
  const flat = new Float32Array(layout.size);
  layout.blocks.forEach(({ offset, rows, columns, used }, b) => {
    const values = blocks[b]?.dataSync();
    for (let i = 0; values && i < rows; i++)
      flat.set(values.subarray(i * used, (i + 1) * used), offset + i * columns);
  });
  return tf.tensor(flat);
}

/** The network's pieces. */
function layersOf(layout: CompactLayout, tensors: readonly tf.Tensor[]) {
  const blocks = new Map(layout.blocks.map(({ offset }, b) => [offset, tensors[b]]));
  const block = (offset: number): tf.Tensor => blocks.get(offset)!;
  const matrix = (offset: number): tf.Tensor =>
    block(offset).rank === 1 ? tf.expandDims(block(offset)) : block(offset);
  const dense = (layer: Pick<Dense, "weights" | "bias">, x: tf.Tensor): tf.Tensor =>
    tf.fused.matMul({ a: x, b: matrix(layer.weights), bias: block(layer.bias) });
  const f = (x: tf.Tensor): tf.Tensor => tf.leakyRelu(x, SLOPE);
  const critic = tf.reshape(block(layout.critic), [-1, 1]);
  return {
    encode(observations: tf.Tensor): tf.Tensor {
      const seen = oneHot(observations.dataSync<"int32">(), layout.fields.map(({ size }) => size)); // prettier-ignore
      const first = f(dense({ weights: layout.fields[0].table, bias: layout.fieldBias }, seen));
      return dense(layout.encoder[1], f(dense(layout.encoder[0], first)));
    },
    predict(place: PlaceLayout, state: tf.Tensor, temperature: number) {
      const hidden = f(dense(layout.body, f(tf.add(state, block(place.position)))));
      const logits = dense(place.head, hidden);
      const logProbs = tf.logSoftmax(temperature === 1 ? logits : tf.div(logits, temperature));
      return { logProbs, probabilities: tf.exp(logProbs), value: tf.matMul(detach(hidden), critic) };
    },
    embed: (place: PlaceLayout, chosen: tf.Tensor): tf.Tensor => tf.matMul(chosen, matrix(place.embedding)),
    criticBias: block(layout.blocks.at(-1)!.offset),
  };
}

/** Walks the places in order. `tokensAt` draws or looks up the tokens of a place. */
function decode(
  layout: CompactLayout,
  net: ReturnType<typeof layersOf>,
  context: tf.Tensor,
  temperature: number,
  tokensAt: (place: number, probabilities: tf.Tensor) => Int32Array,
): tf.Tensor {
  const shape = [layout.places.length, context.shape[0]];
  const replies = new Float32Array(shape[0] * shape[1]);
  let state = context;
  const byPlace = layout.places.map((place, t) => {
    const { logProbs, probabilities, value } = net.predict(place, state, temperature);
    const tokens = tokensAt(t, probabilities);
    replies.set(tokens, t * tokens.length);
    const chosen = oneHot(tokens, [place.size]);
    if (t + 1 < layout.places.length) state = tf.add(state, net.embed(place, chosen));
    return [tf.sum(tf.mul(chosen, logProbs), 1), tf.sum(tf.mul(probabilities, logProbs), 1), value];
  });
  const [logProbs, negentropies, values] = [0, 1, 2].map((i) =>
    tf.reshape(tf.concat(byPlace.map((scores) => scores[i])), shape),
  );
  const live = tf.tensor(replies.map((token) => Number(token >= 0)), shape); // prettier-ignore
  return tf.stack([
    tf.tensor(replies, shape),
    logProbs,
    tf.mul(tf.neg(negentropies), live),
    tf.mul(tf.add(values, net.criticBias), live),
  ]);
}

/** The tokens of each place, from a [places, rows] tensor. */
function tokensOf(replies: tf.Tensor): (place: number) => Int32Array {
  const [tokens, rows] = [replies.dataSync<"int32">(), replies.shape[1]!];
  return (t) => tokens.subarray(t * rows, (t + 1) * rows);
}

/** The compact policy in stock TensorFlow.js ops: the reference that the kernels are tested and timed against. */
export function plainCompact(layout: CompactLayout): Network {
  const score = (blocks: tf.Tensor[], observations: tf.Tensor, replies: tf.Tensor): tf.Tensor => {
    const net = layersOf(layout, blocks);
    return decode(layout, net, net.encode(observations), 1, tokensOf(replies));
  };
  return {
    fields: layout.fields.length,
    places: layout.places.length,
    size: layout.size,
    criticFrom: layout.critic,
    maxRows: 2048,
    sample(weights, observations, noise, temperature) {
      const net = layersOf(layout, blocksOf(layout, weights));
      const draws = noise.dataSync();
      const nextPlace = new Int32Array(observations.shape[1]!);
      return decode(layout, net, net.encode(observations), temperature, (t, probabilities) => {
        const { size, next } = layout.places[t];
        const sums = tf.cumsum(probabilities, 1).dataSync();
        return nextPlace.map((place, i) => {
          if (place !== t) return -1;
          let token = 0;
          while (token < size - 1 && sums[i * size + token] <= draws[t * nextPlace.length + i]) token++;
          nextPlace[i] = next[token];
          return token;
        });
      });
    },
    score: (weights, observations, replies) => score(blocksOf(layout, weights), observations, replies),
    gradient(weights, observations, replies, byScores) {
      const blocks = blocksOf(layout, weights);
      // Unlike `tf.grads`, this allows a block that no score depends on, such as the last place's embedding.
      const { grads } = tf
        .engine()
        .gradients(() => score(blocks, observations, replies), blocks, byScores, true);
      return flatten(layout, grads);
    },
    crossScore(weights, observations, replies) {
      const net = layersOf(layout, blocksOf(layout, weights));
      const [prompts, count] = [observations.shape[1]!, replies.shape[1]!];
      const pairs = Int32Array.from({ length: count * prompts }, (_, i) => i);
      const contexts = tf.gather(net.encode(observations), pairs.map((i) => i % prompts)); // prettier-ignore
      const ofPairs = tf.gather(replies, pairs.map((i) => i / prompts), 1); // prettier-ignore
      const scores = decode(layout, net, contexts, 1, tokensOf(ofPairs));
      return tf.reshape(tf.sum(tf.unstack(scores)[LOG_PROB], 0), [count, prompts]);
    },
    adam: plainAdam,
  };
}
