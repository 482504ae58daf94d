// AssemblyScript. `../../routines.ts` says what each routine computes.
import { addRows, at, clear, dot, dotRows, exponentiate, maxOf, scratch, sumOf } from "./vectors";

/** Leaves softmax(q·Kᵀ / √d) in the scratch space, with zeros up to a multiple of 4. */
function share(q: usize, keys: usize, stride: i32, slots: usize, count: i32, headDim: i32): void {
  const padded = (count + 3) & ~3;
  dotRows(scratch, q, headDim, keys, stride, slots, count, 1 / sqrt(<f32>headDim));
  let largest = v128.load(scratch);
  for (let j = 4; j < count; j += 4) largest = f32x4.pmax(largest, v128.load(at(scratch, j)));
  exponentiate(scratch, scratch, padded, maxOf(largest), 1);
  for (let j = count; j < padded; j++) store<f32>(at(scratch, j), 0);
  let sum = f32x4.splat(0);
  for (let j = 0; j < count; j += 4) sum = f32x4.add(sum, v128.load(at(scratch, j)));
  const inverse = f32x4.splat(1 / sumOf(sum));
  for (let j = 0; j < count; j += 4)
    v128.store(at(scratch, j), f32x4.mul(v128.load(at(scratch, j)), inverse));
}

export function attend(
  from: i32,
  to: i32,
  out: usize,
  q: usize,
  keys: usize,
  values: usize,
  paths: usize,
  heads: i32,
  kvHeads: i32,
  headDim: i32,
): void {
  const stride = kvHeads * headDim;
  for (let item = from; item < to; item++) {
    const start = load<i32>(at(paths, item / heads));
    const count = load<i32>(at(paths, item / heads + 1)) - start;
    const column = ((item % heads) / (heads / kvHeads)) * headDim;
    share(at(q, item * headDim), at(keys, column), stride, at(paths, start), count, headDim);
    clear(at(out, item * headDim), headDim);
    addRows(
      at(out, item * headDim),
      scratch,
      1,
      headDim,
      at(values, column),
      stride,
      at(paths, start),
      count,
    );
  }
}

export function attendBack(
  from: i32,
  to: i32,
  dq: usize,
  shares: usize,
  dOut: usize,
  q: usize,
  keys: usize,
  values: usize,
  paths: usize,
  heads: i32,
  kvHeads: i32,
  headDim: i32,
): void {
  const stride = kvHeads * headDim;
  for (let item = from; item < to; item++) {
    const start = load<i32>(at(paths, item / heads));
    const count = load<i32>(at(paths, item / heads + 1)) - start;
    const column = ((item % heads) / (heads / kvHeads)) * headDim;
    const slots = at(paths, start),
      padded = (count + 3) & ~3,
      slopes = at(scratch, padded);
    share(at(q, item * headDim), at(keys, column), stride, slots, count, headDim);
    dotRows(
      slopes,
      at(dOut, item * headDim),
      headDim,
      at(values, column),
      stride,
      slots,
      count,
      1 / sqrt(<f32>headDim),
    );
    const mean = dot(scratch, slopes, padded);
    for (let j = 0; j < count; j++) {
      const p = load<f32>(at(scratch, j));
      const slope = p * (load<f32>(at(slopes, j)) - mean);
      const pair = at(shares, 2 * ((start + j) * heads + (item % heads)));
      store<f32>(at(slopes, j), slope);
      store<f32>(pair, p);
      store<f32>(pair, slope, 4);
    }
    clear(at(dq, item * headDim), headDim);
    addRows(at(dq, item * headDim), slopes, 1, headDim, at(keys, column), stride, slots, count);
  }
}

export function spread(
  from: i32,
  to: i32,
  dKeys: usize,
  dValues: usize,
  shares: usize,
  dOut: usize,
  q: usize,
  readers: usize,
  heads: i32,
  kvHeads: i32,
  headDim: i32,
): void {
  const group = heads / kvHeads;
  for (let item = from; item < to; item++) {
    const start = load<i32>(at(readers, item / kvHeads)),
      end = load<i32>(at(readers, item / kvHeads + 1));
    if (start == end) continue;
    const firstHead = (item % kvHeads) * group;
    const list = at(scratch, (end - start) * group);
    let count = 0;
    for (let reader = start; reader < end; reader += 2) {
      const row = load<i32>(at(readers, reader)),
        entry = load<i32>(at(readers, reader + 1));
      for (let head = firstHead; head < firstHead + group; head++, count++) {
        store<i32>(at(list, count), row * heads + head);
        store<i64>(at(scratch, 2 * count), load<i64>(at(shares, 2 * (entry * heads + head))));
      }
    }
    addRows(at(dValues, item * headDim), scratch, 2, headDim, dOut, headDim, list, count);
    addRows(at(dKeys, item * headDim), at(scratch, 1), 2, headDim, q, headDim, list, count);
  }
}
