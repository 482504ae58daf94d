/** A trained matrix in a flat vector of weights, forward and backward. */
import type { Device, Linear } from "./device";
import { at, type Pointer } from "./routines";

/** A flat vector of weights on its device. */
export interface OnDevice {
  readonly device: Device;
  readonly weights: Pointer;
}

interface Options {
  readonly to?: Pointer;
  /** Rows that lie `stride` floats apart. A bias has stride 0. */
  readonly plus?: readonly [start: Pointer, stride: number];
  /** Adds to what `to` holds. */
  readonly add?: boolean;
  readonly slope?: number;
}

/** f(plus + x·W), with f(x) = max(x, slope·x). A slope of 1 leaves it linear. */
export function linear(
  { device, weights }: OnDevice,
  { inputs, outputs, weights: offset }: Linear,
  x: Pointer,
  rows: number,
  { to = device.temporary(rows * outputs), plus = [0, 0], add, slope = 1 }: Options = {},
): Pointer {
  const w = at(weights, offset);
  device.run.matmul(rows, to, outputs, inputs, x, inputs, 1, w, outputs, 1, ...plus, add ? 1 : 0, slope);
  return to;
}

interface Flow extends Record<"x" | "dx" | "dy", Pointer> {
  readonly rows: number;
  /** Adds to what dx holds. */
  readonly add?: boolean;
  /** Adds to what the gradient holds, for a matrix that is used more than once. */
  readonly again?: boolean;
}

/** Given dy for y = x·W: writes xᵀ·dy to the gradient, and dy·Wᵀ to dx. */
export function linearBackward(
  { device: { run }, weights }: OnDevice,
  gradient: Pointer,
  { inputs, outputs, weights: offset }: Linear,
  { x, dx, dy, rows, add, again }: Flow,
): void {
  run.matmul(
    inputs,
    at(gradient, offset),
    outputs,
    rows,
    x,
    1,
    inputs,
    dy,
    outputs,
    1,
    0,
    0,
    again ? 1 : 0,
    1,
  );
  run.matmul(
    rows,
    dx,
    inputs,
    outputs,
    dy,
    outputs,
    1,
    at(weights, offset),
    1,
    outputs,
    0,
    0,
    add ? 1 : 0,
    1,
  );
}
