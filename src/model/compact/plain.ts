import * as tf from "@tensorflow/tfjs-core";
import type { Dense } from "../layout";
import { LOG_PROB, type Columns, type Network } from "../network";
import { blocksOf, detach, tokenSampler, gradientOf, oneHot, plainAdam } from "../plainOps";
import { SLOPE, type CompactLayout, type PlaceLayout } from "./layout";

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
    encode(observations: Columns): tf.Tensor {
      const sizes = layout.fields.map(({ size }) => size);
      const seen = oneHot(observations.values, sizes);
      const first = f(dense({ weights: layout.table, bias: layout.fieldBias }, seen));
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

const isLive = (token: number): number => Number(token >= 0);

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
  const live = tf.tensor(replies.map(isLive), shape);
  return tf.stack([
    tf.tensor(replies, shape),
    logProbs,
    tf.mul(tf.neg(negentropies), live),
    tf.mul(tf.add(values, net.criticBias), live),
  ]);
}

const tokensOf = ({ values, rows }: Columns, place: number): Int32Array =>
  values.subarray(place * rows, (place + 1) * rows);

/** The compact policy in stock TensorFlow.js ops: the reference that the kernels are tested and timed against. */
export function plainCompact(layout: CompactLayout): Network {
  const score = (blocks: tf.Tensor[], observations: Columns, replies: Columns): tf.Tensor => {
    const net = layersOf(layout, blocks);
    return decode(layout, net, net.encode(observations), 1, (t) => tokensOf(replies, t));
  };
  return {
    layout,
    inputsOf: (prompt) => prompt.observation,
    maxRows: 2048,
    sample(weights, observations, noise, temperature) {
      const net = layersOf(layout, blocksOf(layout, weights));
      return decode(layout, net, net.encode(observations), temperature, tokenSampler(layout.places, noise));
    },
    score: (weights, observations, replies) => score(blocksOf(layout, weights), observations, replies),
    gradient: (weights, observations, replies, byScores) =>
      gradientOf(layout, weights, (blocks) => score(blocks, observations, replies), byScores),
    crossScore(weights, observations, replies) {
      const net = layersOf(layout, blocksOf(layout, weights));
      const [prompts, count] = [observations.rows, replies.rows];
      const pairs = Int32Array.from({ length: count * prompts }, (_, i) => i);
      const [promptOf, replyOf] = [pairs.map((i) => i / count), pairs.map((i) => i % count)];
      const contexts = tf.gather(net.encode(observations), promptOf);
      const scores = decode(layout, net, contexts, 1, (t) =>
        replyOf.map((i) => replies.values[t * count + i]),
      );
      return tf.reshape(tf.sum(tf.unstack(scores)[LOG_PROB], 0), [prompts, count]);
    },
    adam: plainAdam,
  };
}
