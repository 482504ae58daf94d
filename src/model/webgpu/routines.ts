/** The routines in WGSL. `device/routines.ts` says what each computes. */
import { SIGNATURES, type RoutineName } from "../device/routines";
import { adam } from "./adam";
import { ATTENTION } from "./attention";
import { LANGUAGE } from "./language";
import { matmul } from "./matmul";
import { byThread, inOrder, shader, type GpuRoutine, type Shader, type ShaderSource } from "./shader";

/** Four threads share a row's columns, j. Each finds for itself the r that normalises the row, and then does `before`. */
const normalising = (before: string, column: string): ShaderSource =>
  byThread(
    4,
    /* wgsl */ `
    let row = i / 4 * p.width;
    ${inOrder("squares", "p.width", "x[row + d] * x[row + d]")}
    let r = inverseSqrt(squares / f32(p.width) + p.epsilon);
    ${before}
    for (var j = i % 4; j < p.width; j += 4) { ${column} }`,
    "fn gained(value: f32, j: i32) -> f32 { return select(value, value * gain[j], p.gain >= 0); }",
  );

// prettier-ignore
const SOURCES: Record<Exclude<RoutineName, "matmul" | "adam">, ShaderSource> = {
  ...ATTENTION,
  ...LANGUAGE,

  gather: byThread("width", /* wgsl */ `
    let index = select(i / p.width, indices[i / p.width], p.indices >= 0);
    out[i] = select(0.0, out[i], p.add != 0) + select(0.0, table[index * p.stride + i % p.width], index >= 0);`),

  sumRows: byThread(4, /* wgsl */ `
    ${inOrder("sum", "p.rows", "select(1.0, scales[d], p.scales >= 0) * x[d * p.width + i]")}
    out[i] += sum;`),

  sumLists: byThread("width", /* wgsl */ `
    let first = starts[i / p.width];
    ${inOrder("sum", "starts[i / p.width + 1] - first", "x[items[first + d] * p.width + i % p.width]")}
    out[i] = sum;`),

  addRow: byThread("width", /* wgsl */ `let sum = x[i] + row[i % p.width]; out[i] = max(sum, p.slope * sum);`),

  leakyBackward: byThread(4, /* wgsl */ `if (y[i] <= 0) { gradient[i] *= p.slope; }`),

  normalise: normalising("", "out[row + j] = gained(r * x[row + j], j);"),

  normaliseBackward: normalising(
    `${inOrder("sum", "p.width", "gained(dy[row + d], d) * x[row + d]")}
     let along = r * r * r * sum / f32(p.width);`,
    "dx[row + j] = dx[row + j] + r * gained(dy[row + j], j) - along * x[row + j];",
  ),

  logSoftmax: byThread(1, /* wgsl */ `
    let row = i * p.width;
    var top = logits[row];
    for (var j = 1; j < p.size; j++) { top = max(top, logits[row + j]); }
    var total = 0.0; var weighted = 0.0;
    for (var j = 0; j < p.size; j++) {
      let z = (logits[row + j] - top) / p.temperature;
      total += exp(z); weighted += exp(z) * z;
    }
    entropies[i] = log(total) - weighted / total;
    for (var j = 0; j < p.width; j++) {
      let z = (logits[row + j] - top) / p.temperature;
      logits[row + j] = select(0.0, z - log(total), j < p.size);
      probabilities[row + j] = select(0.0, exp(z) / total, j < p.size);
    }`),

  logSoftmaxBackward: byThread("width", /* wgsl */ `
    let row = i / p.width;
    let a = byLogProb[row] * (f32(i % p.width == tokens[row]) - probabilities[i]);
    let b = byEntropy[row] * probabilities[i] * (logProbs[i] + entropies[row]);
    out[i] = select(0.0, a - b, tokens[row] >= 0);`),

  draw: byThread(1, /* wgsl */ `
    var token = -1;
    if (nextPlaces[i] == p.place) {
      let row = i * p.width;
      token = 0;
      for (var sum = probabilities[row]; sum <= noise[i] && token < p.size - 1; sum += probabilities[row + token]) { token++; }
      nextPlaces[i] = next[token];
    }
    tokens[i] = token;
    if (p.ids >= 0) { ids[2 * i] = p.firstId + token; }`),

  record: byThread(1, /* wgsl */ `
    scores[i] = f32(tokens[i]);
    if (tokens[i] < 0) { return; }
    scores[p.channel + i] = logProbs[i * p.columns + tokens[i]];
    scores[2 * p.channel + i] = entropies[i];
    ${inOrder("value", "p.width", "hidden[i * p.width + d] * critic[d]")}
    scores[3 * p.channel + i] = value + select(0.0, bias[0], p.bias >= 0);`),
};

function oneDispatch(name: keyof typeof SOURCES): GpuRoutine {
  const only = shader(name, SIGNATURES[name], SOURCES[name]);
  return { shaders: [only], call: (device, items, args) => device.dispatch(only, items, args) };
}

const NAMES = Object.keys(SOURCES) as (keyof typeof SOURCES)[];
export const ROUTINES = {
  ...Object.fromEntries(NAMES.map((name) => [name, oneDispatch(name)])),
  matmul,
  adam,
} as Readonly<Record<RoutineName, GpuRoutine>>;

export const shadersOf = (names: readonly RoutineName[]): Shader[] =>
  names.flatMap((name) => ROUTINES[name].shaders);
