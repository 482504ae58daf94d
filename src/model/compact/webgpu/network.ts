/** The compact policy on a GPU, where so small a network is fast only if a whole reply is one dispatch. */
import type * as tf from "@tensorflow/tfjs-core";
import type { Pointer } from "../../device/routines";
import type { Network } from "../../network";
import { floatsOf, fromWeights, integersOf, tunedAdam } from "../../tuned";
import { THREADS, type Dispatcher } from "../../webgpu/shader";
import type { CompactLayout } from "../layout";
import { BACKWARD, GRADIENT } from "./backward";
import { CROSS_SCORE, SAMPLE, SCORE } from "./forward";
import { planOf, TILE } from "./plan";

export { MAX_TOKENS } from "./plan";
export const FUSED_SHADERS = [SAMPLE, SCORE, CROSS_SCORE, BACKWARD, GRADIENT];

/** A piece of a batch has at most this many rows, and its record takes at most half of the default limit on a buffer. */
const MAX_ROWS = 4096;
const MAX_RECORD_BYTES = 64 * 2 ** 20;
/** In cross-scoring, a workgroup takes this many replies, which makes encoding a small part of its work. */
const REPLIES_A_GROUP = 8;

export function fusedCompact(device: Dispatcher, layout: CompactLayout): Network {
  const { record, tables } = planOf(layout);
  const [plan, places, terms] = tables.map((table) => {
    const pointer = device.allocate(table.length);
    device.write(pointer, table);
    return pointer;
  });
  /** `batch` is the arguments that every dispatch over the rows begins with. */
  const run = (
    weights: tf.Tensor,
    observations: tf.Tensor,
    shape: number[],
    work: (batch: number[], tiles: number, output: Pointer) => void,
  ): tf.Tensor =>
    fromWeights(weights, shape, (on, output) => {
      const rows = observations.shape[1]!;
      work(
        [plan, places, on.weights, rows, device.upload(integersOf(observations))],
        Math.ceil(rows / TILE),
        output,
      );
    });
  /** Returns the record of the activations. */
  const score = (batch: number[], tiles: number, replies: tf.Tensor, scores: Pointer): Pointer => {
    const activations = device.temporary(tiles * record * TILE);
    device.dispatch(SCORE, tiles, [...batch, device.upload(integersOf(replies)), scores, activations]);
    return activations;
  };
  return {
    layout,
    maxRows: Math.min(MAX_ROWS, TILE * Math.floor(MAX_RECORD_BYTES / 16 / record)),
    inputsOf: (prompt) => prompt.observation,
    sample: (weights, observations, noise, temperature) =>
      run(weights, observations, [4, ...noise.shape], (batch, tiles, scores) =>
        device.dispatch(SAMPLE, tiles, [...batch, device.upload(floatsOf(noise)), scores, temperature]),
      ),
    score: (weights, observations, replies) =>
      run(weights, observations, [4, ...replies.shape], (batch, tiles, scores) =>
        score(batch, tiles, replies, scores),
      ),
    gradient: (weights, observations, replies, byScores) =>
      run(weights, observations, [layout.size], (batch, tiles, gradient) => {
        const activations = score(batch, tiles, replies, device.temporary(byScores.size));
        const [dy, derivatives] = [
          device.upload(floatsOf(byScores)),
          device.temporary(tiles * record * TILE),
        ];
        device.dispatch(BACKWARD, tiles, [...batch, activations, dy, derivatives]);
        const groups = Math.ceil(layout.size / 4 / THREADS);
        device.dispatch(GRADIENT, groups, [
          plan,
          terms,
          activations,
          derivatives,
          gradient,
          tiles,
          layout.size,
        ]);
      }),
    crossScore: (weights, observations, replies) =>
      run(weights, observations, [observations.shape[1]!, replies.shape[1]!], (batch, tiles, sums) => {
        const count = replies.shape[1]!;
        const groups = tiles * Math.ceil(count / REPLIES_A_GROUP);
        device.dispatch(CROSS_SCORE, groups, [
          ...batch,
          device.upload(integersOf(replies)),
          sums,
          count,
          tiles,
        ]);
      }),
    adam: tunedAdam,
  };
}
