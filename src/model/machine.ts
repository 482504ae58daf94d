import type * as tf from "@tensorflow/tfjs-core";
import { runKernel } from "./optimiser";
import type { Pointer, Routines } from "./signatures";

/**
 * One flat memory and the routines that work on it, on the processor or on the GPU. Nothing is read back
 * while a program runs, so the GPU gets a whole program at once. All memory lasts until the program ends.
 */
export interface Machine extends Routines {
  /** Room for `count` floats or integers. Its contents are arbitrary. */
  temporary(count: number): Pointer;
  zeros(count: number): Pointer;
  upload(values: Float32Array | Int32Array): Pointer;
}

/** Reads the weights, and writes to `output`, which starts as zeros. */
export type Program = (machine: Machine, weights: Pointer, output: Pointer) => void;

export const RUN_PROGRAM = "RunProgram";
export type ProgramInputs = Record<"weights", tf.TensorInfo>;
export interface ProgramAttributes {
  readonly shape: number[];
  readonly program: Program;
}

/** Runs a program as one kernel of the active backend. */
export function runProgram(weights: tf.Tensor, shape: number[], program: Program): tf.Tensor {
  return runKernel(RUN_PROGRAM, { weights }, { shape, program });
}
