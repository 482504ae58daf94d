// AssemblyScript. The tokens of one place of a small policy's reply, one for each row.
import { addProduct, at, dot, exp, integer, log, maxOf, sumOf } from "./vectors";

const MASKED: f32 = -1e30;

export function logSoftmax(
  from: i32,
  to: i32,
  logits: usize,
  probabilities: usize,
  entropies: usize,
  width: i32,
  size: i32,
  temperature: f32,
): void {
  const coldness = f32x4.splat(1 / temperature);
  for (let row = from; row < to; row++)
    for (let j = size; j < width; j++) store<f32>(at(logits, row * width + j), MASKED);
  for (let row = from; row < to; row++) {
    const first = at(0, row * width), end = at(first, width); // prettier-ignore
    let tops = v128.load(logits + first);
    for (let j = first + 16; j < end; j += 16) tops = f32x4.pmax(tops, v128.load(logits + j));
    const top = f32x4.splat(maxOf(tops));
    let total = f32x4.splat(0);
    let weighted = total;
    for (let j = first; j < end; j += 16) {
      const z = f32x4.mul(f32x4.sub(v128.load(logits + j), top), coldness);
      const e = inline.always(exp(z));
      v128.store(logits + j, z);
      v128.store(probabilities + j, e);
      total = f32x4.add(total, e);
      weighted = addProduct(weighted, e, z);
    }
    const sum = sumOf(total);
    const logSum = log(sum);
    store<f32>(at(entropies, row), logSum - sumOf(weighted) / sum);
    for (let j = first; j < end; j += 16) {
      v128.store(logits + j, f32x4.sub(v128.load(logits + j), f32x4.splat(logSum)));
      v128.store(probabilities + j, f32x4.mul(v128.load(probabilities + j), f32x4.splat(1 / sum)));
    }
  }
}

export function logSoftmaxBackward(
  from: i32,
  to: i32,
  out: usize,
  logProbs: usize,
  probabilities: usize,
  entropies: usize,
  tokens: usize,
  byLogProb: usize,
  byEntropy: usize,
  width: i32,
): void {
  for (let row = from; row < to; row++) {
    const token = integer(tokens, row);
    const a: f32 = token < 0 ? 0 : load<f32>(at(byLogProb, row));
    const b: f32 = token < 0 ? 0 : load<f32>(at(byEntropy, row));
    const constant = f32x4.splat(-a - b * load<f32>(at(entropies, row)));
    for (let j = at(0, row * width), end = at(j, width); j < end; j += 16) {
      const factor = f32x4.sub(constant, f32x4.mul(f32x4.splat(b), v128.load(logProbs + j)));
      v128.store(out + j, f32x4.mul(v128.load(probabilities + j), factor));
    }
    const chosen = at(out, row * width + token);
    if (token >= 0) store<f32>(chosen, load<f32>(chosen) + a);
  }
}

export function draw(
  from: i32,
  to: i32,
  tokens: usize,
  nextPlaces: usize,
  ids: usize,
  probabilities: usize,
  noise: usize,
  next: usize,
  width: i32,
  size: i32,
  place: i32,
  firstId: i32,
): void {
  for (let row = from; row < to; row++) {
    let token = -1;
    if (integer(nextPlaces, row) == place) {
      let sum: f32 = 0;
      do sum += load<f32>(at(probabilities, row * width + ++token));
      while (sum <= load<f32>(at(noise, row)) && token < size - 1);
      store<i32>(at(nextPlaces, row), integer(next, token));
    }
    store<i32>(at(tokens, row), token);
    if (ids) store<i32>(at(ids, 2 * row), firstId + token);
  }
}

export function record(
  from: i32,
  to: i32,
  scores: usize,
  channel: i32,
  tokens: usize,
  logProbs: usize,
  columns: i32,
  entropies: usize,
  hidden: usize,
  critic: usize,
  bias: usize,
  width: i32,
): void {
  for (let row = from; row < to; row++) {
    const token = integer(tokens, row);
    store<f32>(at(scores, row), <f32>token);
    if (token < 0) continue;
    const value = dot(at(hidden, row * width), critic, width);
    store<f32>(at(scores, channel + row), load<f32>(at(logProbs, row * columns + token)));
    store<f32>(at(scores, 2 * channel + row), load<f32>(at(entropies, row)));
    store<f32>(at(scores, 3 * channel + row), bias ? value + load<f32>(bias) : value);
  }
}
