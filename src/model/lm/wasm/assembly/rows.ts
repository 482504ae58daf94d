// AssemblyScript. An item is a row. `../../routines.ts` says what each routine computes.
import { addProduct, at, dot, exponentiate, scratch, sumOf } from "./vectors";

export function gather(
  from: i32,
  to: i32,
  out: usize,
  table: usize,
  indices: usize,
  width: i32,
  add: bool,
): void {
  for (let row = from; row < to; row++) {
    const source = at(table, width * load<i32>(at(indices, row)));
    for (let i = 0; i < width; i += 4) {
      const target = at(out, row * width + i),
        value = v128.load(at(source, i));
      v128.store(target, add ? f32x4.add(v128.load(target), value) : value);
    }
  }
}

export function scatter(from: i32, to: i32, table: usize, x: usize, indices: usize, width: i32): void {
  for (let row = from; row < to; row++) {
    const target = at(table, width * load<i32>(at(indices, row)));
    for (let i = 0; i < width; i += 4) v128.store(at(target, i), v128.load(at(x, row * width + i)));
  }
}

function inverseRms(x: usize, width: i32, epsilon: f32): f32 {
  return 1 / sqrt(dot(x, x, width) / <f32>width + epsilon);
}

export function norm(from: i32, to: i32, out: usize, x: usize, gain: usize, width: i32, epsilon: f32): void {
  for (let start = from * width; start < to * width; start += width) {
    const inverse = f32x4.splat(inverseRms(at(x, start), width, epsilon));
    for (let i = 0; i < width; i += 4)
      v128.store(
        at(out, start + i),
        f32x4.mul(f32x4.mul(v128.load(at(x, start + i)), inverse), v128.load(at(gain, i))),
      );
  }
}

export function normBack(
  from: i32,
  to: i32,
  dx: usize,
  dOut: usize,
  x: usize,
  gain: usize,
  width: i32,
  epsilon: f32,
): void {
  for (let start = from * width; start < to * width; start += width) {
    const inverse = inverseRms(at(x, start), width, epsilon);
    let along = f32x4.splat(0);
    for (let i = 0; i < width; i += 4) {
      const gained = f32x4.mul(v128.load(at(dOut, start + i)), v128.load(at(gain, i)));
      v128.store(at(scratch, i), gained);
      along = addProduct(along, gained, v128.load(at(x, start + i)));
    }
    const pull = f32x4.splat((-sumOf(along) * inverse * inverse) / <f32>width);
    for (let i = 0; i < width; i += 4) {
      const change = addProduct(v128.load(at(scratch, i)), pull, v128.load(at(x, start + i)));
      v128.store(at(dx, start + i), addProduct(v128.load(at(dx, start + i)), change, f32x4.splat(inverse)));
    }
  }
}

export function rotate(
  from: i32,
  to: i32,
  x: usize,
  angles: usize,
  heads: i32,
  headDim: i32,
  sign: f32,
): void {
  const half = headDim >> 1;
  for (let row = from; row < to; row++) {
    for (let i = 0; i < half; i++) {
      const cos = load<f32>(at(angles, row * headDim + i));
      const sin = sign * load<f32>(at(angles, row * headDim + half + i));
      for (let head = 0; head < heads; head++) {
        const first = at(x, (row * heads + head) * headDim + i),
          second = at(first, half);
        const a = load<f32>(first),
          b = load<f32>(second);
        store<f32>(first, a * cos - b * sin);
        store<f32>(second, b * cos + a * sin);
      }
    }
  }
}

export function swiglu(from: i32, to: i32, out: usize, gate: usize, up: usize, width: i32): void {
  for (let start = from * width; start < to * width; start += width) {
    exponentiate(scratch, at(gate, start), width, 0, -1);
    for (let i = 0; i < width; i += 4) {
      const both = f32x4.mul(v128.load(at(gate, start + i)), v128.load(at(up, start + i)));
      v128.store(at(out, start + i), f32x4.div(both, f32x4.add(f32x4.splat(1), v128.load(at(scratch, i)))));
    }
  }
}

export function swigluBack(
  from: i32,
  to: i32,
  dGate: usize,
  dUp: usize,
  dOut: usize,
  gate: usize,
  up: usize,
  width: i32,
): void {
  const one = f32x4.splat(1);
  for (let start = from * width; start < to * width; start += width) {
    exponentiate(scratch, at(gate, start), width, 0, -1);
    for (let i = 0; i < width; i += 4) {
      const g = v128.load(at(gate, start + i));
      const sigmoid = f32x4.div(one, f32x4.add(one, v128.load(at(scratch, i))));
      const passed = f32x4.mul(v128.load(at(dOut, start + i)), sigmoid);
      const bend = addProduct(one, g, f32x4.sub(one, sigmoid));
      v128.store(at(dUp, start + i), f32x4.mul(passed, g));
      v128.store(at(dGate, start + i), f32x4.mul(f32x4.mul(passed, bend), v128.load(at(up, start + i))));
    }
  }
}
