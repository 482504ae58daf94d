import * as tf from "@tensorflow/tfjs-core";
import "@tensorflow/tfjs-core/dist/register_all_gradients.js";
import type { Dense } from "../layout";
import { LOG_PROB, type Network } from "../network";
import { plainAdam } from "../optimiser";
import { SLOPE, type CompactLayout, type PlaceLayout } from "./layout";

const detach = tf.customGrad((x) => ({
  value: tf.clone(x as tf.Tensor),
  gradFunc: (dy) => tf.zerosLike(dy),
}));

/** Rows of zeros for negative indices. A product with this stands in for `gather`, whose gradient throws on WASM. */
function oneHot(indices: tf.Tensor, size: number): tf.Tensor {
  return tf.cast(tf.equal(tf.expandDims(indices, 1), tf.range(0, size, 1, "int32")), "float32");
}

/** The network's pieces, on one flat vector of weights. */
function unpack(layout: CompactLayout, weights: tf.Tensor) {
  const parts = tf.split(weights, layout.blocks.map(({ rows, columns }) => rows * columns)); // prettier-ignore
  const matrices = new Map(
    layout.blocks.map(({ offset, rows, columns, used }, i) => {
      const matrix = tf.reshape(parts[i], [rows, columns]);
      return [offset, used === columns ? matrix : tf.slice(matrix, [0, 0], [rows, used])];
    }),
  );
  const block = (offset: number): tf.Tensor => matrices.get(offset)!;
  const dense = (layer: Dense, x: tf.Tensor): tf.Tensor =>
    tf.add(tf.matMul(x, block(layer.weights)), block(layer.bias));
  const f = (x: tf.Tensor): tf.Tensor => tf.leakyRelu(x, SLOPE);
  return {
    encode(observations: tf.Tensor): tf.Tensor {
      const seen = tf.concat(tf.unstack(observations).map((values, i) => oneHot(values, layout.fields[i].size)), 1); // prettier-ignore
      const first = f(tf.add(tf.matMul(seen, block(layout.fields[0].table)), block(layout.fieldBias)));
      return dense(layout.encoder[1], f(dense(layout.encoder[0], first)));
    },
    predict(place: PlaceLayout, state: tf.Tensor, temperature: number) {
      const hidden = f(dense(layout.body, f(tf.add(state, block(place.position)))));
      const logits = dense(place.head, hidden);
      const logProbs = tf.logSoftmax(temperature === 1 ? logits : tf.div(logits, temperature));
      const value = tf.add(
        tf.sum(tf.mul(detach(hidden), block(layout.critic)), 1),
        tf.reshape(block(layout.blocks.at(-1)!.offset), [1]),
      );
      return { logProbs, probabilities: tf.exp(logProbs), value };
    },
    embed: (place: PlaceLayout, chosen: tf.Tensor): tf.Tensor => tf.matMul(chosen, block(place.embedding)),
  };
}

/** Walks the places in order. `tokensAt` draws or looks up the tokens of a place. */
function decode(
  layout: CompactLayout,
  net: ReturnType<typeof unpack>,
  context: tf.Tensor,
  temperature: number,
  tokensAt: (place: number, probabilities: tf.Tensor) => tf.Tensor,
): tf.Tensor {
  let state = context;
  const byPlace = layout.places.map((place, t) => {
    const { logProbs, probabilities, value } = net.predict(place, state, temperature);
    const tokens = tokensAt(t, probabilities);
    const chosen = oneHot(tokens, place.size);
    const live = tf.sum(chosen, 1);
    if (t + 1 < layout.places.length) state = tf.add(state, net.embed(place, chosen));
    const entropy = tf.neg(tf.sum(tf.mul(probabilities, logProbs), 1));
    return [
      tf.cast(tokens, "float32"),
      tf.sum(tf.mul(chosen, logProbs), 1),
      tf.mul(entropy, live),
      tf.mul(value, live),
    ];
  });
  return tf.stack([0, 1, 2, 3].map((channel) => tf.stack(byPlace.map((scores) => scores[channel]))));
}

/** The compact policy in stock TensorFlow.js ops: the reference that the kernels are tested and timed against. */
export function plainCompact(layout: CompactLayout): Network {
  return {
    fields: layout.fields.length,
    places: layout.places.length,
    size: layout.size,
    criticFrom: layout.critic,
    maxRows: 2048,
    sample(weights, observations, noise, temperature) {
      const net = unpack(layout, weights);
      const draws = tf.unstack(noise);
      let nextPlace: tf.Tensor = tf.zeros([observations.shape[1]!], "int32");
      return decode(layout, net, net.encode(observations), temperature, (t, probabilities) => {
        const { size, next } = layout.places[t];
        const passed = tf.lessEqual(tf.cumsum(probabilities, 1), tf.expandDims(draws[t], 1));
        const drawn = tf.cast(tf.minimum(tf.sum(tf.cast(passed, "float32"), 1), size - 1), "int32");
        const live = tf.equal(nextPlace, tf.scalar(t, "int32"));
        nextPlace = tf.where(live, tf.gather(tf.tensor1d([...next], "int32"), drawn), nextPlace);
        return tf.where(live, drawn, tf.fill(drawn.shape, -1, "int32"));
      });
    },
    score(weights, observations, replies) {
      const net = unpack(layout, weights);
      const tokens = tf.unstack(replies);
      return decode(layout, net, net.encode(observations), 1, (t) => tokens[t]);
    },
    crossScore(weights, observations, replies) {
      const net = unpack(layout, weights);
      const [prompts, count] = [observations.shape[1]!, replies.shape[1]!];
      const pairs = Array.from({ length: count * prompts }, (_, i) => i);
      const contexts = tf.gather(net.encode(observations), pairs.map((i) => i % prompts)); // prettier-ignore
      const replyOfPair = tf.tensor1d(pairs.map((i) => Math.floor(i / prompts)), "int32"); // prettier-ignore
      const tokens = tf.unstack(replies);
      const scores = decode(layout, net, contexts, 1, (t) => tf.gather(tokens[t], replyOfPair));
      return tf.reshape(tf.sum(tf.unstack(scores)[LOG_PROB], 0), [count, prompts]);
    },
    adam: plainAdam,
  };
}
