/** A network as programs on a device, behind the tensors of whichever backend is active. */
import type * as tf from "@tensorflow/tfjs-core";
import type { OnDevice } from "./device/linear";
import { runProgram } from "./device/program";
import type { Pointer } from "./device/routines";
import type { Layout } from "./layout";
import type { Columns, Network } from "./network";
import type { AdamStep } from "./optimiser";

/** A network's weights on their device, and a batch of prompts, which is [inputs, rows]. */
export interface Batch<Own extends Layout = Layout> extends OnDevice {
  readonly layout: Own;
  readonly rows: number;
  readonly prompts: Int32Array;
}

/** Each writes to its last argument, which starts as zeros. Shapes are as in `Network`. */
export interface Programs<Own extends Layout> extends Pick<Network, "inputsOf" | "attention"> {
  sample(batch: Batch<Own>, noise: Float32Array, temperature: number, scores: Pointer): void;
  score(batch: Batch<Own>, replies: Int32Array, scores: Pointer): void;
  gradient(batch: Batch<Own>, replies: Int32Array, byScores: Float32Array, gradient: Pointer): void;
  crossScore?(batch: Batch<Own>, replies: Int32Array, count: number, sums: Pointer): void;
}

/** A tensor of this shape, which a program makes from the weights. */
export function runOn<Own extends Layout>(
  layout: Own,
  [tensor, { rows, values: prompts }]: [weights: tf.Tensor, prompts: Columns],
  shape: number[],
  program: (batch: Batch<Own>, output: Pointer) => void,
): tf.Tensor {
  return runProgram([tensor], [shape], (device, [weights], [output]) =>
    program({ device, weights, layout, rows, prompts }, output),
  )[0];
}

const adam: AdamStep = (before, attributes) => {
  const { size } = before.weights;
  const inputs = [before.weights, before.moments, before.gradient];
  return runProgram(inputs, [[size], [2, size], [3]], (device, old, [weights, moments, squares]) => {
    device.copy(weights, old[0], size);
    device.copy(moments, old[1], 2 * size);
    device.adam([weights, moments, squares, old[2]], size, attributes);
  });
};

export function tuned<Own extends Layout>(layout: Own, maxRows: number, programs: Programs<Own>): Network {
  const { inputsOf, attention, sample, score, gradient, crossScore } = programs;
  const scoresOf = ({ rows }: Columns): number[] => [4, layout.places.length, rows];
  return {
    layout,
    maxRows,
    inputsOf,
    attention,
    adam,
    sample: (weights, prompts, noise, temperature) =>
      runOn(layout, [weights, prompts], scoresOf(prompts), (batch, out) =>
        sample(batch, noise, temperature, out),
      ),
    score: (weights, prompts, replies) =>
      runOn(layout, [weights, prompts], scoresOf(prompts), (batch, out) => score(batch, replies.values, out)),
    gradient: (weights, prompts, replies, byScores) =>
      runOn(layout, [weights, prompts], [layout.size], (batch, out) =>
        gradient(batch, replies.values, byScores, out),
      ),
    crossScore:
      crossScore &&
      ((weights, prompts, { values, rows }) =>
        runOn(layout, [weights, prompts], [prompts.rows, rows], (batch, out) =>
          crossScore(batch, values, rows, out),
        )),
  };
}
