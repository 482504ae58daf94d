// AssemblyScript. The product with a frozen matrix. Nearly all of a language model's time is spent here.
import { BLOCK, panelBytes } from "./packing";
import { addProduct, at, scratch } from "./vectors";

/** So many rows and columns of activations stay in the second-level cache, and a panel of weights in the first. */
const ROWS_AT_ONCE = 64;
const COLUMNS_AT_ONCE = 1536;

function addDots(sums: v128, x: v128, weights: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(x, weights));
}

/**
 * Adds a block's sums for one row to that row of the tile. Both halves are loaded before either is stored, which
 * lets V8 join each pair of vectors in the whole product into one of 256 bits, where it has been told that it may.
 */
function addScaled(row: usize, low: v128, high: v128, xScale: usize, weightScales: usize): void {
  const scale = v128.load32_splat(xScale);
  const lowScales = v128.load(weightScales);
  const highScales = v128.load(weightScales, 16);
  const lowBefore = v128.load(row);
  const highBefore = v128.load(row, 16);
  const lowAfter = addProduct(lowBefore, f32x4.convert_i32x4_s(low), f32x4.mul(scale, lowScales));
  const highAfter = addProduct(highBefore, f32x4.convert_i32x4_s(high), f32x4.mul(scale, highScales));
  v128.store(row, lowAfter);
  v128.store(row, highAfter, 16);
}

/** Adds to a tile of 4 rows and 8 columns. A block's sums are exact, and the blocks are added in order. */
function addToTile(tile: usize, x: usize, weights: usize, width: i32): void {
  for (let left = width; left > 0; left -= BLOCK, x += 16, weights += 32) {
    const xScales = x;
    const weightScales = weights;
    const end = x + 8 * <usize>min(left, BLOCK);
    let a0 = i32x4.splat(0), a1 = a0, b0 = a0, b1 = a0, c0 = a0, c1 = a0, d0 = a0, d1 = a0; // prettier-ignore
    do {
      const low = v128.load(weights, 32);
      const high = v128.load(weights, 48);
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
    inline.always(addScaled(tile, a0, a1, xScales, weightScales));
    inline.always(addScaled(tile + 32, b0, b1, xScales + 4, weightScales));
    inline.always(addScaled(tile + 64, c0, c1, xScales + 8, weightScales));
    inline.always(addScaled(tile + 96, d0, d1, xScales + 12, weightScales));
  }
}

/** Moves the tile's first rows to y, or adds them there, and leaves zeros. */
function emptyTile(tile: usize, y: usize, rows: i32, outputs: i32, add: i32): void {
  const zero = f32x4.splat(0);
  for (let i = 0; i < 4; i++, tile += 32, y = at(y, outputs)) {
    if (i < rows) {
      v128.store(y, f32x4.add(v128.load(tile), add ? v128.load(y) : zero));
      v128.store(y, f32x4.add(v128.load(tile, 16), add ? v128.load(y, 16) : zero), 16);
    }
    v128.store(tile, zero);
    v128.store(tile, zero, 16);
  }
}

/** y = x·Wᵀ, or y += x·Wᵀ, with both packed. An item is a panel of W. */
export function product(
  from: i32,
  to: i32,
  y: usize,
  x: usize,
  weights: usize,
  rows: i32,
  outputs: i32,
  inputs: i32,
  add: i32,
): void {
  emptyTile(scratch, y, 0, outputs, add);
  for (let column = 0; column < inputs; column += COLUMNS_AT_ONCE, add = 1) {
    const width = min(COLUMNS_AT_ONCE, inputs - column);
    for (let first = 0; first < rows; first += ROWS_AT_ONCE) {
      for (let panel = from; panel < to; panel++) {
        const weightPart = weights + <usize>panel * panelBytes(8, inputs) + panelBytes(8, column);
        for (let row = first; row < min(rows, first + ROWS_AT_ONCE); row += 4) {
          addToTile(
            scratch,
            x + <usize>(row >> 2) * panelBytes(4, inputs) + panelBytes(4, column),
            weightPart,
            width,
          );
          emptyTile(scratch, at(y, row * outputs + 8 * panel), min(4, rows - row), outputs, add);
        }
      }
    }
  }
}
