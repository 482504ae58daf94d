/** What the networks that run as programs on a device share. `plainOps.ts` is the same for those in stock ops. */
import type * as tf from "@tensorflow/tfjs-core";
import type { OnDevice } from "./device/linear";
import { runProgram } from "./device/program";
import type { Pointer } from "./device/routines";
import type { AdamStep } from "./optimiser";

/** These inputs were made from arrays a moment ago and are on no device yet, so this is safe on WebGPU too. */
export const integersOf = (input: tf.Tensor): Int32Array => input.dataSync<"int32">();
export const floatsOf = (input: tf.Tensor): Float32Array => input.dataSync<"float32">();

/** A tensor of this shape, which a program makes from the weights. */
export function fromWeights(
  tensor: tf.Tensor,
  shape: number[],
  program: (on: OnDevice, output: Pointer) => void,
): tf.Tensor {
  return runProgram([tensor], [shape], (device, [weights], [output]) =>
    program({ device, weights }, output),
  )[0];
}

export const tunedAdam: AdamStep = (before, attributes) => {
  const { size } = before.weights;
  const inputs = [before.weights, before.moments, before.gradient];
  return runProgram(inputs, [[size], [2, size], [3]], (device, old, [weights, moments, squares]) => {
    device.copy(weights, old[0], size);
    device.copy(moments, old[1], 2 * size);
    device.adam([weights, moments, squares, old[2]], size, attributes);
  });
};
