/** The routines that only the language model calls, in WGSL. */
import { attending, derived } from "./attention";
import { byThread, each, inOrder, reduction, type ShaderSource } from "./shader";

export const SIGMOID = /* wgsl */ `
  fn sigmoid(value: f32) -> f32 { return 1.0 / (1.0 + exp(-clamp(value, -60.0, 60.0))); }`;

/** Declares r, by which the head of `qkv` that starts at `given` is normalised. */
const HEAD_NORM = /* wgsl */ `
  var r = 1.0;
  if (p.gains >= 0) {
    ${inOrder("squares", "p.headSize", "qkv[given + d] * qkv[given + d]")}
    r = inverseSqrt(squares / f32(p.headSize) + p.epsilon);
  }`;
const GAIN = /* wgsl */ `
  fn gain(isKey: bool, i: i32) -> f32 { return select(1.0, gains[i32(isKey) * p.headSize + i], p.gains >= 0); }`;

/** The group's queries go to the array `q`. */
const placing = (q: string): string => /* wgsl */ `
  let row = item / p.kvHeads; let kvHead = item % p.kvHeads;
  let group = p.heads / p.kvHeads; let half = p.headSize / 2;
  let start = row * (p.heads + 2 * p.kvHeads);
  let key = (2 * p.kvHeads * items[starts[row + 1] - 1] + kvHead) * p.headSize;
  // The pairs of the group's queries, and then of their key.
  ${each("pair", "(group + 1) * half")} {
    let i = pair % half; let isKey = pair / half == group;
    let given = (start + select(kvHead * group + pair / half, p.heads + kvHead, isKey)) * p.headSize;
    ${HEAD_NORM}
    let a = qkv[given + i] * r * gain(isKey, i); let b = qkv[given + half + i] * r * gain(isKey, half + i);
    let cosine = angles[row * p.headSize + i]; let sine = angles[row * p.headSize + half + i];
    let turned = vec2f(a * cosine - b * sine, b * cosine + a * sine);
    let to = (item * group + pair / half) * p.headSize + i;
    if (isKey) { cache[key + i] = turned.x; cache[key + half + i] = turned.y; }
    else { ${q}[to] = turned.x; ${q}[to + half] = turned.y; }
  }
  ${each("i", "p.headSize")} {
    cache[key + p.kvHeads * p.headSize + i] = qkv[(start + p.heads + p.kvHeads + kvHead) * p.headSize + i];
  }`;

const CHANCE = /* wgsl */ `
  const BARRED = -1e30;
  fn chance(logChance: f32) -> f32 { return select(exp(max(logChance, -60.0)), 0.0, logChance <= -60.0); }
  // A token's logit over the temperature, or far below all if the mask bars it.
  fn tempered(row: i32, mask: i32, token: i32) -> f32 {
    let allowed = ((masks[mask + token / 32] >> u32(token % 32)) & 1) != 0;
    return select(BARRED, logits[row * p.width + token] * p.inverseTemperature, allowed);
  }`;

// prettier-ignore
export const LANGUAGE = {
  scatter: byThread("width", /* wgsl */ `table[indices[i / p.width] * p.width + i % p.width] = x[i];`),

  place: { helpers: GAIN, body: placing("q") },

  placeAndAttend: { derived, helpers: GAIN, body: /* wgsl */ `
    ${placing("out")}
    let end = (item + 1) * group;
    for (var next = item * group; next < end; next += THREADS / p.lanes) {
      storageBarrier();
      let own = next + t / p.lanes;
      ${attending("out")}
    }` },

  placeBackward: byThread(1, /* wgsl */ `
    let all = p.heads + 2 * p.kvHeads; let half = p.headSize / 2;
    let row = i / all; let head = i % all; let given = i * p.headSize; let isKey = head >= p.heads;
    let dy = select(row * p.heads + head, 2 * row * p.kvHeads + head - p.heads, isKey) * p.headSize;
    let turned = head < p.heads + p.kvHeads;
    for (var j = 0; j < half; j++) {
      var a = dq[dy + j]; var b = dq[dy + half + j];
      if (isKey) { a = dKeys[dy + j]; b = dKeys[dy + half + j]; }
      let cosine = angles[row * p.headSize + j]; let sine = angles[row * p.headSize + half + j];
      dQkv[given + j] = select(a, (a * cosine + b * sine) * gain(isKey, j), turned);
      dQkv[given + half + j] = select(b, (b * cosine - a * sine) * gain(isKey, half + j), turned);
    }
    if (!turned || p.gains < 0) { return; }
    ${HEAD_NORM}
    ${inOrder("sum", "p.headSize", "dQkv[given + d] * qkv[given + d]")}
    for (var j = given; j < given + p.headSize; j++) { dQkv[j] = r * dQkv[j] - r * r * r * sum / f32(p.headSize) * qkv[j]; }`, GAIN),

  swiglu: byThread("width", /* wgsl */ `
    let gate = i + i / p.width * p.width;
    out[i] = x[gate] * sigmoid(x[gate]) * x[gate + p.width];`, SIGMOID),

  swigluBackward: byThread("width", /* wgsl */ `
    let gate = i + i / p.width * p.width;
    let open = sigmoid(x[gate]);
    dx[gate] = dy[i] * open * (1.0 + x[gate] * (1.0 - open)) * x[gate + p.width];
    dx[gate + p.width] = dy[i] * open * x[gate];`, SIGMOID),

  // Each thread sums a stretch of the vocabulary, so that a draw has to search only one of them.
  judge: {
    threads: 256,
    helpers: `${CHANCE} ${reduction("sumOf", "vec2f", "a + b")} ${reduction("maxOf", "f32", "max(a, b)")}`,
    body: /* wgsl */ `
    let row = questions[3 * item];
    let mask = questions[3 * item + 1];
    let stretch = (p.width + THREADS - 1) / THREADS;
    var top = BARRED;
    ${each("i", "p.width")} { top = max(top, tempered(row, mask, i)); }
    let largest = maxOf(top);
    var sum = vec2f(0);
    var likeliest = p.width;
    for (var i = t * stretch; i < min(p.width, (t + 1) * stretch); i++) {
      let z = tempered(row, mask, i) - largest;
      sum += chance(z) * vec2f(1, max(z, -60.0));
      if (z >= 0.0) { likeliest = min(likeliest, i); }
    }
    let sums = sumOf(sum);
    let total = sums.x;
    let greedy = i32(-maxOf(-f32(likeliest)));
    workgroupBarrier();
    maxOfParts[t] = sum.x;
    workgroupBarrier();
    if (t > 0) { return; }
    var token = questions[3 * item + 2];
    if (token < 0 && uniforms[item] < 0.0) { token = greedy; }
    if (token < 0) {
      var left = total * uniforms[item];
      var chosen = 0;
      var before = left;
      for (var k = 0; k < THREADS && left >= 0.0; k++) {
        if (maxOfParts[k] > 0.0) { chosen = k; before = left; }
        left -= maxOfParts[k];
      }
      for (var i = chosen * stretch; i < min(p.width, (chosen + 1) * stretch) && before >= 0.0; i++) {
        let weight = chance(tempered(row, mask, i) - largest);
        if (weight > 0.0) { token = i; }
        before -= weight;
      }
    }
    answers[4 * item] = f32(token);
    answers[4 * item + 1] = tempered(row, mask, token) - largest - log(total);
    answers[4 * item + 2] = log(total) - sums.y / total;
    answers[4 * item + 3] = largest + log(total);`,
  },

  judgeBackward: byThread("width", /* wgsl */ `
    let row = i / p.width; let token = i % p.width;
    var slope = 0.0;
    for (var question = starts[row]; question < starts[row + 1]; question++) {
      let logP = max(tempered(row, questions[3 * question + 1], token) - answers[4 * question + 3], -60.0);
      slope += slopes[2 * question] * (f32(token == questions[3 * question + 2]) - chance(logP))
        - slopes[2 * question + 1] * chance(logP) * (logP + answers[4 * question + 2]);
    }
    dLogits[i] = slope * p.inverseTemperature;`, CHANCE),
} satisfies Record<string, ShaderSource>;
