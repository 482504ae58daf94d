// AssemblyScript. Attention along lists of rows of a cache.
import { attendGrouped } from "./grouped";
import { addProduct, addRows, at, clear, exponentiate, integer, maxOf, scratch } from "./vectors";

/** So many attenders of a key are gathered in the scratch space at a time. */
const ATTENDERS = 256;

/** Adds the products of sixteen floats of x, as a tree, to the lanes of `sum`. */
function addSixteen(sum: v128, x: usize, y: usize): v128 {
  const low = addProduct(f32x4.mul(v128.load(x), v128.load(y)), v128.load(x, 16), v128.load(y, 16));
  const high = addProduct(f32x4.mul(v128.load(x, 32), v128.load(y, 32)), v128.load(x, 48), v128.load(y, 48));
  return f32x4.add(sum, f32x4.add(low, high));
}

/** scratch[j] = scale·x·table[list[j]], four at a time. It is filled up to a multiple of 4 with the last one. */
function dotRows(x: usize, width: i32, table: usize, stride: i32, list: usize, count: i32, scale: f32): void {
  const bytes = at(0, width);
  for (let j = 0; j < count; j += 4) {
    const row0 = at(table, stride * integer(list, j));
    const row1 = at(table, stride * integer(list, min(j + 1, count - 1)));
    const row2 = at(table, stride * integer(list, min(j + 2, count - 1)));
    const row3 = at(table, stride * integer(list, min(j + 3, count - 1)));
    let a = f32x4.splat(0), b = a, c = a, d = a, i: usize = 0; // prettier-ignore
    for (; i + 64 <= bytes; i += 64) {
      a = inline.always(addSixteen(a, x + i, row0 + i));
      b = inline.always(addSixteen(b, x + i, row1 + i));
      c = inline.always(addSixteen(c, x + i, row2 + i));
      d = inline.always(addSixteen(d, x + i, row3 + i));
    }
    for (; i < bytes; i += 16) {
      const part = v128.load(x + i);
      a = addProduct(a, part, v128.load(row0 + i));
      b = addProduct(b, part, v128.load(row1 + i));
      c = addProduct(c, part, v128.load(row2 + i));
      d = addProduct(d, part, v128.load(row3 + i));
    }
    // Transposed, so that each one's lanes are added from the first to the last.
    const ab = f32x4.shuffle(a, b, 0, 4, 1, 5), cd = f32x4.shuffle(c, d, 0, 4, 1, 5); // prettier-ignore
    const abHigh = f32x4.shuffle(a, b, 2, 6, 3, 7), cdHigh = f32x4.shuffle(c, d, 2, 6, 3, 7); // prettier-ignore
    let sums = f32x4.add(i64x2.shuffle(ab, cd, 0, 2), i64x2.shuffle(ab, cd, 1, 3));
    sums = f32x4.add(
      f32x4.add(sums, i64x2.shuffle(abHigh, cdHigh, 0, 2)),
      i64x2.shuffle(abHigh, cdHigh, 1, 3),
    );
    v128.store(at(scratch, j), f32x4.mul(sums, f32x4.splat(scale)));
  }
}

/** Of what `dotRows` left, in place. */
function softmax(count: i32): void {
  let top = v128.load(scratch);
  for (let j = 4; j < count; j += 4) top = f32x4.pmax(top, v128.load(at(scratch, j)));
  exponentiate(scratch, scratch, count, maxOf(top));
  let total: f32 = 0;
  for (let j = 0; j < count; j++) total += load<f32>(at(scratch, j));
  const inverse = f32x4.splat(1 / total);
  for (let j = 0; j < count; j += 4)
    v128.store(at(scratch, j), f32x4.mul(v128.load(at(scratch, j)), inverse));
}

export function attend(
  from: i32,
  to: i32,
  out: usize,
  attention: usize,
  keep: i32,
  q: usize,
  cache: usize,
  starts: usize,
  items: usize,
  heads: i32,
  kvHeads: i32,
  headSize: i32,
): void {
  if (heads > kvHeads && !keep)
    return attendGrouped(from, to, out, q, cache, starts, items, heads, kvHeads, headSize);
  const half = kvHeads * headSize;
  const scale = <f32>(1 / sqrt<f64>(headSize));
  for (let item = from; item < to; item++) {
    const head = item % heads;
    const first = integer(starts, item / heads);
    const count = integer(starts, item / heads + 1) - first;
    const keys = at(cache, ((head * kvHeads) / heads) * headSize);
    dotRows(at(q, item * headSize), headSize, keys, 2 * half, at(items, first), count, scale);
    softmax(count);
    for (let j = 0; keep && j < count; j++)
      store<f32>(at(attention, (first + j) * heads + head), load<f32>(at(scratch, j)));
    if (!out) continue;
    clear(at(out, item * headSize), headSize);
    addRows(at(out, item * headSize), headSize, scratch, at(keys, half), 2 * half, at(items, first), count);
  }
}

/** Back through the softmax, whose output was p, a slope g becomes p·(g − Σ p·g). */
export function attendBackward(
  from: i32,
  to: i32,
  dq: usize,
  slopes: usize,
  attention: usize,
  dy: usize,
  cache: usize,
  starts: usize,
  items: usize,
  heads: i32,
  kvHeads: i32,
  headSize: i32,
): void {
  const half = kvHeads * headSize;
  const scale = <f32>(1 / sqrt<f64>(headSize));
  for (let item = from; item < to; item++) {
    const head = item % heads;
    const first = integer(starts, item / heads);
    const count = integer(starts, item / heads + 1) - first;
    const keys = at(cache, ((head * kvHeads) / heads) * headSize);
    // The scale of the scores is a factor of all that follows, so it may as well be applied here.
    dotRows(at(dy, item * headSize), headSize, at(keys, half), 2 * half, at(items, first), count, scale);
    let mean: f32 = 0;
    for (let j = 0; j < count; j++)
      mean += load<f32>(at(attention, (first + j) * heads + head)) * load<f32>(at(scratch, j));
    for (let j = 0; j < count; j++) {
      const share = (first + j) * heads + head;
      const slope = load<f32>(at(attention, share)) * (load<f32>(at(scratch, j)) - mean);
      store<f32>(at(scratch, j), slope);
      store<f32>(at(slopes, share), slope);
    }
    clear(at(dq, item * headSize), headSize);
    addRows(at(dq, item * headSize), headSize, scratch, keys, 2 * half, at(items, first), count);
  }
}

export function spread(
  from: i32,
  to: i32,
  dCache: usize,
  slopes: usize,
  attention: usize,
  dy: usize,
  q: usize,
  starts: usize,
  items: usize,
  entries: usize,
  heads: i32,
  kvHeads: i32,
  headSize: i32,
): void {
  const group = heads / kvHeads;
  const shares = at(scratch, ATTENDERS), list = at(shares, ATTENDERS); // prettier-ignore
  for (let item = from; item < to; item++) {
    const key = item / kvHeads;
    const dKeys = at(dCache, (item + key * kvHeads) * headSize);
    for (let head = (item % kvHeads) * group, last = head + group; head < last; head++) {
      for (
        let first = integer(starts, key), end = integer(starts, key + 1);
        first < end;
        first += ATTENDERS
      ) {
        const count = min(ATTENDERS, end - first);
        for (let j = 0; j < count; j++) {
          const share = integer(entries, first + j) * heads + head;
          store<f32>(at(scratch, j), load<f32>(at(slopes, share)));
          store<f32>(at(shares, j), load<f32>(at(attention, share)));
          store<i32>(at(list, j), integer(items, first + j) * heads + head);
        }
        addRows(dKeys, headSize, scratch, q, headSize, list, count);
        addRows(at(dKeys, kvHeads * headSize), headSize, shares, dy, headSize, list, count);
      }
    }
  }
}
