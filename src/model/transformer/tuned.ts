import type * as tf from "@tensorflow/tfjs-core";
import { at, runProgram, type Pointer } from "../machine";
import type { Network } from "../network";
import { fusedAdam } from "../optimiser";
import { backward, type Scored } from "./backward";
import { Forest } from "./forest";
import { allocateCache, forward, predict, record } from "./forward";
import { EXPANSION, type TransformerLayout } from "./layout";
import { lanesOf, Pass } from "./pass";
import { longestPrompt, promptIds } from "./transcript";

/** These inputs were made from arrays a moment ago and are on no device yet, so this is safe on WebGPU too. */
const integersOf = (input: tf.Tensor): Int32Array => input.dataSync<"int32">();
const floatsOf = (input: tf.Tensor): Float32Array => input.dataSync<"float32">();

/** Adds the prompts, which are [positions, rows], and gives each one's last node. */
function plant(forest: Forest, prompts: tf.Tensor): number[] {
  const [ids, rows] = [integersOf(prompts), prompts.shape[1]!];
  return Array.from({ length: rows }, (_, i) => {
    let node = -1;
    for (let j = i; j < ids.length && ids[j] >= 0; j += rows) node = forest.step(node, ids[j]);
    return node;
  });
}

/** Decodes place by place. The prompts go through the layers once, and after them one new token a row. */
function sample(pass: Pass, prompts: tf.Tensor, noise: Pointer, temperature: number, scores: Pointer): void {
  const { layout, machine } = pass;
  const forest = new Forest(layout);
  let ends = plant(forest, prompts);
  const rows = ends.length;
  const cache = allocateCache(pass, forest.size + (layout.places.length - 1) * rows);
  const [tokens, nextPlaces] = [machine.temporary(rows), machine.zeros(rows)];
  let { wave, picks } = forest.wave(ends);
  let embeds = pass.upload(wave.embeds);
  layout.places.forEach(({ head, size, next, firstId }, t) => {
    const { top } = forward(pass, wave, cache, { embeds });
    const prediction = predict(pass, t, pass.gather(top, pass.upload(picks), rows), rows, temperature);
    machine.draw(tokens, prediction.probabilities, at(noise, t * rows), rows, head.outputs, size);
    // The next wave's tokens are known to the machine alone, which writes them over these zeros.
    ends = ends.map((end) => forest.add(end, 0));
    ({ wave, picks } = forest.wave(ends));
    embeds = pass.upload(wave.embeds);
    machine.follow(
      tokens,
      nextPlaces,
      machine.upload(Int32Array.from(next)),
      embeds.items,
      2,
      firstId,
      t,
      rows,
    );
    record(pass, t, prediction, { tokens, scores, rows });
  });
}

/** All prompts and replies as one wave. A reply's tokens are added only as far as some later one is not blank. */
function waveOf(
  layout: TransformerLayout,
  prompts: tf.Tensor,
  replies: tf.Tensor,
): ReturnType<Forest["wave"]> {
  const forest = new Forest(layout);
  const [tokens, ends] = [integersOf(replies), plant(forest, prompts)];
  const rows = ends.length;
  const wanted = new Array<number>(tokens.length).fill(-1);
  ends.forEach((node, i) => {
    for (let t = 0, added = 0; t < layout.places.length; t++) {
      if (tokens[t * rows + i] < 0) continue;
      for (; added < t; added++)
        node = forest.step(node, layout.places[added].firstId + tokens[added * rows + i]);
      wanted[t * rows + i] = node;
    }
  });
  return forest.wave(wanted);
}

/** The forward pass over given replies, which has no need to go place by place. */
function score(pass: Pass, prompts: tf.Tensor, replies: tf.Tensor): Scored {
  const { layout, machine, width } = pass;
  const { wave, picks } = waveOf(layout, prompts, replies);
  const rows = replies.shape[1]!;
  const cache = allocateCache(pass, wave.count);
  const activations = forward(pass, wave, cache);
  const hidden = pass.gather(activations.top, pass.upload(picks), replies.size);
  const predictions = layout.places.map((_, t) => predict(pass, t, at(hidden, t * rows * width), rows));
  const tokens = machine.upload(integersOf(replies));
  return { ...activations, wave, picks, cache, rows, tokens, hidden, predictions };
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
  const places = layout.places.length;
  const run = (weights: tf.Tensor, shape: number[], work: (pass: Pass, output: Pointer) => void): tf.Tensor =>
    runProgram(weights, shape, (machine, from, output) => work(new Pass(layout, machine, from), output));
  return {
    fields: longestPrompt(layout),
    places,
    size: layout.size,
    criticFrom: layout.critic,
    maxRows,
    read: (prompt) => promptIds(layout, prompt),
    sample: (weights, prompts, noise, temperature) =>
      run(weights, [4, ...noise.shape], (pass, scores) =>
        sample(pass, prompts, pass.machine.upload(floatsOf(noise)), temperature, scores),
      ),
    score: (weights, prompts, replies) =>
      run(weights, [4, ...replies.shape], (pass, scores) => {
        const { predictions, tokens, rows } = score(pass, prompts, replies);
        predictions.forEach((prediction, t) =>
          record(pass, t, prediction, { tokens: at(tokens, t * rows), scores, rows }),
        );
      }),
    gradient: (weights, prompts, replies, byScores) =>
      run(weights, [layout.size], (pass, gradient) =>
        backward(pass, score(pass, prompts, replies), pass.machine.upload(floatsOf(byScores)), gradient),
      ),
    attention(weights, prompt, reply) {
      const { wave, picks } = waveOf(layout, prompt, reply);
      const lanes = lanesOf(layout);
      const each = wave.paths.items.length * lanes;
      const tensor = run(weights, [layout.layers.length, each], (pass, output) => {
        const shares = layout.layers.map((_, l) => at(output, l * each));
        forward(pass, wave, allocateCache(pass, wave.count), { shares });
      });
      const unpack = (shares: Float32Array, l: number, head: number, t: number): number[] => {
        if (picks.starts[t] === picks.starts[t + 1]) return [];
        const row = picks.items[picks.starts[t]];
        const [from, to] = wave.paths.starts.subarray(row, row + 2);
        return Array.from({ length: to - from }, (_, j) => shares[l * each + (from + j) * lanes + head]);
      };
      return {
        tensor,
        unpack: (shares) =>
          layout.layers.map((_, l) =>
            Array.from({ length: layout.heads }, (_, head) =>
              layout.places.map((_, t) => unpack(shares, l, head, t)),
            ),
          ),
      };
    },
    adam: fusedAdam,
  };
}
