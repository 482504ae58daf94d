/** How much memory a model takes, known before a byte of it is read. */
import type { AdapterShape, Architecture } from "./contract";
import { KEPT_BYTES } from "./keptRows";
import { adapterLayout, PROJECTIONS, requiredTensors, shapeOf } from "./layout";

const MIB = 2 ** 20;
const CACHE_BYTES = 600 * MIB;
/** The program itself, a chunk's activations and logits, and the slopes by a batch's keys and values. */
const WORKING_BYTES = 400 * MIB;

/** The cache's keys and values in every block, and two hidden states. */
function tokenBytes({ layers, kvHeads, headDim, hiddenSize }: Architecture): number {
  return 4 * 2 * (layers * kvHeads * headDim + hiddenSize);
}

/** How many tokens the cache holds by default. */
export function cacheTokens(architecture: Architecture): number {
  return Math.min(2 ** 14, Math.max(2048, Math.floor(CACHE_BYTES / tokenBytes(architecture))));
}

export interface MemoryEstimate {
  readonly weightBytes: number;
  /** At most, while training, with the cache full. It does not grow with the batch. */
  readonly totalBytes: number;
}

export function estimateMemory(architecture: Architecture, shape: AdapterShape): MemoryEstimate {
  const bytesOf = (shapes: number[][]): number =>
    shapes.reduce((sum, each) => sum + each.reduce((a, b) => a * b, 2), 0);
  const weightBytes = bytesOf([...requiredTensors(architecture).values()]);
  // A gradient needs the head and the trained blocks transposed as well.
  const transposedBytes =
    bytesOf([[architecture.vocabSize, architecture.hiddenSize]]) +
    shape.trainedBlocks * bytesOf(PROJECTIONS.map((projection) => shapeOf(architecture, projection)));
  // The weights, two moments and the gradient, and a copy of each during an update.
  const adapterBytes = 8 * 4 * adapterLayout(architecture, shape).size;
  const cacheBytes = cacheTokens(architecture) * tokenBytes(architecture);
  return {
    weightBytes,
    totalBytes:
      weightBytes +
      transposedBytes +
      adapterBytes +
      cacheBytes +
      KEPT_BYTES.logits +
      KEPT_BYTES.tapes +
      WORKING_BYTES,
  };
}
