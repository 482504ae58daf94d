// AssemblyScript. The product with a frozen matrix. Nearly all of a language model's time is spent here.
import { BLOCK, panelBytes } from "./packing";
import { addProduct, at } from "./vectors";

/** So many rows and columns of activations stay in the second-level cache, and a panel of weights in the first. */
const ROWS_AT_ONCE = 64;
const COLUMNS_AT_ONCE = 1536;

function addDots(sums: v128, x: v128, weights: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(x, weights));
}

function addScaled(y: usize, sums: v128, xScale: v128, weightScales: v128): void {
  v128.store(y, addProduct(v128.load(y), f32x4.convert_i32x4_s(sums), f32x4.mul(xScale, weightScales)));
}

/** Adds to 4 rows and 8 columns of y. A block's sums are exact, and the blocks are added in order. */
function tile(y: usize, stride: usize, x: usize, weights: usize, width: i32): void {
  for (let left = width; left > 0; left -= BLOCK) {
    const xScales = x,
      weightScales = weights;
    const end = x + 8 * <usize>min(left, BLOCK);
    let a0 = i32x4.splat(0),
      a1 = a0,
      b0 = a0,
      b1 = a0,
      c0 = a0,
      c1 = a0,
      d0 = a0,
      d1 = a0;
    do {
      const low = v128.load(weights, 32),
        high = v128.load(weights, 48);
      let pair = v128.load32_splat(x, 16);
      a0 = addDots(a0, pair, low);
      a1 = addDots(a1, pair, high);
      pair = v128.load32_splat(x, 20);
      b0 = addDots(b0, pair, low);
      b1 = addDots(b1, pair, high);
      pair = v128.load32_splat(x, 24);
      c0 = addDots(c0, pair, low);
      c1 = addDots(c1, pair, high);
      pair = v128.load32_splat(x, 28);
      d0 = addDots(d0, pair, low);
      d1 = addDots(d1, pair, high);
      x += 16;
      weights += 32;
    } while (x != end);
    x += 16;
    weights += 32;
    const low = v128.load(weightScales),
      high = v128.load(weightScales, 16);
    let scale = v128.load32_splat(xScales);
    addScaled(y, a0, scale, low);
    addScaled(y + 16, a1, scale, high);
    scale = v128.load32_splat(xScales, 4);
    addScaled(y + stride, b0, scale, low);
    addScaled(y + stride + 16, b1, scale, high);
    scale = v128.load32_splat(xScales, 8);
    addScaled(y + 2 * stride, c0, scale, low);
    addScaled(y + 2 * stride + 16, c1, scale, high);
    scale = v128.load32_splat(xScales, 12);
    addScaled(y + 3 * stride, d0, scale, low);
    addScaled(y + 3 * stride + 16, d1, scale, high);
  }
}

/** y = x·Wᵀ, or y += x·Wᵀ, with both packed. An item is a panel of W. `y` has room for a multiple of 4 rows. */
export function product(
  from: i32,
  to: i32,
  y: usize,
  x: usize,
  weights: usize,
  rows: i32,
  outputs: i32,
  inputs: i32,
  add: bool,
): void {
  const xBytes = panelBytes(4, inputs),
    weightBytes = panelBytes(8, inputs);
  const stride = (<usize>outputs) << 2;
  for (let column = 0; column < inputs; column += COLUMNS_AT_ONCE) {
    const width = min(COLUMNS_AT_ONCE, inputs - column);
    const xPart = x + panelBytes(4, column),
      weightPart = weights + panelBytes(8, column);
    for (let first = 0; first < rows; first += ROWS_AT_ONCE) {
      for (let panel = from; panel < to; panel++) {
        for (let row = first; row < min(rows, first + ROWS_AT_ONCE); row += 4) {
          const corner = at(y, row * outputs + 8 * panel);
          if (!add && column == 0) {
            for (let line = corner; line != corner + 4 * stride; line += stride) {
              v128.store(line, f32x4.splat(0));
              v128.store(line, f32x4.splat(0), 16);
            }
          }
          tile(
            corner,
            stride,
            xPart + <usize>(row >> 2) * xBytes,
            weightPart + <usize>panel * weightBytes,
            width,
          );
        }
      }
    }
  }
}
