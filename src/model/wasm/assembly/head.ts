// AssemblyScript. The softmax over a vocabulary. `width` is a multiple of 32.
import { addProduct, at, BARRED, clear, exponentiate, integer, log, maxOf, scratch, sumOf } from "./vectors";

/** Leaves a question's z = logits / T in the scratch space, with barred tokens far below, and gives the largest. */
function temper(question: usize, logits: usize, masks: usize, width: i32, inverseTemperature: f32): f32 {
  const row = at(logits, width * integer(question, 0));
  const mask = at(masks, integer(question, 1));
  let largest = f32x4.splat(BARRED);
  const factor = f32x4.splat(inverseTemperature);
  for (let start = 0; start < width; start += 32) {
    const allowed = integer(mask, start >> 5);
    let top = f32x4.splat(BARRED);
    for (let i = 0; i < 32; i += 4) {
      let z = f32x4.mul(v128.load(at(row, start + i)), factor);
      if (allowed != -1) {
        const barred = i32x4.eq(v128.and(i32x4.splat(allowed >> i), i32x4(1, 2, 4, 8)), i32x4.splat(0));
        z = v128.bitselect(f32x4.splat(BARRED), z, barred);
      }
      v128.store(at(scratch, start + i), z);
      top = f32x4.pmax(top, z);
    }
    largest = f32x4.pmax(largest, top);
  }
  return maxOf(largest);
}

/** The token at which the running sum of the weights passes `target`, or else the last that has any. */
function tokenAt(weights: usize, width: i32, target: f64): i32 {
  let token = 0;
  for (let i = 0; i < width && target >= 0; i++) {
    const weight = load<f32>(at(weights, i));
    if (weight > 0) token = i;
    target -= weight;
  }
  return token;
}

function find(values: usize, width: i32, value: f32): i32 {
  for (let i = 0; i < width; i++) if (load<f32>(at(values, i)) == value) return i;
  return 0;
}

export function judge(
  from: i32,
  to: i32,
  answers: usize,
  logits: usize,
  questions: usize,
  uniforms: usize,
  masks: usize,
  width: i32,
  inverseTemperature: f32,
): void {
  const weights = at(scratch, width);
  for (let item = from; item < to; item++) {
    const question = at(questions, 3 * item);
    const largest = temper(question, logits, masks, width, inverseTemperature);
    exponentiate(weights, scratch, width, largest);
    // Short sums in single precision, and their total in double, so that the long tail is not rounded away.
    let total: f64 = 0,
      moment: f64 = 0;
    for (let start = 0; start < width; start += 32) {
      let sum = f32x4.splat(0),
        weighted = sum;
      for (let i = start; i < start + 32; i += 4) {
        const weight = v128.load(at(weights, i));
        sum = f32x4.add(sum, weight);
        weighted = addProduct(weighted, weight, f32x4.sub(v128.load(at(scratch, i)), f32x4.splat(largest)));
      }
      total += sumOf(sum);
      moment += sumOf(weighted);
    }
    const uniform = load<f32>(at(uniforms, item));
    let token = integer(question, 2);
    if (token < 0)
      token = uniform < 0 ? find(scratch, width, largest) : tokenAt(weights, width, total * uniform);
    const logTotal = log(<f32>total);
    const answer = at(answers, 4 * item);
    store<f32>(answer, <f32>token);
    store<f32>(answer, <f32>(<f64>load<f32>(at(scratch, token)) - largest - logTotal), 4);
    store<f32>(answer, <f32>(logTotal - moment / total), 8);
    store<f32>(answer, <f32>(logTotal + largest), 12);
  }
}

export function judgeBackward(
  from: i32,
  to: i32,
  dLogits: usize,
  logits: usize,
  questions: usize,
  starts: usize,
  masks: usize,
  answers: usize,
  slopes: usize,
  width: i32,
  inverseTemperature: f32,
): void {
  const chances = at(scratch, width);
  for (let row = from; row < to; row++) {
    const out = at(dLogits, row * width);
    clear(out, width);
    for (let item = integer(starts, row); item < integer(starts, row + 1); item++) {
      const question = at(questions, 3 * item);
      const entropy = load<f32>(at(answers, 4 * item + 2)),
        logTotal = load<f32>(at(answers, 4 * item + 3));
      const byLogProb = inverseTemperature * load<f32>(at(slopes, 2 * item));
      const byEntropy = inverseTemperature * load<f32>(at(slopes, 2 * item + 1));
      temper(question, logits, masks, width, inverseTemperature);
      exponentiate(chances, scratch, width, logTotal);
      for (let i = 0; i < width; i += 4) {
        const p = v128.load(at(chances, i));
        const surprise = f32x4.mul(p, f32x4.sub(f32x4.splat(logTotal - entropy), v128.load(at(scratch, i))));
        const change = addProduct(f32x4.mul(p, f32x4.splat(-byLogProb)), surprise, f32x4.splat(byEntropy));
        v128.store(at(out, i), f32x4.add(v128.load(at(out, i)), change));
      }
      const chosen = at(out, integer(question, 2));
      store<f32>(chosen, load<f32>(chosen) + byLogProb);
    }
  }
}
