// AssemblyScript. Attention where several heads share their keys and values. Eight queries lie side by side in a pair
// of vectors, so a key that their lists have in common, as the replies to a prompt do, is read once for them all.
// A query gives weight 0 to the others' keys, so its result has the same bits whichever queries are beside it.
import { addProduct, at, BARRED, clear, exp, integer, scratch } from "./vectors";

const LANES = 8;
/** So many values stay in the first-level cache while their columns are taken in turn. */
const VALUES_AT_ONCE = 32;

/**
 * out[i] += Σₖ x[k]·M[i][k] for four i, where each x[k] and out[i] has all the lanes. `rows` lists addresses. With
 * `byRow`, M[i] is the i-th of those rows. Otherwise M[i][k] is float i of the k-th, from byte `offset` on.
 */
function addFour(out: usize, x: usize, count: i32, rows: usize, byRow: bool, offset: usize): void {
  const row0 = load<usize>(rows), row1 = load<usize>(rows, 4), row2 = load<usize>(rows, 8), row3 = load<usize>(rows, 12); // prettier-ignore
  let a0 = v128.load(out), a1 = v128.load(out, 16), b0 = v128.load(out, 32), b1 = v128.load(out, 48); // prettier-ignore
  let c0 = v128.load(out, 64), c1 = v128.load(out, 80), d0 = v128.load(out, 96), d1 = v128.load(out, 112); // prettier-ignore
  let k: usize = byRow ? 0 : rows;
  const end = at(k, count);
  do {
    const low = v128.load(x), high = v128.load(x, 16); // prettier-ignore
    const first = byRow ? row0 + k : load<usize>(k) + offset;
    let factor = v128.load32_splat(first);
    a0 = addProduct(a0, factor, low);
    a1 = addProduct(a1, factor, high);
    factor = byRow ? v128.load32_splat(row1 + k) : v128.load32_splat(first, 4);
    b0 = addProduct(b0, factor, low);
    b1 = addProduct(b1, factor, high);
    factor = byRow ? v128.load32_splat(row2 + k) : v128.load32_splat(first, 8);
    c0 = addProduct(c0, factor, low);
    c1 = addProduct(c1, factor, high);
    factor = byRow ? v128.load32_splat(row3 + k) : v128.load32_splat(first, 12);
    d0 = addProduct(d0, factor, low);
    d1 = addProduct(d1, factor, high);
    x += 32;
    k += 4;
  } while (k != end);
  v128.store(out, a0);
  v128.store(out, a1, 16);
  v128.store(out, b0, 32);
  v128.store(out, b1, 48);
  v128.store(out, c0, 64);
  v128.store(out, c1, 80);
  v128.store(out, d0, 96);
  v128.store(out, d1, 112);
}

/** Turns each lane's scores into e^(score − the largest), and leaves their sums in `totals`. */
function weigh(scores: usize, count: i32, totals: usize): void {
  const end = at(scores, LANES * count);
  let lowTop = v128.load(scores), highTop = v128.load(scores, 16); // prettier-ignore
  for (let score = scores; score < end; score += 32) {
    lowTop = f32x4.pmax(lowTop, v128.load(score));
    highTop = f32x4.pmax(highTop, v128.load(score, 16));
  }
  v128.store(totals, lowTop);
  v128.store(totals, highTop, 16);
  for (let score = scores; score < end; score += 32) {
    const low = inline.always(exp(f32x4.sub(v128.load(score), v128.load(totals))));
    const high = inline.always(exp(f32x4.sub(v128.load(score, 16), v128.load(totals, 16))));
    v128.store(score, low);
    v128.store(score, high, 16);
  }
  let lowTotal = f32x4.splat(0), highTotal = lowTotal; // prettier-ignore
  for (let score = scores; score < end; score += 32) {
    lowTotal = f32x4.add(lowTotal, v128.load(score));
    highTotal = f32x4.add(highTotal, v128.load(score, 16));
  }
  v128.store(totals, lowTotal);
  v128.store(totals, highTotal, 16);
}

/** The length of the beginning that the lists of rows `first` to `last` share. */
function sharedLength(starts: usize, items: usize, first: i32, last: i32): i32 {
  const list = at(items, integer(starts, first));
  let shared = integer(starts, first + 1) - integer(starts, first);
  for (let row = first + 1; row <= last; row++) {
    const start = integer(starts, row), most = min(shared, integer(starts, row + 1) - start); // prettier-ignore
    for (shared = 0; shared < most && integer(list, shared) == integer(items, start + shared);) shared++;
  }
  return shared;
}

/** `attend` for up to eight items, which the scratch space lists in order. They read the same `keys` of a cache's row. */
function attendTogether(
  lanes: i32,
  out: usize,
  q: usize,
  keys: usize,
  starts: usize,
  items: usize,
  heads: i32,
  half: i32,
  headSize: i32,
): void {
  const first = integer(scratch, 0) / heads, last = integer(scratch, lanes - 1) / heads; // prettier-ignore
  const shared = sharedLength(starts, items, first, last);
  const count = integer(starts, last + 1) - integer(starts, first) - (last - first) * shared;
  const totals = at(scratch, LANES), x = at(totals, LANES), scores = at(x, LANES * headSize); // prettier-ignore
  const rows = at(scores, LANES * (count + 3));

  // The shared keys, and then each row's own, from which the other rows' lanes are barred.
  for (let row = first, key = 0; row <= last; row++) {
    for (let lane = 0; lane < LANES; lane++)
      store<f32>(at(totals, lane), integer(scratch, lane) / heads == row ? 0 : BARRED);
    const start = integer(starts, row), end = integer(starts, row + 1); // prettier-ignore
    for (let entry = row == first ? start : start + shared; entry < end; entry++, key++) {
      store<usize>(at(rows, key), at(keys, 2 * half * integer(items, entry)));
      v128.store(at(scores, LANES * key), key < shared ? f32x4.splat(0) : v128.load(totals));
      v128.store(at(scores, LANES * key), key < shared ? f32x4.splat(0) : v128.load(totals, 16), 16);
    }
  }
  for (let key = count; key < count + 3; key++) store<usize>(at(rows, key), load<usize>(rows));

  const scale = <f32>(1 / sqrt<f64>(headSize));
  clear(x, LANES * headSize);
  for (let lane = 0; lane < lanes; lane++)
    for (let i = 0, own = at(q, integer(scratch, lane) * headSize); i < headSize; i++)
      store<f32>(at(x, LANES * i + lane), scale * load<f32>(at(own, i)));
  for (let key = 0; key < count; key += 4)
    inline.always(addFour(at(scores, LANES * key), x, headSize, at(rows, key), true, 0));
  weigh(scores, count, totals);

  clear(x, LANES * headSize);
  for (let key = 0; key < count; key += VALUES_AT_ONCE) {
    const some = min(VALUES_AT_ONCE, count - key);
    for (let i = 0; i < headSize; i += 4)
      inline.always(
        addFour(at(x, LANES * i), at(scores, LANES * key), some, at(rows, key), false, at(0, half + i)),
      );
  }
  for (let lane = 0; lane < lanes; lane++) {
    const own = at(out, integer(scratch, lane) * headSize), inverse: f32 = 1 / load<f32>(at(totals, lane)); // prettier-ignore
    for (let i = 0; i < headSize; i++) store<f32>(at(own, i), inverse * load<f32>(at(x, LANES * i + lane)));
  }
}

export function attendGrouped(
  from: i32,
  to: i32,
  out: usize,
  q: usize,
  cache: usize,
  starts: usize,
  items: usize,
  heads: i32,
  kvHeads: i32,
  headSize: i32,
): void {
  const group = heads / kvHeads;
  for (let kvHead = 0; kvHead < kvHeads; kvHead++) {
    const keys = at(cache, kvHead * headSize);
    for (let item = from; item < to;) {
      let lanes = 0;
      for (; item < to && lanes < LANES; item++)
        if ((item % heads) / group == kvHead) store<i32>(at(scratch, lanes++), item);
      if (lanes > 0) attendTogether(lanes, out, q, keys, starts, items, heads, kvHeads * headSize, headSize);
    }
  }
}
