// AssemblyScript. The product of floats.
import { at, scratch } from "./vectors";

/** How much of the shared dimension one packed panel holds. A panel is PANEL_DEPTH × 8 floats. */
const PANEL_DEPTH: i32 = 128;

/** Copies `depth` rows of 8 columns of B side by side, so that the inner loop reads them from cache in order. */
function packPanel(panel: usize, b: usize, depth: i32, rowStride: i32, columnStride: i32): void {
  for (let i = 0; i < depth; i++, panel += 32, b += rowStride << 2) {
    if (columnStride == 1) {
      v128.store(panel, v128.load(b));
      v128.store(panel, v128.load(b, 16), 16);
    } else {
      for (let j = 0; j < 8; j++) store<f32>(panel + (j << 2), load<f32>(b + ((j * columnStride) << 2)));
    }
  }
}

/** Four rows by eight columns stay in registers. */
export function matmul(
  from: i32,
  to: i32,
  c: usize,
  n: i32,
  k: i32,
  a: usize,
  aRowStride: i32,
  aColumnStride: i32,
  b: usize,
  bRowStride: i32,
  bColumnStride: i32,
  init: usize,
  initStride: i32,
  add: i32,
  slope: f32,
): void {
  const panel = scratch;
  const aStep = (<usize>aColumnStride) << 2;
  for (let done = 0; done < k; done += PANEL_DEPTH) {
    if (add || done > 0) {
      init = c;
      initStride = n;
    }
    const depth = min(PANEL_DEPTH, k - done);
    const panelEnd = panel + (depth << 5);
    const leak = f32x4.splat(done + depth == k ? slope : 1);
    for (let j = 0; j < n; j += 8) {
      packPanel(panel, at(b, done * bRowStride + j * bColumnStride), depth, bRowStride, bColumnStride);
      for (let i = from; i < to; i += 4) {
        // Past the last row, the last row is computed again.
        const i1 = min(i + 1, to - 1),
          i2 = min(i + 2, to - 1),
          i3 = min(i + 3, to - 1);
        let c00 = f32x4.splat(0), c01 = c00, c10 = c00, c11 = c00, c20 = c00, c21 = c00, c30 = c00, c31 = c00; // prettier-ignore
        let a0 = at(a, i * aRowStride + done * aColumnStride);
        const a1: usize = ((i1 - i) * aRowStride) << 2;
        const a2: usize = ((i2 - i) * aRowStride) << 2;
        const a3: usize = ((i3 - i) * aRowStride) << 2;
        let p = panel;
        do {
          const b0 = v128.load(p);
          const b1 = v128.load(p, 16);
          let x = v128.load32_splat(a0);
          c00 = f32x4.add(c00, f32x4.mul(x, b0));
          c01 = f32x4.add(c01, f32x4.mul(x, b1));
          x = v128.load32_splat(a0 + a1);
          c10 = f32x4.add(c10, f32x4.mul(x, b0));
          c11 = f32x4.add(c11, f32x4.mul(x, b1));
          x = v128.load32_splat(a0 + a2);
          c20 = f32x4.add(c20, f32x4.mul(x, b0));
          c21 = f32x4.add(c21, f32x4.mul(x, b1));
          x = v128.load32_splat(a0 + a3);
          c30 = f32x4.add(c30, f32x4.mul(x, b0));
          c31 = f32x4.add(c31, f32x4.mul(x, b1));
          a0 += aStep;
          p += 32;
        } while (p < panelEnd);
        const out = c + ((i * n + j) << 2);
        const start = init ? init + ((i * initStride + j) << 2) : 0;
        finish(out, start, c00, c01, leak);
        if (i1 > i) finish(out + (n << 2), start ? start + (initStride << 2) : 0, c10, c11, leak);
        if (i2 > i1) finish(out + (n << 3), start ? start + (initStride << 3) : 0, c20, c21, leak);
        if (i3 > i2) finish(out + n * 12, start ? start + initStride * 12 : 0, c30, c31, leak);
      }
    }
  }
}

function finish(out: usize, start: usize, low: v128, high: v128, leak: v128): void {
  if (start) {
    low = f32x4.add(low, v128.load(start));
    high = f32x4.add(high, v128.load(start, 16));
  }
  v128.store(out, f32x4.pmax(low, f32x4.mul(low, leak)));
  v128.store(out, f32x4.pmax(high, f32x4.mul(high, leak)), 16);
}
