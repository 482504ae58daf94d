/** The routines in WGSL. `../routines.ts` says what each computes. A workgroup takes one `item`, and `t` is its thread. */
import type { RoutineName } from "../routines";

/** The threads of a workgroup. */
export const THREADS = 64;

/** A loop whose turns the threads share. */
const each = (index: string, count: string): string =>
  `for (var ${index} = t; ${index} < ${count}; ${index} += ${THREADS})`;

const reduction = (name: string, combined: string): string => `
  fn ${name}(t: i32, value: f32) -> f32 {
    workgroupBarrier();
    partial[t] = value;
    for (var half = ${THREADS / 2}; half > 0; half /= 2) {
      workgroupBarrier();
      if (t < half) { let a = partial[t]; let b = partial[t + half]; partial[t] = ${combined}; }
    }
    workgroupBarrier();
    return partial[0];
  }`;

export const SHARED = `
  const BARRED = -1e30;
  var<workgroup> partial: array<f32, ${THREADS}>;
  ${reduction("sumOf", "a + b")}
  ${reduction("maxOf", "max(a, b)")}
  fn sigmoid(value: f32) -> f32 { return 1.0 / (1.0 + exp(-clamp(value, -60.0, 60.0))); }
  fn chance(logChance: f32) -> f32 { return select(exp(max(logChance, -60.0)), 0.0, logChance <= -60.0); }`;

const INVERSE_RMS = `
  let start = item * p.width;
  var squares = 0.0;
  ${each("i", "p.width")} { squares += x[start + i] * x[start + i]; }
  let s = inverseSqrt(sumOf(t, squares) / f32(p.width) + p.epsilon);`;

/** The place in the cache's tables of this head, for an entry of `paths`. */
const slotOf = (entry: string): string => `(paths[${entry}] * p.kvHeads + kvHead) * p.headDim`;

/** Declares `name` as this head's vector · the table's row for entry j, over √d. */
const scaledDot = (name: string, vector: string, table: string): string => `
  var ${name} = 0.0;
  for (var d = 0; d < p.headDim; d++) { ${name} += ${vector}[own + d] * ${table}[${slotOf("j")} + d]; }
  ${name} *= inverseSqrt(f32(p.headDim));`;

/** Finds the head's entries, `first` up to `end`, and log Σ e^score over them. */
const SOFTMAX = `
  let first = paths[item / p.heads];
  let end = paths[item / p.heads + 1];
  let kvHead = (item % p.heads) / (p.heads / p.kvHeads);
  let own = item * p.headDim;
  var top = BARRED;
  var sum = 0.0;
  for (var j = first + t; j < end; j += ${THREADS}) {
    ${scaledDot("score", "q", "keys")}
    let higher = max(top, score);
    sum = sum * chance(top - higher) + chance(score - higher);
    top = higher;
  }
  let largest = maxOf(t, top);
  let logTotal = largest + log(sumOf(t, sum * chance(top - largest)));`;

/** A token's logit over the temperature, or far below all if the mask bars it. */
const tempered = (token: string): string =>
  `select(BARRED, logits[row * p.width + ${token}] * p.inverseTemperature,
    ((masks[mask + ${token} / 32] >> u32(${token} % 32)) & 1) != 0)`;

export const BODIES: Readonly<Record<RoutineName, string>> = {
  gather: `${each("i", "p.width")} {
    let at = item * p.width + i;
    out[at] = table[indices[item] * p.width + i] + select(0.0, out[at], p.add != 0);
  }`,

  scatter: `${each("i", "p.width")} { table[indices[item] * p.width + i] = x[item * p.width + i]; }`,

  norm: `${INVERSE_RMS}
    ${each("i", "p.width")} { out[start + i] = x[start + i] * s * gain[i]; }`,

  normBack: `${INVERSE_RMS}
    var along = 0.0;
    ${each("i", "p.width")} { along += gain[i] * dOut[start + i] * x[start + i]; }
    let pull = sumOf(t, along) * s * s / f32(p.width);
    ${each("i", "p.width")} { dx[start + i] += s * (gain[i] * dOut[start + i] - pull * x[start + i]); }`,

  rotate: `
    let half = p.headDim / 2;
    ${each("pair", "p.heads * half")} {
      let cosine = angles[item * p.headDim + pair % half];
      let sine = p.sign * angles[item * p.headDim + half + pair % half];
      let at = (item * p.heads + pair / half) * p.headDim + pair % half;
      let a = x[at];
      let b = x[at + half];
      x[at] = a * cosine - b * sine;
      x[at + half] = b * cosine + a * sine;
    }`,

  swiglu: `${each("i", "p.width")} {
    let at = item * p.width + i;
    out[at] = gate[at] * sigmoid(gate[at]) * up[at];
  }`,

  swigluBack: `${each("i", "p.width")} {
    let at = item * p.width + i;
    let s = sigmoid(gate[at]);
    dUp[at] = dOut[at] * s * gate[at];
    dGate[at] = dOut[at] * s * (1.0 + gate[at] * (1.0 - s)) * up[at];
  }`,

  project: `for (var r = 0; r < p.rank; r++) {
    var sum = 0.0;
    ${each("i", "p.width")} { sum += x[item * p.width + i] * weights[p.offset + r * p.width + i]; }
    let total = sumOf(t, sum);
    if (t == 0) { low[item * p.rank + r] = p.scale * total; }
  }`,

  expand: `${each("i", "p.width")} {
    var sum = 0.0;
    for (var r = 0; r < p.rank; r++) { sum += low[item * p.rank + r] * weights[p.offset + r * p.width + i]; }
    y[item * p.width + i] += sum;
  }`,

  outer: `${each("i", "p.width")} {
    var sum = 0.0;
    for (var row = 0; row < p.rows; row++) { sum += low[row * p.rank + item] * x[row * p.width + i]; }
    gradient[p.offset + item * p.width + i] += sum;
  }`,

  attend: `${SOFTMAX}
    ${each("d", "p.headDim")} { out[own + d] = 0.0; }
    for (var tile = first; tile < end; tile += ${THREADS}) {
      workgroupBarrier();
      let j = min(tile + t, end - 1);
      ${scaledDot("score", "q", "keys")}
      partial[t] = chance(score - logTotal);
      workgroupBarrier();
      ${each("d", "p.headDim")} {
        var read = 0.0;
        for (var k = 0; k < min(${THREADS}, end - tile); k++) { read += partial[k] * values[${slotOf("tile + k")} + d]; }
        out[own + d] += read;
      }
    }`,

  attendBack: `${SOFTMAX}
    let head = item % p.heads;
    var weighted = 0.0;
    for (var j = first + t; j < end; j += ${THREADS}) {
      ${scaledDot("score", "q", "keys")}
      ${scaledDot("slope", "dOut", "values")}
      let pair = 2 * (j * p.heads + head);
      shares[pair] = chance(score - logTotal);
      shares[pair + 1] = slope;
      weighted += shares[pair] * slope;
    }
    let mean = sumOf(t, weighted);
    for (var j = first + t; j < end; j += ${THREADS}) {
      let pair = 2 * (j * p.heads + head);
      shares[pair + 1] = shares[pair] * (shares[pair + 1] - mean);
    }
    storageBarrier();
    ${each("d", "p.headDim")} {
      var slope = 0.0;
      for (var j = first; j < end; j++) { slope += shares[2 * (j * p.heads + head) + 1] * keys[${slotOf("j")} + d]; }
      dq[own + d] = slope;
    }`,

  spread: `
    let group = p.heads / p.kvHeads;
    let firstHead = (item % p.kvHeads) * group;
    ${each("d", "p.headDim")} {
      var byValue = 0.0;
      var byKey = 0.0;
      for (var reader = readers[item / p.kvHeads]; reader < readers[item / p.kvHeads + 1]; reader += 2) {
        for (var head = firstHead; head < firstHead + group; head++) {
          let at = (readers[reader] * p.heads + head) * p.headDim + d;
          let pair = 2 * (readers[reader + 1] * p.heads + head);
          byValue += shares[pair] * dOut[at];
          byKey += shares[pair + 1] * q[at];
        }
      }
      dValues[item * p.headDim + d] += byValue;
      dKeys[item * p.headDim + d] += byKey;
    }`,

  // Each thread sums a stretch of the vocabulary, so that a draw has to search only one of them.
  judge: `
    let row = questions[3 * item];
    let mask = questions[3 * item + 1];
    let stretch = (p.width + ${THREADS - 1}) / ${THREADS};
    var top = BARRED;
    ${each("i", "p.width")} { top = max(top, ${tempered("i")}); }
    let largest = maxOf(t, top);
    var sum = 0.0;
    var moment = 0.0;
    var likeliest = p.width;
    for (var i = t * stretch; i < min(p.width, (t + 1) * stretch); i++) {
      let z = ${tempered("i")} - largest;
      sum += chance(z);
      moment += chance(z) * max(z, -60.0);
      if (z >= 0.0) { likeliest = min(likeliest, i); }
    }
    let total = sumOf(t, sum);
    let entropy = log(total) - sumOf(t, moment) / total;
    let greedy = i32(-maxOf(t, -f32(likeliest)));
    workgroupBarrier();
    partial[t] = sum;
    workgroupBarrier();
    if (t > 0) { return; }
    var token = questions[3 * item + 2];
    if (token < 0 && uniforms[item] < 0.0) { token = greedy; }
    if (token < 0) {
      var left = total * uniforms[item];
      var chosen = 0;
      var before = left;
      for (var k = 0; k < ${THREADS} && left >= 0.0; k++) {
        if (partial[k] > 0.0) { chosen = k; before = left; }
        left -= partial[k];
      }
      for (var i = chosen * stretch; i < min(p.width, (chosen + 1) * stretch) && before >= 0.0; i++) {
        let weight = chance(${tempered("i")} - largest);
        if (weight > 0.0) { token = i; }
        before -= weight;
      }
    }
    answers[4 * item] = f32(token);
    answers[4 * item + 1] = ${tempered("token")} - largest - log(total);
    answers[4 * item + 2] = entropy;
    answers[4 * item + 3] = largest + log(total);`,

  judgeBack: `
    let row = item;
    ${each("i", "p.width")} {
      var slope = 0.0;
      for (var question = starts[row]; question < starts[row + 1]; question++) {
        let mask = questions[3 * question + 1];
        let logP = max(${tempered("i")} - answers[4 * question + 3], -60.0);
        let hit = select(0.0, 1.0, i == questions[3 * question + 2]);
        slope += slopes[2 * question] * (hit - chance(logP))
          - slopes[2 * question + 1] * chance(logP) * (logP + answers[4 * question + 2]);
      }
      dLogits[row * p.width + i] = slope * p.inverseTemperature;
    }`,
};
