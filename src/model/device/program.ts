/** How the small policies' tensors, which TensorFlow.js holds, reach the device of its active backend. */
import * as tf from "@tensorflow/tfjs-core";
import type { Device } from "./device";
import type { Pointer } from "./routines";

const RUN_PROGRAM = "RunProgram";

/** Reads its inputs, and writes to its outputs, which start as zeros. It reads nothing back, so a GPU gets it whole. */
export type Program = (device: Device, inputs: Pointer[], outputs: Pointer[]) => void;

/** Runs a program as one kernel of the active backend. */
export function runProgram(inputs: tf.Tensor[], shapes: number[][], program: Program): tf.Tensor[] {
  const attributes = { shapes, program } as unknown as tf.NamedAttrMap;
  return tf.engine().runKernel(RUN_PROGRAM, Object.fromEntries(inputs.entries()), attributes) as tf.Tensor[];
}

/** A backend of TensorFlow.js, as a device that works directly on its tensors. */
export interface TensorBackend {
  readonly device: Device;
  pointerTo(tensor: tf.TensorInfo): Pointer;
  /** A new float tensor. Its contents are arbitrary. */
  output(shape: number[]): tf.TensorInfo;
}

/** Registers a kernel, in place of any of the same name. */
export function registerKernel(kernel: tf.KernelConfig): void {
  const { kernelName, backendName } = kernel;
  if (tf.getKernel(kernelName, backendName)) tf.unregisterKernel(kernelName, backendName);
  tf.registerKernel(kernel);
}

export function registerPrograms(backendName: string, { device, pointerTo, output }: TensorBackend): void {
  const kernelFunc: tf.KernelFunc = ({ inputs, attrs }) => {
    const { shapes, program } = attrs as unknown as { shapes: number[][]; program: Program };
    const outputs = shapes.map(output);
    for (const each of outputs) device.clear(pointerTo(each), tf.util.sizeFromShape(each.shape));
    const endScope = device.beginScope();
    try {
      program(device, (Object.values(inputs) as tf.TensorInfo[]).map(pointerTo), outputs.map(pointerTo));
    } finally {
      endScope();
    }
    return outputs;
  };
  registerKernel({ kernelName: RUN_PROGRAM, backendName, kernelFunc });
}
