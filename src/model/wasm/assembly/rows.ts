// AssemblyScript. Moving, adding and normalising rows.
import { addProduct, addRows, at, clear, dot, integer, scratch } from "./vectors";

/** out = x, or out += x. */
function move(out: usize, x: usize, width: i32, add: i32): void {
  for (; width >= 4; width -= 4, out += 16, x += 16)
    v128.store(out, add ? f32x4.add(v128.load(out), v128.load(x)) : v128.load(x));
  for (; width > 0; width--, out += 4, x += 4) store<f32>(out, load<f32>(x) + (add ? load<f32>(out) : 0));
}

export function gather(
  from: i32,
  to: i32,
  out: usize,
  table: usize,
  indices: usize,
  width: i32,
  stride: i32,
  add: i32,
): void {
  for (let row = from; row < to; row++) {
    const index = indices ? integer(indices, row) : row;
    if (index >= 0) move(at(out, row * width), at(table, index * stride), width, add);
    else if (!add) memory.fill(at(out, row * width), 0, 4 * width);
  }
}

export function scatter(from: i32, to: i32, table: usize, x: usize, indices: usize, width: i32): void {
  for (let row = from; row < to; row++)
    move(at(table, width * integer(indices, row)), at(x, row * width), width, 0);
}

export function sumRows(
  from: i32,
  to: i32,
  out: usize,
  x: usize,
  scales: usize,
  rows: i32,
  width: i32,
): void {
  addRows(at(out, 4 * from), 4 * (to - from), scales, at(x, 4 * from), width, 0, rows);
}

export function sumLists(
  from: i32,
  to: i32,
  out: usize,
  x: usize,
  starts: usize,
  items: usize,
  width: i32,
): void {
  for (let row = from; row < to; row++) {
    const first = integer(starts, row);
    clear(at(out, row * width), width);
    addRows(at(out, row * width), width, 0, x, width, at(items, first), integer(starts, row + 1) - first);
  }
}

export function addRow(from: i32, to: i32, out: usize, x: usize, row: usize, width: i32, slope: f32): void {
  const leak = f32x4.splat(slope);
  for (let i: usize = at(0, from * width); from < to; from++) {
    for (let r = row, end = at(row, width); r < end; r += 16, i += 16) {
      const sum = f32x4.add(v128.load(x + i), v128.load(r));
      v128.store(out + i, f32x4.pmax(sum, f32x4.mul(sum, leak)));
    }
  }
}

export function leakyBackward(from: i32, to: i32, gradient: usize, y: usize, slope: f32): void {
  const leak = f32x4.splat(slope);
  for (let i = at(0, 4 * from); i < at(0, 4 * to); i += 16) {
    const g = v128.load(gradient + i);
    v128.store(
      gradient + i,
      v128.bitselect(g, f32x4.mul(g, leak), f32x4.gt(v128.load(y + i), f32x4.splat(0))),
    );
  }
}

function inverseRms(x: usize, width: i32, epsilon: f32): f32 {
  return 1 / sqrt<f32>(dot(x, x, width) / <f32>width + epsilon);
}

/** out = x·factor·gain. A null gain is 1. */
function scale(out: usize, x: usize, factor: f32, gain: usize, width: i32): usize {
  for (let i = 0; i < width; i += 4) {
    const scaled = f32x4.mul(v128.load(at(x, i)), f32x4.splat(factor));
    v128.store(at(out, i), gain ? f32x4.mul(scaled, v128.load(at(gain, i))) : scaled);
  }
  return out;
}

export function normalise(
  from: i32,
  to: i32,
  out: usize,
  x: usize,
  gain: usize,
  width: i32,
  epsilon: f32,
): void {
  for (let start = from * width; start < to * width; start += width)
    scale(at(out, start), at(x, start), inverseRms(at(x, start), width, epsilon), gain, width);
}

export function normaliseBackward(
  from: i32,
  to: i32,
  dx: usize,
  dy: usize,
  x: usize,
  gain: usize,
  width: i32,
  epsilon: f32,
): void {
  for (let start = from * width; start < to * width; start += width) {
    const r = inverseRms(at(x, start), width, epsilon);
    const g = gain ? scale(scratch, at(dy, start), 1, gain, width) : at(dy, start);
    const pull = f32x4.splat(-(r * r * r * dot(g, at(x, start), width)) / <f32>width);
    for (let i = 0; i < width; i += 4) {
      const change = addProduct(
        f32x4.mul(v128.load(at(g, i)), f32x4.splat(r)),
        v128.load(at(x, start + i)),
        pull,
      );
      v128.store(at(dx, start + i), f32x4.add(v128.load(at(dx, start + i)), change));
    }
  }
}
