// AssemblyScript. A row has `width` floats, a multiple of 4, of which the first `size` are real tokens.
import { laneSum } from "./rows";

const MASKED: f32 = -1e30;

/** Below e to this power a probability is 0, which keeps slow subnormal numbers out of later products. */
const EXP_FLOOR: f32 = -40;

/** eˣ for x ≤ 0, as 2ⁿ·eʳ with |r| ≤ ln 2 / 2 and a Taylor series for eʳ. */
export function exp(x: v128): v128 {
  const floor = f32x4.splat(EXP_FLOOR);
  const clamped = f32x4.pmax(x, floor);
  // Adding 1.5·2²³ rounds to a whole number, and leaves that number in the low bits.
  const shifted = f32x4.add(f32x4.mul(clamped, f32x4.splat(1.442695)), f32x4.splat(12582912));
  const r = f32x4.sub(clamped, f32x4.mul(f32x4.sub(shifted, f32x4.splat(12582912)), f32x4.splat(0.6931472)));
  let series = f32x4.splat(1.0 / 720);
  series = f32x4.add(f32x4.mul(series, r), f32x4.splat(1.0 / 120));
  series = f32x4.add(f32x4.mul(series, r), f32x4.splat(1.0 / 24));
  series = f32x4.add(f32x4.mul(series, r), f32x4.splat(1.0 / 6));
  series = f32x4.add(f32x4.mul(series, r), f32x4.splat(0.5));
  series = f32x4.add(f32x4.mul(series, r), f32x4.splat(1));
  series = f32x4.add(f32x4.mul(series, r), f32x4.splat(1));
  return v128.andnot(i32x4.add(series, i32x4.shl(shifted, 23)), f32x4.le(x, floor));
}

/** ln x for x ≥ 1, from x = 2ⁿ·m with m near 1 and ln m = 2·artanh((m − 1)/(m + 1)). */
function log(x: f32): f32 {
  const n = (reinterpret<i32>(x * 1.4142135) >> 23) - 127;
  const m = reinterpret<f32>(reinterpret<i32>(x) - (n << 23));
  const z = (m - 1) / (m + 1);
  const z2 = z * z;
  return <f32>n * 0.6931472 + z * (2 + z2 * (0.6666667 + z2 * (0.4 + z2 * 0.2857143)));
}

/** Turns logits into log-probabilities in place, and writes the probabilities and each row's entropy. */
export function logSoftmax(
  logits: usize,
  probabilities: usize,
  entropies: usize,
  rows: i32,
  width: i32,
  size: i32,
  temperature: f32,
): void {
  const bytes = (<usize>width) << 2;
  const coldness = f32x4.splat(1 / temperature);
  for (let i = 0; i < rows; i++) {
    for (let j = size; j < width; j++) store<f32>(logits + i * bytes + (j << 2), MASKED);
  }
  for (let i = 0; i < rows; i++, logits += bytes, probabilities += bytes) {
    let top = v128.load(logits);
    for (let j: usize = 16; j < bytes; j += 16) top = f32x4.pmax(top, v128.load(logits + j));
    top = f32x4.pmax(top, f32x4.shuffle(top, top, 2, 3, 0, 1));
    top = f32x4.pmax(top, f32x4.shuffle(top, top, 1, 0, 3, 2));
    let total = f32x4.splat(0);
    let weighted = f32x4.splat(0);
    for (let j: usize = 0; j < bytes; j += 16) {
      const z = f32x4.mul(f32x4.sub(v128.load(logits + j), top), coldness);
      const e = exp(z);
      v128.store(logits + j, z);
      v128.store(probabilities + j, e);
      total = f32x4.add(total, e);
      weighted = f32x4.add(weighted, f32x4.mul(e, z));
    }
    const sum = laneSum(total);
    const logSum = log(sum);
    store<f32>(entropies + (i << 2), logSum - laneSum(weighted) / sum);
    for (let j: usize = 0; j < bytes; j += 16) {
      v128.store(logits + j, f32x4.sub(v128.load(logits + j), f32x4.splat(logSum)));
      v128.store(probabilities + j, f32x4.mul(v128.load(probabilities + j), f32x4.splat(1 / sum)));
    }
  }
}

/** The first token of each row at which the running sum of probabilities passes that row's noise. */
export function draw(
  tokens: usize,
  probabilities: usize,
  noise: usize,
  rows: i32,
  width: i32,
  size: i32,
): void {
  for (let i = 0; i < rows; i++) {
    const row = probabilities + ((i * width) << 2);
    const goal = load<f32>(noise + (i << 2));
    let token = 0;
    for (let sum = load<f32>(row); sum <= goal && token < size - 1; sum += load<f32>(row + (token << 2)))
      token++;
    store<i32>(tokens + (i << 2), token);
  }
}

/**
 * The gradient by the logits, given those by the chosen token's log-probability (a) and the entropy (b):
 *   a·(1[j = token] − p_j) − b·p_j·(ln p_j + H)
 * A row with a negative token gets none.
 */
export function logSoftmaxBackward(
  out: usize,
  logProbs: usize,
  probabilities: usize,
  entropies: usize,
  tokens: usize,
  byLogProb: usize,
  byEntropy: usize,
  rows: i32,
  width: i32,
): void {
  const bytes = (<usize>width) << 2;
  for (let i = 0; i < rows; i++, out += bytes, logProbs += bytes, probabilities += bytes) {
    const token = load<i32>(tokens + (i << 2));
    const a: f32 = token < 0 ? 0 : load<f32>(byLogProb + (i << 2));
    const b: f32 = token < 0 ? 0 : load<f32>(byEntropy + (i << 2));
    const constant = f32x4.splat(-a - b * load<f32>(entropies + (i << 2)));
    for (let j: usize = 0; j < bytes; j += 16) {
      const factor = f32x4.sub(constant, f32x4.mul(f32x4.splat(b), v128.load(logProbs + j)));
      v128.store(out + j, f32x4.mul(v128.load(probabilities + j), factor));
    }
    if (token >= 0) store<f32>(out + (token << 2), load<f32>(out + (token << 2)) + a);
  }
}
