import type * as tf from "@tensorflow/tfjs-core";
import type { Pointer } from "../signatures";
import type { Heap } from "./heap";

export interface DistinctColumns {
  readonly count: number;
  /** A matrix of the same shape, whose first `count` columns are the distinct ones. */
  readonly columns: Pointer;
  /** Where each original column is among them. */
  readonly indices: Pointer;
}

/** Finds the distinct columns of an int32 matrix, so that equal inputs are computed once. */
export function distinctColumns(heap: Heap, matrix: tf.TensorInfo): DistinctColumns {
  const [height, width] = matrix.shape;
  const [columns, indices] = [heap.temporary(height * width), heap.temporary(width)];
  const [given, kept] = [heap.pointer(matrix), columns].map((pointer) =>
    heap.integers(pointer, height * width),
  );
  const indexOf = heap.integers(indices, width);
  // By hash. A column that collides with a different one is merely kept again.
  const latest = new Map<number, number>();
  let count = 0;
  for (let j = 0; j < width; j++) {
    let hash = 0;
    for (let i = 0; i < height; i++) hash = (Math.imul(hash, 131) + given[i * width + j]) & 0x3fffffff;
    let index = latest.get(hash);
    for (let i = 0; i < height && index !== undefined; i++) {
      if (kept[i * width + index] !== given[i * width + j]) index = undefined;
    }
    if (index === undefined) {
      latest.set(hash, (index = count++));
      for (let i = 0; i < height; i++) kept[i * width + index] = given[i * width + j];
    }
    indexOf[j] = index;
  }
  return { count, columns, indices };
}
