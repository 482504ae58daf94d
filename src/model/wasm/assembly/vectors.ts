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

export function integer(array: usize, index: i32): i32 {
  return load<i32>(at(array, index));
}

export function sumOf(x: v128): f32 {
  return (
    f32x4.extract_lane(x, 0) + f32x4.extract_lane(x, 1) + f32x4.extract_lane(x, 2) + f32x4.extract_lane(x, 3)
  );
}

export function maxOf(x: v128): f32 {
  const pairs = f32x4.pmax(x, f32x4.shuffle(x, x, 2, 3, 0, 1));
  return f32x4.extract_lane(f32x4.pmax(pairs, f32x4.shuffle(pairs, pairs, 1, 0, 3, 2)), 0);
}

/** sum + x·y, rounded twice, since a fused one would not be the same on every machine. */
export function addProduct(sum: v128, x: v128, y: v128): v128 {
  return f32x4.add(sum, f32x4.mul(x, y));
}

/** Adding 1.5·2²³ to a float leaves the nearest integer in its low bits. */
export const ROUNDER: f32 = 12582912;

/** A score that gets no weight in a softmax. */
export const BARRED: f32 = -1e30;

/** Below e to this power a probability is 0, which keeps slow subnormal numbers out of later products. */
const EXP_FLOOR: f32 = -40;

/** eˣ for x ≤ 80, as 2ⁿ·eʳ with |r| ≤ ln 2 / 2 and a Taylor series for eʳ. */
export function exp(x: v128): v128 {
  const floor = f32x4.splat(EXP_FLOOR);
  const clamped = f32x4.pmax(x, floor);
  const shifted = addProduct(f32x4.splat(ROUNDER), clamped, f32x4.splat(1.442695));
  const r = f32x4.sub(clamped, f32x4.mul(f32x4.sub(shifted, f32x4.splat(ROUNDER)), f32x4.splat(0.6931472)));
  let series = addProduct(f32x4.splat(1.0 / 120), r, f32x4.splat(1.0 / 720));
  series = addProduct(f32x4.splat(1.0 / 24), r, series);
  series = addProduct(f32x4.splat(1.0 / 6), r, series);
  series = addProduct(f32x4.splat(0.5), r, series);
  series = addProduct(f32x4.splat(1), r, series);
  series = addProduct(f32x4.splat(1), r, series);
  return v128.andnot(i32x4.add(series, i32x4.shl(shifted, 23)), f32x4.le(x, floor));
}

/** out = e^(x − shift), up to a multiple of 8. */
export function exponentiate(out: usize, x: usize, width: i32, shift: f32): void {
  for (const end = at(x, width), by = f32x4.splat(shift); x < end; x += 32, out += 32) {
    const low = inline.always(exp(f32x4.sub(v128.load(x), by)));
    const high = inline.always(exp(f32x4.sub(v128.load(x, 16), by)));
    v128.store(out, low);
    v128.store(out, high, 16);
  }
}

/** ln x for x ≥ 1, from x = 2ⁿ·m with m near 1 and ln m = 2·artanh((m − 1)/(m + 1)). */
export function log(x: f32): f32 {
  const n = (reinterpret<i32>(x * 1.4142135) >> 23) - 127;
  const m = reinterpret<f32>(reinterpret<i32>(x) - (n << 23));
  const z = (m - 1) / (m + 1);
  const z2 = z * z;
  return <f32>n * 0.6931472 + z * (2 + z2 * (0.6666667 + z2 * (0.4 + z2 * 0.2857143)));
}

export function dot(x: usize, y: usize, width: i32): f32 {
  let sum = f32x4.splat(0);
  for (const end = at(x, width); x < end; x += 16, y += 16) sum = addProduct(sum, v128.load(x), v128.load(y));
  return sumOf(sum);
}

export function clear(x: usize, width: i32): void {
  for (let i = 0; i < width; i += 4) v128.store(at(x, i), f32x4.splat(0));
}

/**
 * out += Σ scales[j]·table[list[j]], in order. Null scales are all 1, and a null list counts up. Sixteen floats at a
 * time stay in registers, while that many are left.
 */
export function addRows(
  out: usize,
  width: i32,
  scales: usize,
  table: usize,
  stride: i32,
  list: usize,
  count: i32,
): void {
  for (; width >= 16; width -= 16, out += 64, table += 64) {
    let a = v128.load(out), b = v128.load(out, 16), c = v128.load(out, 32), d = v128.load(out, 48); // prettier-ignore
    for (let j = 0; j < count; j++) {
      const row = at(table, stride * (list ? integer(list, j) : j));
      const scale = scales ? v128.load32_splat(at(scales, j)) : f32x4.splat(1);
      a = addProduct(a, scale, v128.load(row));
      b = addProduct(b, scale, v128.load(row, 16));
      c = addProduct(c, scale, v128.load(row, 32));
      d = addProduct(d, scale, v128.load(row, 48));
    }
    v128.store(out, a);
    v128.store(out, b, 16);
    v128.store(out, c, 32);
    v128.store(out, d, 48);
  }
  for (; width > 0; width -= 4, out += 16, table += 16) {
    let sum = v128.load(out);
    for (let j = 0; j < count; j++) {
      const scale = scales ? v128.load32_splat(at(scales, j)) : f32x4.splat(1);
      sum = addProduct(sum, scale, v128.load(at(table, stride * (list ? integer(list, j) : j))));
    }
    v128.store(out, sum);
  }
}
