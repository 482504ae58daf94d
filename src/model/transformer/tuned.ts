import type { TokenNode } from "../device/attention";
import { uploadLists } from "../device/lists";
import { at, type Pointer } from "../device/routines";
import type { Network } from "../network";
import { predict, record, sampler } from "../places";
import { runOn, tuned } from "../tuned";
import { backward, type Scored } from "./backward";
import { Chunker, type Chunk } from "./chunks";
import { allocateCache, forward, type TransformerBatch } from "./forward";
import { EXPANSION, type TransformerLayout } from "./layout";
import { longestPrompt, promptIds } from "./transcript";

/** Adds the prompts, which are [positions, rows], and gives each one's last node. */
function addPrompts(tree: Chunker, ids: Int32Array, rows: number): TokenNode[] {
  return Array.from({ length: rows }, (_, i) => {
    let node = tree.root;
    for (let j = i; j < ids.length && ids[j] >= 0; j += rows) node = tree.child(node, ids[j]);
    return node;
  });
}

/** Decodes place by place. The prompts go through the layers once, and after them one new token a row. */
function sample(batch: TransformerBatch, noise: Float32Array, temperature: number, scores: Pointer): void {
  const { device, layout, rows } = batch;
  const tree = new Chunker(layout);
  let ends = addPrompts(tree, batch.prompts, rows);
  const cache = allocateCache(batch, tree.size + (layout.places.length - 1) * rows);
  const draw = sampler(batch, noise);
  let chunk = tree.chunk(ends);
  let embeds = uploadLists(device, chunk.embeds);
  layout.places.forEach(({ firstId }, t) => {
    const prediction = predict(batch, t, forward(batch, chunk, cache, { embeds }).hidden, temperature);
    // The next chunk's tokens are known to the device alone, which writes them over these zeros.
    ends = ends.map((end) => tree.add(end, 0));
    chunk = tree.chunk(ends);
    embeds = uploadLists(device, chunk.embeds);
    record(batch, t, prediction, { tokens: draw(t, prediction, [embeds[1], firstId]), scores });
  });
}

/** All prompts and replies as one chunk. A reply's tokens are added only as far as some later one is not blank. */
function chunkOf(layout: TransformerLayout, prompts: Int32Array, tokens: Int32Array): Chunk {
  const tree = new Chunker(layout);
  const rows = tokens.length / layout.places.length;
  const wanted = new Array<TokenNode | undefined>(tokens.length).fill(undefined);
  addPrompts(tree, prompts, rows).forEach((node, i) => {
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
function score(batch: TransformerBatch, replies: Int32Array, keeping: boolean): Scored {
  const { device, layout, rows } = batch;
  const chunk = chunkOf(layout, batch.prompts, replies);
  const cache = allocateCache(batch, chunk.count);
  const activations = forward(batch, chunk, cache, { keeping });
  const predictions = layout.places.map((_, t) =>
    predict(batch, t, at(activations.hidden, t * rows * layout.width)),
  );
  return { ...activations, chunk, cache, tokens: device.upload(replies), predictions };
}

/** About the floats that one turn with the longest context takes in a gradient, if it shares no node. */
export function floatsARow(layout: TransformerLayout): number {
  const { width, layers, places } = layout;
  const nodes = longestPrompt(layout) + places.length;
  const entries = (nodes * (nodes + 1)) / 2;
  const heads = places.reduce((sum, { head }) => sum + 3 * head.outputs + 2 * width + 16, 0);
  const ofNodes = nodes * (width * ((8 + EXPANSION) * layers.length + 9 + EXPANSION) + 16);
  return ofNodes + entries * (4 * Math.ceil(layout.heads / 4) * (layers.length + 1) + 5) + heads;
}

export function tunedTransformer(layout: TransformerLayout, maxRows: number): Network {
  return tuned(layout, maxRows, {
    inputsOf: (prompt) => promptIds(layout, prompt),
    sample,
    score(batch, replies, scores) {
      const { predictions, tokens } = score(batch, replies, false);
      predictions.forEach((each, t) =>
        record(batch, t, each, { tokens: at(tokens, t * batch.rows), scores }),
      );
    },
    gradient: (batch, replies, byScores, gradient) =>
      backward(batch, score(batch, replies, true), batch.device.upload(byScores), gradient),
    attention(weights, prompt, reply) {
      const chunk = chunkOf(layout, prompt.values, reply.values);
      const { heads, layers } = layout;
      const each = chunk.paths.starts[chunk.asked] * heads;
      const tensor = runOn(layout, [weights, prompt], [layers.length, each], (batch, output) => {
        const activations = forward(batch, chunk, allocateCache(batch, chunk.count), { keeping: true });
        activations.layers.forEach(({ attention }, l) =>
          batch.device.copy(at(output, l * each), attention, each),
        );
      });
      const shares = (attention: Float32Array, l: number, head: number, row: number): number[] => {
        if (row < 0) return [];
        const [from, to] = chunk.paths.starts.subarray(row, row + 2);
        return Array.from({ length: to - from }, (_, j) => attention[l * each + (from + j) * heads + head]);
      };
      const unpack = (attention: Float32Array): number[][][][] =>
        layers.map((_, l) =>
          Array.from({ length: heads }, (_, head) =>
            Array.from(chunk.picks, (row) => shares(attention, l, head, row)),
          ),
        );
      return { tensor, unpack };
    },
  });
}
