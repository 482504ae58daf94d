// AssemblyScript. Row i has the list items[starts[i] … starts[i + 1]), each item naming a row of another matrix.
// A row's floats are cut into heads of `headSize`, a multiple of 4. Each entry of a list has `lanes` numbers,
// one for each head and then zeros up to a multiple of 4.
import { laneSum } from "./rows";
import { exp } from "./softmax";

function index(array: usize, i: i32): i32 {
  return load<i32>(array + (i << 2));
}

/** out[entry, head] = scale · a[i]·b[item], over that head's floats. */
export function listDots(
  out: usize,
  a: usize,
  b: usize,
  bStride: i32,
  starts: usize,
  items: usize,
  rows: i32,
  width: i32,
  headSize: i32,
  lanes: i32,
  scale: f32,
): void {
  const bytes = (<usize>width) << 2;
  const headBytes = (<usize>headSize) << 2;
  for (let i = 0; i < rows; i++, a += bytes) {
    for (let entry = index(starts, i), end = index(starts, i + 1); entry < end; entry++) {
      const other = b + ((index(items, entry) * bStride) << 2);
      let to = out + ((entry * lanes) << 2);
      v128.store(to + (lanes << 2) - 16, f32x4.splat(0));
      for (let j: usize = 0; j < bytes; to += 4) {
        let sum = f32x4.splat(0);
        const stop = j + headBytes;
        for (; j + 64 <= stop; j += 64) {
          const x = a + j,
            y = other + j;
          const low = f32x4.add(
            f32x4.mul(v128.load(x), v128.load(y)),
            f32x4.mul(v128.load(x, 16), v128.load(y, 16)),
          );
          const high = f32x4.add(
            f32x4.mul(v128.load(x, 32), v128.load(y, 32)),
            f32x4.mul(v128.load(x, 48), v128.load(y, 48)),
          );
          sum = f32x4.add(sum, f32x4.add(low, high));
        }
        for (; j < stop; j += 16) sum = f32x4.add(sum, f32x4.mul(v128.load(a + j), v128.load(other + j)));
        store<f32>(to, scale * laneSum(sum));
      }
    }
  }
}

/**
 * out[i] = Σ scales[entry, head] · x[item], over row i's list. Null scales are all 1. Where `entries` is not
 * null, it says which entry of `scales` each item has.
 */
export function listSums(
  out: usize,
  outStride: i32,
  x: usize,
  xStride: i32,
  scales: usize,
  starts: usize,
  items: usize,
  entries: usize,
  rows: i32,
  width: i32,
  headSize: i32,
  lanes: i32,
): void {
  for (let i = 0; i < rows; i++, out += outStride << 2) {
    const first = index(starts, i),
      end = index(starts, i + 1);
    for (let j = 0, head = 0, stop = headSize; j < width;) {
      // Sixteen floats at a time stay in registers, where the head has that many left.
      const wide = j + 16 <= stop;
      let s0 = f32x4.splat(0), s1 = s0, s2 = s0, s3 = s0; // prettier-ignore
      for (let e = first; e < end; e++) {
        const from = x + ((index(items, e) * xStride + j) << 2);
        const entry = entries ? index(entries, e) : e;
        const scale = scales ? v128.load32_splat(scales + ((entry * lanes + head) << 2)) : f32x4.splat(1);
        s0 = f32x4.add(s0, f32x4.mul(scale, v128.load(from)));
        if (!wide) continue;
        s1 = f32x4.add(s1, f32x4.mul(scale, v128.load(from, 16)));
        s2 = f32x4.add(s2, f32x4.mul(scale, v128.load(from, 32)));
        s3 = f32x4.add(s3, f32x4.mul(scale, v128.load(from, 48)));
      }
      const to = out + (j << 2);
      v128.store(to, s0);
      if (wide) {
        v128.store(to, s1, 16);
        v128.store(to, s2, 32);
        v128.store(to, s3, 48);
      }
      j += wide ? 16 : 4;
      if (j == stop) {
        head++;
        stop += headSize;
      }
    }
  }
}

/** A softmax over each list, for each lane, in place. No list is empty. */
export function listSoftmax(scores: usize, starts: usize, rows: i32, lanes: i32): void {
  const step = (<usize>lanes) << 2;
  for (let i = 0; i < rows; i++) {
    const end = scores + index(starts, i + 1) * step;
    for (let lane: usize = 0; lane < step; lane += 16) {
      const first = scores + index(starts, i) * step + lane;
      let top = v128.load(first);
      for (let p = first; p < end; p += step) top = f32x4.pmax(top, v128.load(p));
      let total = f32x4.splat(0);
      for (let p = first; p < end; p += step) {
        const e = exp(f32x4.sub(v128.load(p), top));
        v128.store(p, e);
        total = f32x4.add(total, e);
      }
      const inverse = f32x4.div(f32x4.splat(1), total);
      for (let p = first; p < end; p += step) v128.store(p, f32x4.mul(v128.load(p), inverse));
    }
  }
}

/** Takes a gradient g back through `listSoftmax`, whose output was p, in place: p·(g − Σ p·g). */
export function listSoftmaxBackward(
  gradient: usize,
  attention: usize,
  starts: usize,
  rows: i32,
  lanes: i32,
): void {
  const step = (<usize>lanes) << 2;
  for (let i = 0; i < rows; i++) {
    const end: usize = index(starts, i + 1) * step;
    for (let lane: usize = 0; lane < step; lane += 16) {
      const first: usize = index(starts, i) * step + lane;
      let mean = f32x4.splat(0);
      for (let p = first; p < end; p += step)
        mean = f32x4.add(mean, f32x4.mul(v128.load(attention + p), v128.load(gradient + p)));
      for (let p = first; p < end; p += step)
        v128.store(
          gradient + p,
          f32x4.mul(v128.load(attention + p), f32x4.sub(v128.load(gradient + p), mean)),
        );
    }
  }
}
