/** How much memory a model takes, known before a byte of it is read. */
import type { AdapterShape, Architecture } from "./contract";
import { requiredTensors } from "./layout";

const MIB = 2 ** 20;

export interface MemoryEstimate {
  readonly weightBytes: number;
  /** With the cache and the activations of one micro-batch, which do not grow with the batch. */
  readonly totalBytes: number;
}

export function estimateMemory(architecture: Architecture, shape: AdapterShape): MemoryEstimate {
  const sizes = [...requiredTensors(architecture).values()].map((each) => each.reduce((a, b) => a * b));
  const weightBytes = 2 * sizes.reduce((a, b) => a + b);
  const trainedBytes = (weightBytes * shape.trainedBlocks) / architecture.layers;
  return { weightBytes, totalBytes: weightBytes + trainedBytes + 640 * MIB };
}
