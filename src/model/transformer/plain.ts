import * as tf from "@tensorflow/tfjs-core";
import type { Linear } from "../device/device";
import type { Columns, Network } from "../network";
import { blocksOf, detach, tokenSampler, gradientOf, oneHot, plainAdam } from "../plainOps";
import { NORM_EPSILON, SLOPE, type TransformerLayout } from "./layout";
import { alignRight, causalMask, embeddingIds, type Padded } from "./padded";
import { promptIds, replyIds } from "./transcript";

/** Each layer's keys and values so far, as [rows, heads, columns, head size]. */
type Cache = { keys: tf.Tensor; values: tf.Tensor }[];

const columnsOf = ({ values, rows }: Columns): number[][] =>
  Array.from({ length: rows }, (_, i) =>
    Array.from({ length: values.length / rows }, (_, j) => values[j * rows + i]),
  );

const normalise = (x: tf.Tensor): tf.Tensor =>
  tf.mul(x, tf.rsqrt(tf.add(tf.mean(tf.square(x), -1, true), NORM_EPSILON)));

function layersOf(layout: TransformerLayout, tensors: readonly tf.Tensor[]) {
  const { width, heads } = layout;
  const blocks = new Map(layout.blocks.map(({ offset }, b) => [offset, tensors[b]]));
  const linear = ({ weights }: Linear, x: tf.Tensor): tf.Tensor => tf.matMul(x, blocks.get(weights)!);

  function embed(ids: Int32Array): tf.Tensor {
    const [table, count] = [blocks.get(layout.embedding)!, ids.length / 2];
    const parts = [ids.subarray(0, count), ids.subarray(count)];
    if (!tf.engine().isTapeOn()) return tf.addN(parts.map((part) => tf.gather(table, part)));
    return tf.matMul(tf.addN(parts.map((part) => oneHot(part, [layout.ids]))), table);
  }

  return {
    /** The normalised outputs, [rows, columns, width], of the columns from `first` on. They join the cache. */
    run(rows: Padded, first: number, cache: Cache): tf.Tensor {
      const [batch, length] = [rows.length, rows[0].length];
      const count = length - first;
      const byHead = (x: tf.Tensor): tf.Tensor =>
        tf.transpose(tf.reshape(x, [batch, count, heads, -1]), [0, 2, 1, 3]);
      const mask = tf.tensor(causalMask(rows, first), [batch, 1, count, length]);
      let x = embed(embeddingIds(layout, rows, first));
      layout.layers.forEach((layer, l) => {
        const normed = normalise(x);
        let [keys, values] = tf.split(linear(layer.keyValue, normed), 2, 1).map(byHead);
        if (cache[l])
          [keys, values] = [tf.concat([cache[l].keys, keys], 2), tf.concat([cache[l].values, values], 2)];
        cache[l] = { keys, values };
        const queries = byHead(tf.mul(linear(layer.query, normed), (width / heads) ** -0.5));
        const attention = tf.softmax(tf.add(tf.matMul(queries, keys, false, true), mask));
        const attended = tf.reshape(tf.transpose(tf.matMul(attention, values), [0, 2, 1, 3]), [-1, width]);
        x = tf.add(x, linear(layer.merge, attended));
        x = tf.add(x, linear(layer.down, tf.leakyRelu(linear(layer.up, normalise(x)), SLOPE)));
      });
      return tf.reshape(normalise(x), [batch, count, width]);
    },

    /** [4, rows]: the scores of place t. `choose` draws or looks up its tokens. */
    predict(
      t: number,
      hidden: tf.Tensor,
      temperature: number,
      choose: (probabilities: tf.Tensor) => Int32Array,
    ) {
      const { head, size } = layout.places[t];
      const logits = tf.fused.matMul({
        a: hidden,
        b: blocks.get(head.weights)!,
        bias: blocks.get(head.bias),
      });
      const logProbs = tf.logSoftmax(temperature === 1 ? logits : tf.div(logits, temperature));
      const probabilities = tf.exp(logProbs);
      const tokens = choose(probabilities);
      const live = tf.tensor(Float32Array.from(tokens, (token) => Number(token >= 0)));
      const value = tf.matMul(detach(hidden), tf.reshape(blocks.get(layout.critic)!, [-1, 1]));
      return tf.stack([
        tf.tensor(Float32Array.from(tokens)),
        tf.sum(tf.mul(oneHot(tokens, [size]), logProbs), 1),
        tf.mul(tf.neg(tf.sum(tf.mul(probabilities, logProbs), 1)), live),
        tf.mul(tf.reshape(value, [-1]), live),
      ]);
    },
  };
}

/** The last `count` columns of [rows, columns, width], each as [rows, width]. */
function lastColumns(x: tf.Tensor, count: number): tf.Tensor[] {
  return tf.unstack(tf.slice(x, [0, x.shape[1]! - count, 0]), 1);
}

/**
 * The transformer in stock TensorFlow.js ops, as one usually writes it: padded batches, and a cache of keys and
 * values for sampling. It is the reference that the programs are tested and timed against.
 */
export function plainTransformer(layout: TransformerLayout): Network {
  const { places } = layout;
  function score(blocks: tf.Tensor[], prompts: number[][], replies: number[][]): tf.Tensor {
    const net = layersOf(layout, blocks);
    const rows = alignRight(prompts).map((ids, i) => [...ids, ...replyIds(layout, replies[i]).slice(0, -1)]);
    const scores = lastColumns(net.run(rows, 0, []), places.length).map((hidden, t) =>
      net.predict(t, hidden, 1, () => Int32Array.from(replies, (reply) => reply[t])),
    );
    return tf.stack(scores, 1);
  }
  return {
    layout,
    maxRows: Math.ceil(2 ** 19 / (layout.turns * layout.turnLength * layout.width)),
    inputsOf: (prompt) => promptIds(layout, prompt),
    sample(weights, prompts, noise, temperature) {
      const net = layersOf(layout, blocksOf(layout, weights));
      const [draw, cache]: [ReturnType<typeof tokenSampler>, Cache] = [tokenSampler(places, noise), []];
      let rows = alignRight(columnsOf(prompts));
      const scores = places.map(({ firstId }, t) => {
        const [hidden] = lastColumns(net.run(rows, t === 0 ? 0 : rows[0].length - 1, cache), 1);
        return net.predict(t, hidden, temperature, (probabilities) => {
          const tokens = draw(t, probabilities);
          rows = rows.map((ids, i) => [...ids, firstId + tokens[i]]);
          return tokens;
        });
      });
      return tf.stack(scores, 1);
    },
    score: (weights, prompts, replies) =>
      score(blocksOf(layout, weights), columnsOf(prompts), columnsOf(replies)),
    gradient(weights, prompts, replies, byScores) {
      const inputs = [columnsOf(prompts), columnsOf(replies)] as const;
      return gradientOf(layout, weights, (blocks) => score(blocks, ...inputs), byScores);
    },
    adam: plainAdam,
  };
}
