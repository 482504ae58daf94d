// AssemblyScript. Matrices are dense and row-major, and `width` is a multiple of 4.

export function laneSum(x: v128): f32 {
  return (
    f32x4.extract_lane(x, 0) + f32x4.extract_lane(x, 1) + f32x4.extract_lane(x, 2) + f32x4.extract_lane(x, 3)
  );
}

function addInto(out: usize, x: usize, width: i32): void {
  for (const end = out + (width << 2); out < end; out += 16, x += 16) {
    v128.store(out, f32x4.add(v128.load(out), v128.load(x)));
  }
}

/** out[i] = f(x[i] + row), with f(x) = max(x, slope·x). */
export function addRow(out: usize, x: usize, row: usize, rows: i32, width: i32, slope: f32): void {
  const leak = f32x4.splat(slope);
  for (let i = 0; i < rows; i++) {
    for (let r = row, end = row + (width << 2); r < end; r += 16, x += 16, out += 16) {
      const sum = f32x4.add(v128.load(x), v128.load(r));
      v128.store(out, f32x4.pmax(sum, f32x4.mul(sum, leak)));
    }
  }
}

/** Takes a gradient back through a leaky ReLU whose output was `y`, in place. */
export function leakyBackward(gradient: usize, y: usize, count: i32, slope: f32): void {
  const leak = f32x4.splat(slope);
  for (const end = gradient + (count << 2); gradient < end; gradient += 16, y += 16) {
    const g = v128.load(gradient);
    v128.store(gradient, v128.bitselect(g, f32x4.mul(g, leak), f32x4.gt(v128.load(y), f32x4.splat(0))));
  }
}

/** out += x. */
export function add(out: usize, x: usize, count: i32): void {
  addInto(out, x, count);
}

/** out[i] += table[indices[i]], unless the index is negative. */
export function gatherAdd(out: usize, table: usize, indices: usize, rows: i32, width: i32): void {
  for (let i = 0; i < rows; i++) {
    const index = load<i32>(indices + (i << 2));
    if (index >= 0) addInto(out + ((i * width) << 2), table + ((index * width) << 2), width);
  }
}

/** table[indices[i]] += x[i], unless the index is negative. */
export function scatterAdd(table: usize, x: usize, indices: usize, rows: i32, width: i32): void {
  for (let i = 0; i < rows; i++) {
    const index = load<i32>(indices + (i << 2));
    if (index >= 0) addInto(table + ((index * width) << 2), x + ((i * width) << 2), width);
  }
}

/** out += Σ scales[i]·x[i]. Null scales are all 1. */
export function sumRows(out: usize, x: usize, scales: usize, rows: i32, width: i32): void {
  for (let i = 0; i < rows; i++) {
    const scale = f32x4.splat(scales ? load<f32>(scales + (i << 2)) : 1);
    for (let o = out, end = out + (width << 2); o < end; o += 16, x += 16) {
      v128.store(o, f32x4.add(v128.load(o), f32x4.mul(scale, v128.load(x))));
    }
  }
}

export function dot(x: usize, y: usize, count: i32): f32 {
  let sum = f32x4.splat(0);
  for (const end = x + (count << 2); x < end; x += 16, y += 16) {
    sum = f32x4.add(sum, f32x4.mul(v128.load(x), v128.load(y)));
  }
  return laneSum(sum);
}

/** out[i] = x[i]·row + bias. */
export function dotRows(out: usize, x: usize, row: usize, bias: f32, rows: i32, width: i32): void {
  for (let i = 0; i < rows; i++) store<f32>(out + (i << 2), dot(x + ((i * width) << 2), row, width) + bias);
}
