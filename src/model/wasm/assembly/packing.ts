// AssemblyScript. Both sides of a product are packed as 16-bit integers, with a scale for each block of a row.
//
// A panel interleaves a few rows: 8 of weights, or 4 of activations. For each block it holds the rows' scales, and
// then two columns of every row at a time, which is what `i32x4.dot_i16x8_s` takes.
import { addProduct, at, clear, ROUNDER, scratch, sumOf } from "./vectors";

/** A wider block is faster, since its sums stay in registers for longer, and coarser, since it shares one scale. */
export const BLOCK = 192;

/** The longest that a block may be, as a vector. By Cauchy–Schwarz, no dot product of two then passes 2³¹. */
const WEIGHT_NORM: f32 = 32700;
const ACTIVATION_NORM: f32 = 65400;

export function panelBytes(lanes: i32, width: i32): usize {
  return <usize>(lanes * (4 * ((width + BLOCK - 1) / BLOCK) + 2 * width));
}

/** The step between integers. For weights it is a power of two, which leaves most of bf16's values exact. */
function scaleOf(x: usize, count: i32, isWeights: bool): f32 {
  // Compared as integers, so that NaN is the largest and is passed on.
  let bits = i32x4.splat(0);
  for (let i = 0; i < count; i += 4) bits = i32x4.max_s(bits, f32x4.abs(v128.load(at(x, i))));
  bits = i32x4.max_s(bits, v128.shuffle<i32>(bits, bits, 2, 3, 0, 1));
  const largest = reinterpret<f32>(max(i32x4.extract_lane(bits, 0), i32x4.extract_lane(bits, 1)));
  if (largest < 1e-25) return 0;
  const inverse = f32x4.splat(1 / largest);
  let squares = f32x4.splat(0),
    others = squares;
  for (let i = 0; i < count; i += 8) {
    const first = f32x4.mul(v128.load(at(x, i)), inverse);
    const second = f32x4.mul(v128.load(at(x, i), 16), inverse);
    squares = addProduct(squares, first, first);
    others = addProduct(others, second, second);
  }
  const length = sqrt(sumOf(f32x4.add(squares, others)));
  if (!isWeights) return largest * max<f32>(length / ACTIVATION_NORM, 1.0 / 32760);
  return reinterpret<f32>((reinterpret<u32>((largest * length) / WEIGHT_NORM) + 0x7fffff) & 0x7f800000);
}

function packRow(packed: usize, lanes: i32, row: i32, x: usize, width: i32): void {
  const step = (<usize>lanes) << 2;
  const rounder = f32x4.splat(ROUNDER);
  let out = at(packed + <usize>(row / lanes) * panelBytes(lanes, width), row % lanes);
  for (let start = 0; start < width; start += BLOCK) {
    const end = min(start + BLOCK, width);
    const scale = scaleOf(at(x, start), end - start, lanes == 8);
    const inverse = f32x4.splat(scale == 0 ? 0 : 1 / scale);
    store<f32>(out, scale);
    out += step;
    for (let i = start; i < end; i += 8, out += 4 * step) {
      const first = i32x4.sub(addProduct(rounder, v128.load(at(x, i)), inverse), rounder);
      const second = i32x4.sub(addProduct(rounder, v128.load(at(x, i), 16), inverse), rounder);
      const pairs = i16x8.narrow_i32x4_s(first, second);
      v128.store32_lane(out, pairs, 0);
      v128.store32_lane(out + step, pairs, 1);
      v128.store32_lane(out + 2 * step, pairs, 2);
      v128.store32_lane(out + 3 * step, pairs, 3);
    }
  }
}

/** An item is a panel of activations. Rows past the last are zeros. */
export function packRows(from: i32, to: i32, packed: usize, x: usize, rows: i32, width: i32): void {
  if (4 * to > rows) clear(scratch, width);
  for (let row = 4 * from; row < 4 * to; row++)
    packRow(packed, 4, row, row < rows ? at(x, row * width) : scratch, width);
}

const BF16 = 0;
const F16 = 1;

/** Four stored values, as floats. */
function widen(stored: usize, index: i32, dtype: i32): v128 {
  if (dtype != BF16 && dtype != F16) return v128.load(at(stored, index));
  const high = i32x4.shl(v128.load16x4_u(stored + 2 * <usize>index), 16);
  if (dtype == BF16) return high;
  // With its fields moved into place, an f16 is 2¹¹² times too small, whether it is subnormal or not.
  return f32x4.mul(v128.and(i32x4.shr_s(high, 3), i32x4.splat(0x8fffe000)), i32x4.splat(0x77800000));
}

/** An item is a row of `stored`, which begins at row `first` of the matrix. */
export function packWeights(
  from: i32,
  to: i32,
  packed: usize,
  stored: usize,
  dtype: i32,
  first: i32,
  width: i32,
): void {
  for (let row = from; row < to; row++) {
    for (let i = 0; i < width; i += 4) v128.store(at(scratch, i), widen(stored, row * width + i, dtype));
    packRow(packed, 8, first + row, scratch, width);
  }
}

function weightAt(packed: usize, width: i32, row: i32, column: i32): f32 {
  const block = at(
    packed + <usize>(row >> 3) * panelBytes(8, width),
    (row & 7) + (column / BLOCK) * (8 + 4 * BLOCK),
  );
  const pair = at(block, 8 + 8 * ((column % BLOCK) >> 1));
  return load<f32>(block) * <f32>load<i16>(pair + 2 * <usize>(column & 1));
}

/** An item is a column of the matrix, which becomes a row of `transposed`. */
export function packTransposed(
  from: i32,
  to: i32,
  transposed: usize,
  packed: usize,
  rows: i32,
  width: i32,
): void {
  for (let column = from; column < to; column++) {
    for (let row = 0; row < rows; row++) store<f32>(at(scratch, row), weightAt(packed, width, row, column));
    packRow(transposed, 8, column, scratch, rows);
  }
}

export function embed(from: i32, to: i32, out: usize, packed: usize, tokens: usize, width: i32): void {
  for (let row = from; row < to; row++) {
    const token = load<i32>(at(tokens, row));
    for (let i = 0; i < width; i++) store<f32>(at(out, row * width + i), weightAt(packed, width, token, i));
  }
}
