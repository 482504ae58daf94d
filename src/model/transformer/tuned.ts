import type * as tf from "@tensorflow/tfjs-core";
import { runProgram } from "../machine";
import type { Network } from "../network";
import { fusedAdam } from "../optimiser";
import { at, type Pointer } from "../signatures";
import { backward, type Scored } from "./backward";
import { PrefixTree } from "./prefixTree";
import { allocateCache, forward, predict, record } from "./forward";
import { EXPANSION, type TransformerLayout } from "./layout";
import { lanesOf, Ops } from "./ops";
import { longestPrompt, promptIds } from "./transcript";

/** These inputs were made from arrays a moment ago and are on no device yet, so this is safe on WebGPU too. */
const integersOf = (input: tf.Tensor): Int32Array => input.dataSync<"int32">();
const floatsOf = (input: tf.Tensor): Float32Array => input.dataSync<"float32">();

/** Adds the prompts, which are [positions, rows], and gives each one's last node. */
function addPrompts(tree: PrefixTree, prompts: tf.Tensor): number[] {
  const [ids, rows] = [integersOf(prompts), prompts.shape[1]!];
  return Array.from({ length: rows }, (_, i) => {
    let node = -1;
    for (let j = i; j < ids.length && ids[j] >= 0; j += rows) node = tree.child(node, ids[j]);
    return node;
  });
}

/** Decodes place by place. The prompts go through the layers once, and after them one new token a row. */
function sample(ops: Ops, prompts: tf.Tensor, noise: Pointer, temperature: number, scores: Pointer): void {
  const { layout, machine } = ops;
  const tree = new PrefixTree(layout);
  let ends = addPrompts(tree, prompts);
  const rows = ends.length;
  const cache = allocateCache(ops, tree.size + (layout.places.length - 1) * rows);
  const [tokens, nextPlaces] = [machine.temporary(rows), machine.zeros(rows)];
  let { chunk, picks } = tree.chunk(ends);
  let embeds = ops.upload(chunk.embeds);
  layout.places.forEach(({ head, size, next, firstId }, t) => {
    const { top } = forward(ops, chunk, cache, { embeds });
    const prediction = predict(ops, t, ops.gather(top, ops.upload(picks), rows), rows, temperature);
    machine.draw(tokens, prediction.probabilities, at(noise, t * rows), rows, head.outputs, size);
    // The next chunk's tokens are known to the machine alone, which writes them over these zeros.
    ends = ends.map((end) => tree.add(end, 0));
    ({ chunk, picks } = tree.chunk(ends));
    embeds = ops.upload(chunk.embeds);
    const following = machine.upload(Int32Array.from(next));
    machine.follow(tokens, nextPlaces, following, embeds.items, 2, firstId, t, rows);
    record(ops, t, prediction, { tokens, scores, rows });
  });
}

/** All prompts and replies as one chunk. A reply's tokens are added only as far as some later one is not blank. */
function chunkOf(
  layout: TransformerLayout,
  prompts: tf.Tensor,
  replies: tf.Tensor,
): ReturnType<PrefixTree["chunk"]> {
  const tree = new PrefixTree(layout);
  const [tokens, ends] = [integersOf(replies), addPrompts(tree, prompts)];
  const rows = ends.length;
  const wanted = new Array<number>(tokens.length).fill(-1);
  ends.forEach((node, i) => {
    for (let t = 0, added = 0; t < layout.places.length; t++) {
      if (tokens[t * rows + i] < 0) continue;
      for (; added < t; added++)
        node = tree.child(node, layout.places[added].firstId + tokens[added * rows + i]);
      wanted[t * rows + i] = node;
    }
  });
  return tree.chunk(wanted);
}

/** The forward pass over given replies, which has no need to go place by place. */
function score(ops: Ops, prompts: tf.Tensor, replies: tf.Tensor): Scored {
  const { layout, machine, width } = ops;
  const { chunk, picks } = chunkOf(layout, prompts, replies);
  const rows = replies.shape[1]!;
  const cache = allocateCache(ops, chunk.count);
  const activations = forward(ops, chunk, cache);
  const hidden = ops.gather(activations.top, ops.upload(picks), replies.size);
  const predictions = layout.places.map((_, t) => predict(ops, t, at(hidden, t * rows * width), rows));
  const tokens = machine.upload(integersOf(replies));
  return { ...activations, chunk, picks, cache, rows, tokens, hidden, predictions };
}

/** The floats that one turn with the longest context takes in a gradient, if it shares no node. */
export function floatsARow(layout: TransformerLayout): number {
  const { width, layers, places } = layout;
  const nodes = longestPrompt(layout) + places.length;
  const entries = (nodes * (nodes + 1)) / 2;
  const heads = places.reduce((sum, { head }) => sum + 3 * head.outputs + 2 * width + 16, 0);
  const ofNodes = nodes * (width * ((8 + EXPANSION) * layers.length + 9 + EXPANSION) + 16);
  return ofNodes + entries * (lanesOf(layout) * (layers.length + 1) + 5) + heads;
}

/** The transformer as programs, which run on the SIMD routines or on WebGPU, whichever backend is active. */
export function tunedTransformer(layout: TransformerLayout, maxRows: number): Network {
  const run = (weights: tf.Tensor, shape: number[], work: (ops: Ops, output: Pointer) => void): tf.Tensor =>
    runProgram(weights, shape, (machine, from, output) => work(new Ops(layout, machine, from), output));
  return {
    layout,
    maxRows,
    inputsOf: (prompt) => promptIds(layout, prompt),
    sample: (weights, prompts, noise, temperature) =>
      run(weights, [4, ...noise.shape], (ops, scores) =>
        sample(ops, prompts, ops.machine.upload(floatsOf(noise)), temperature, scores),
      ),
    score: (weights, prompts, replies) =>
      run(weights, [4, ...replies.shape], (ops, scores) => {
        const { predictions, tokens, rows } = score(ops, prompts, replies);
        predictions.forEach((prediction, t) =>
          record(ops, t, prediction, { tokens: at(tokens, t * rows), scores, rows }),
        );
      }),
    gradient: (weights, prompts, replies, byScores) =>
      run(weights, [layout.size], (ops, gradient) =>
        backward(ops, score(ops, prompts, replies), ops.machine.upload(floatsOf(byScores)), gradient),
      ),
    attention(weights, prompt, reply) {
      const { chunk, picks } = chunkOf(layout, prompt, reply);
      const lanes = lanesOf(layout);
      const each = chunk.paths.items.length * lanes;
      const tensor = run(weights, [layout.layers.length, each], (ops, output) => {
        const attention = layout.layers.map((_, l) => at(output, l * each));
        forward(ops, chunk, allocateCache(ops, chunk.count), { attention });
      });
      const unpack = (attention: Float32Array, l: number, head: number, t: number): number[] => {
        if (picks.starts[t] === picks.starts[t + 1]) return [];
        const row = picks.items[picks.starts[t]];
        const [from, to] = chunk.paths.starts.subarray(row, row + 2);
        return Array.from({ length: to - from }, (_, j) => attention[l * each + (from + j) * lanes + head]);
      };
      return {
        tensor,
        unpack: (attention) =>
          layout.layers.map((_, l) =>
            Array.from({ length: layout.heads }, (_, head) =>
              layout.places.map((_, t) => unpack(attention, l, head, t)),
            ),
          ),
      };
    },
    adam: fusedAdam,
  };
}
