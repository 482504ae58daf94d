// AssemblyScript. Every `width` is a multiple of 4.

/** Memory that is this thread's alone, since each thread has an instance of its own. */
export let scratch: usize = 0;

export function setScratch(address: usize): void {
  scratch = address;
}

/** The address of a float or an integer in an array. */
export function at(array: usize, index: i32): usize {
  return array + ((<usize>index) << 2);
}

export function sumOf(x: v128): f32 {
  const pairs = f32x4.add(x, v128.shuffle<f32>(x, x, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}

export function maxOf(x: v128): f32 {
  const pairs = f32x4.pmax(x, v128.shuffle<f32>(x, x, 2, 3, 0, 1));
  return max(f32x4.extract_lane(pairs, 0), f32x4.extract_lane(pairs, 1));
}

/** sum + x·y, rounded twice, since a fused one would not be the same on every machine. */
export function addProduct(sum: v128, x: v128, y: v128): v128 {
  return f32x4.add(sum, f32x4.mul(x, y));
}

/** Adding 1.5·2²³ to a float leaves the nearest integer in its low bits. */
export const ROUNDER: f32 = 12582912;

/**
 * x ← e^(x − shift), within 3 parts in 10⁷, as 2ⁿ·e^r with |r| ≤ ln 2 / 2. What would be under e⁻⁶⁰ is 0, since
 * subnormal numbers are slow.
 */
export function exponentiate(out: usize, x: usize, width: i32, shift: f32, sign: f32): void {
  for (let i = 0; i < width; i += 4) {
    const given = f32x4.mul(f32x4.sub(v128.load(at(x, i)), f32x4.splat(shift)), f32x4.splat(sign));
    const t = f32x4.pmin(f32x4.pmax(given, f32x4.splat(-60)), f32x4.splat(60));
    const rounded = addProduct(f32x4.splat(ROUNDER), t, f32x4.splat(1.442695));
    const n = f32x4.sub(rounded, f32x4.splat(ROUNDER));
    const r = addProduct(addProduct(t, n, f32x4.splat(-0.693359375)), n, f32x4.splat(2.1219444e-4));
    let series = addProduct(f32x4.splat(1.0 / 120), r, f32x4.splat(1.0 / 720));
    series = addProduct(f32x4.splat(1.0 / 24), r, series);
    series = addProduct(f32x4.splat(1.0 / 6), r, series);
    series = addProduct(f32x4.splat(0.5), r, series);
    series = addProduct(f32x4.splat(1), r, series);
    series = addProduct(f32x4.splat(1), r, series);
    const power = i32x4.add(i32x4.shl(rounded, 23), f32x4.splat(1));
    v128.store(at(out, i), v128.andnot(f32x4.mul(series, power), f32x4.le(t, f32x4.splat(-60))));
  }
}

export function dot(x: usize, y: usize, width: i32): f32 {
  let sum = f32x4.splat(0);
  for (let i = 0; i < width; i += 4) sum = addProduct(sum, v128.load(at(x, i)), v128.load(at(y, i)));
  return sumOf(sum);
}

export function clear(x: usize, width: i32): void {
  for (let i = 0; i < width; i += 4) v128.store(at(x, i), f32x4.splat(0));
}

/** Row `list[j]` of a table, or row j if there is no list. */
function rowOf(table: usize, stride: i32, list: usize, j: i32): usize {
  return at(table, stride * (list ? load<i32>(at(list, j)) : j));
}

/** out[j] = scale·x·(row j), four rows at a time. It fills `out` up to a multiple of 4 with the last one. */
export function dotRows(
  out: usize,
  x: usize,
  width: i32,
  table: usize,
  stride: i32,
  list: usize,
  count: i32,
  scale: f32,
): void {
  const last = count - 1;
  for (let j = 0; j < count; j += 4) {
    const row0 = rowOf(table, stride, list, j);
    const row1 = rowOf(table, stride, list, min(j + 1, last));
    const row2 = rowOf(table, stride, list, min(j + 2, last));
    const row3 = rowOf(table, stride, list, min(j + 3, last));
    let a = f32x4.splat(0),
      b = a,
      c = a,
      d = a;
    let i: usize = 0;
    do {
      const part = v128.load(x + i);
      a = addProduct(a, part, v128.load(row0 + i));
      b = addProduct(b, part, v128.load(row1 + i));
      c = addProduct(c, part, v128.load(row2 + i));
      d = addProduct(d, part, v128.load(row3 + i));
      i += 16;
    } while (i < (<usize>width) << 2);
    const ab = f32x4.add(v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(a, b, 2, 6, 3, 7));
    const cd = f32x4.add(v128.shuffle<f32>(c, d, 0, 4, 1, 5), v128.shuffle<f32>(c, d, 2, 6, 3, 7));
    const sums = f32x4.add(v128.shuffle<f32>(ab, cd, 0, 1, 4, 5), v128.shuffle<f32>(ab, cd, 2, 3, 6, 7));
    v128.store(at(out, j), f32x4.mul(sums, f32x4.splat(scale)));
  }
}

/** out += Σ weights[j·step]·(row j), 32 columns at a time while that many are left. */
export function addRows(
  out: usize,
  weights: usize,
  step: i32,
  width: i32,
  table: usize,
  stride: i32,
  list: usize,
  count: i32,
): void {
  let i = 0;
  for (; i + 32 <= width; i += 32) {
    const to = at(out, i);
    let a = v128.load(to),
      b = v128.load(to, 16),
      c = v128.load(to, 32),
      d = v128.load(to, 48);
    let e = v128.load(to, 64),
      f = v128.load(to, 80),
      g = v128.load(to, 96),
      h = v128.load(to, 112);
    for (let j = 0; j < count; j++) {
      const row = rowOf(at(table, i), stride, list, j);
      const weight = v128.load32_splat(at(weights, j * step));
      a = addProduct(a, weight, v128.load(row));
      b = addProduct(b, weight, v128.load(row, 16));
      c = addProduct(c, weight, v128.load(row, 32));
      d = addProduct(d, weight, v128.load(row, 48));
      e = addProduct(e, weight, v128.load(row, 64));
      f = addProduct(f, weight, v128.load(row, 80));
      g = addProduct(g, weight, v128.load(row, 96));
      h = addProduct(h, weight, v128.load(row, 112));
    }
    v128.store(to, a);
    v128.store(to, b, 16);
    v128.store(to, c, 32);
    v128.store(to, d, 48);
    v128.store(to, e, 64);
    v128.store(to, f, 80);
    v128.store(to, g, 96);
    v128.store(to, h, 112);
  }
  for (; i < width; i += 4) {
    let sum = v128.load(at(out, i));
    for (let j = 0; j < count; j++)
      sum = addProduct(
        sum,
        v128.load32_splat(at(weights, j * step)),
        v128.load(rowOf(at(table, i), stride, list, j)),
      );
    v128.store(at(out, i), sum);
  }
}
