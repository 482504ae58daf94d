import type { Dense } from "../layout";
import { at, type Pointer } from "../signatures";
import type { Heap } from "./heap";

/** y = f(x·W + b) on `rows` rows, with f(x) = max(x, slope·x). A slope of 1 leaves it linear. */
export function denseForward(
  heap: Heap,
  layer: Dense,
  weights: Pointer,
  { x, y, rows, slope }: { x: Pointer; y: Pointer; rows: number; slope: number },
): void {
  const { inputs, outputs } = layer;
  const [w, b] = [at(weights, layer.weights), at(weights, layer.bias)];
  heap.routines.matmul(y, rows, outputs, inputs, x, inputs, 1, w, outputs, 1, b, 0, slope);
}

/** Given dy, the gradient by x·W + b: adds xᵀ·dy and Σ dy to `gradient`, and writes dx = dy·Wᵀ. */
export function denseBackward(
  heap: Heap,
  layer: Dense,
  weights: Pointer,
  gradient: Pointer,
  { x, dx, dy, rows }: { x: Pointer; dx: Pointer; dy: Pointer; rows: number },
): void {
  const { inputs, outputs } = layer;
  const [w, dw] = [at(weights, layer.weights), at(gradient, layer.weights)];
  heap.routines.matmul(dw, inputs, outputs, rows, x, 1, inputs, dy, outputs, 1, dw, outputs, 1);
  heap.routines.sumRows(at(gradient, layer.bias), dy, 0, rows, outputs);
  heap.routines.matmul(dx, rows, inputs, outputs, dy, outputs, 1, w, 1, outputs, 0, 0, 1);
}
