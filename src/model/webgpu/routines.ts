// The routines of `simd/assembly`, in WGSL. Each has its arguments in `p`, where a pointer indexes `memory`.
import { argumentsOf, SIGNATURES, type RoutineName } from "../signatures";
import { THREADS } from "./shader";

export interface Routine {
  /** How many threads it takes. Its code defines `run(group, thread)`. */
  threads(args: Record<string, number>): number;
  readonly code: string;
}

/** A workgroup of `matmul` computes a square of this side, four rows by four columns in each thread. */
export const TILE = 32;
const TILE_DEPTH = 16;

/** A product has two more arguments here: k is cut into `slices` of `depth`, each with a C of its own. */
export const SHADER_ARGUMENTS = Object.fromEntries(
  Object.entries({ ...SIGNATURES, matmul: `${SIGNATURES.matmul}, slices, depth` }).map(
    ([name, signature]) => [name, argumentsOf(signature)],
  ),
);

const matmul: Routine = {
  threads: ({ m, n, slices }) => Math.ceil(m / TILE) * Math.ceil(n / TILE) * slices * THREADS,
  code: /* wgsl */ `
  const TILE = ${TILE}; const DEPTH = ${TILE_DEPTH};
  var<workgroup> left: array<array<f32, TILE>, DEPTH>;
  var<workgroup> right: array<array<f32, TILE>, DEPTH>;

  fn run(group: i32, thread: i32) {
    let across = (p.n + TILE - 1) / TILE;
    let tiles = across * ((p.m + TILE - 1) / TILE);
    let slice = group / tiles;
    if (slice >= p.slices) { return; }
    let corner = TILE * vec2i(group % tiles / across, group % across);
    let mine = 4 * vec2i(thread / 8, thread % 8);
    let end = min(p.k, (slice + 1) * p.depth);
    var sums = mat4x4f();
    for (var start = slice * p.depth; start < end; start += DEPTH) {
      for (var cell = thread; cell < TILE * DEPTH; cell += THREADS) {
        let d = cell / TILE; let x = cell % TILE; let k = min(start + d, end - 1);
        let inside = start + d < end;
        left[d][x] = select(0.0, real(p.a + min(corner.x + x, p.m - 1) * p.aRowStride + k * p.aColumnStride), inside);
        right[d][x] = select(0.0, real(p.b + k * p.bRowStride + min(corner.y + x, p.n - 1) * p.bColumnStride), inside);
      }
      workgroupBarrier();
      for (var d = 0; d < DEPTH; d++) {
        let row = vec4f(right[d][mine.y], right[d][mine.y + 1], right[d][mine.y + 2], right[d][mine.y + 3]);
        sums += mat4x4f(left[d][mine.x] * row, left[d][mine.x + 1] * row, left[d][mine.x + 2] * row, left[d][mine.x + 3] * row);
      }
      workgroupBarrier();
    }
    for (var cell = 0; cell < 16; cell++) {
      let i = corner.x + mine.x + cell / 4; let j = corner.y + mine.y + cell % 4;
      if (i >= p.m || j >= p.n) { continue; }
      var sum = sums[cell / 4][cell % 4];
      if (p.init != 0) { sum += real(p.init + i * p.initStride + j); }
      put(p.c + (slice * p.m + i) * p.n + j, select(p.slope * sum, sum, sum > 0));
    }
  }`,
};

/** A routine whose threads work alone, as many as the product of some arguments. `body` sees its number as `i`. */
function parallel(factors: readonly string[], body: string): Routine {
  const code = /* wgsl */ `
    fn run(group: i32, thread: i32) {
      let i = group * THREADS + thread;
      if (i >= ${factors.map((name) => `p.${name}`).join(" * ")}) { return; }
      ${body}
    }`;
  return { threads: (args) => factors.reduce((product, name) => product * args[name], 1), code };
}

/** The entries of a row's list, and the lane of a thread that has one of each. */
const LIST_LANE = /* wgsl */ `
  let row = i / p.lanes; let lane = i % p.lanes;
  let first = integer(p.starts + row); let end = integer(p.starts + row + 1);`;

// prettier-ignore
export const ROUTINES: Record<RoutineName, Routine> = {
  matmul,
  leakyBackward: parallel(["count"], /* wgsl */ `
    if (real(p.y + i) <= 0) { put(p.gradient + i, p.slope * real(p.gradient + i)); }`),

  normalise: parallel(["rows"], /* wgsl */ `
    let x = p.x + i * p.width;
    let r = inverseSqrt(dotOf(x, x, p.width) / f32(p.width) + p.epsilon);
    for (var j = 0; j < p.width; j++) { put(p.out + i * p.width + j, r * real(x + j)); }`),

  normaliseBackward: parallel(["rows"], /* wgsl */ `
    let row = i * p.width;
    let r = inverseSqrt(dotOf(p.x + row, p.x + row, p.width) / f32(p.width) + p.epsilon);
    let along = r * r * r * dotOf(p.dy + row, p.x + row, p.width) / f32(p.width);
    for (var j = row; j < row + p.width; j++) { put(p.dx + j, real(p.dx + j) + r * real(p.dy + j) - along * real(p.x + j)); }`),

  listDots: parallel(["rows", "lanes"], /* wgsl */ `${LIST_LANE}
    let head = lane * p.headSize;
    let size = select(0, p.headSize, head < p.width);
    for (var e = first; e < end; e++) {
      put(p.out + e * p.lanes + lane, p.scale * dotOf(p.a + row * p.width + head, p.b + integer(p.items + e) * p.bStride + head, size));
    }`),

  listSums: parallel(["rows", "width"], /* wgsl */ `
    let row = i / p.width; let j = i % p.width;
    let end = integer(p.starts + row + 1);
    var sum = 0.0;
    for (var e = integer(p.starts + row); e < end; e++) {
      var entry = e; var scale = 1.0;
      if (p.entries != 0) { entry = integer(p.entries + e); }
      if (p.scales != 0) { scale = real(p.scales + entry * p.lanes + j / p.headSize); }
      sum += scale * real(p.x + integer(p.items + e) * p.xStride + j);
    }
    put(p.out + row * p.outStride + j, sum);`),

  listSoftmax: parallel(["rows", "lanes"], /* wgsl */ `${LIST_LANE}
    let scores = p.scores + lane;
    var top = real(scores + first * p.lanes);
    for (var e = first; e < end; e++) { top = max(top, real(scores + e * p.lanes)); }
    var total = 0.0;
    for (var e = first; e < end; e++) { total += exp(real(scores + e * p.lanes) - top); }
    for (var e = first; e < end; e++) { put(scores + e * p.lanes, exp(real(scores + e * p.lanes) - top) / total); }`),

  listSoftmaxBackward: parallel(["rows", "lanes"], /* wgsl */ `${LIST_LANE}
    var mean = 0.0;
    for (var e = first * p.lanes + lane; e < end * p.lanes; e += p.lanes) { mean += real(p.attention + e) * real(p.gradient + e); }
    for (var e = first * p.lanes + lane; e < end * p.lanes; e += p.lanes) { put(p.gradient + e, real(p.attention + e) * (real(p.gradient + e) - mean)); }`),

  logSoftmax: parallel(["rows"], /* wgsl */ `
    let row = p.logits + i * p.width;
    var top = real(row);
    for (var j = 1; j < p.size; j++) { top = max(top, real(row + j)); }
    var total = 0.0; var weighted = 0.0;
    for (var j = 0; j < p.size; j++) {
      let z = (real(row + j) - top) / p.temperature;
      total += exp(z); weighted += exp(z) * z;
    }
    put(p.entropies + i, log(total) - weighted / total);
    for (var j = 0; j < p.width; j++) {
      let z = (real(row + j) - top) / p.temperature;
      put(row + j, select(0.0, z - log(total), j < p.size));
      put(p.probabilities + i * p.width + j, select(0.0, exp(z) / total, j < p.size));
    }`),

  logSoftmaxBackward: parallel(["rows", "width"], /* wgsl */ `
    let row = i / p.width;
    let token = integer(p.tokens + row);
    let probability = real(p.probabilities + i);
    let byLogProb = real(p.byLogProb + row) * (f32(i % p.width == token) - probability);
    let byEntropy = real(p.byEntropy + row) * probability * (real(p.logProbs + i) + real(p.entropies + row));
    put(p.out + i, select(0.0, byLogProb - byEntropy, token >= 0));`),

  draw: parallel(["rows"], /* wgsl */ `
    let row = p.probabilities + i * p.width;
    var token = 0;
    for (var sum = real(row); sum <= real(p.noise + i) && token < p.size - 1; sum += real(row + token)) { token++; }
    memory[p.tokens + i] = token;`),

  follow: parallel(["rows"], /* wgsl */ `
    if (integer(p.nextPlaces + i) == p.place) { memory[p.nextPlaces + i] = integer(p.next + integer(p.tokens + i)); }
    else { memory[p.tokens + i] = -1; }
    memory[p.ids + i * p.idStride] = p.firstId + integer(p.tokens + i);`),

  record: parallel(["rows"], /* wgsl */ `
    let token = integer(p.tokens + i);
    put(p.scores + i, f32(token));
    if (token < 0) { return; }
    put(p.scores + p.channel + i, real(p.logProbs + i * p.columns + token));
    put(p.scores + 2 * p.channel + i, real(p.entropies + i));
    put(p.scores + 3 * p.channel + i, dotOf(p.hidden + i * p.width, p.critic, p.width));`),
};

/** The whole module. Memory is integers, since a float buffer may flush small ones to zero. */
export function routineSource(routine: RoutineName): string {
  const members = SHADER_ARGUMENTS[routine].map(
    ({ name, kind }) => `${name}: ${kind === "float" ? "f32" : "i32"},`,
  );
  return /* wgsl */ `
    const THREADS = ${THREADS};
    struct Arguments { ${members.join(" ")} }
    @group(0) @binding(0) var<uniform> p: Arguments;
    @group(0) @binding(1) var<storage, read_write> memory: array<i32>;

    fn integer(at: i32) -> i32 { return memory[at]; }
    fn real(at: i32) -> f32 { return bitcast<f32>(memory[at]); }
    fn put(at: i32, value: f32) { memory[at] = bitcast<i32>(value); }
    fn dotOf(x: i32, y: i32, count: i32) -> f32 {
      var sum = 0.0;
      for (var j = 0; j < count; j++) { sum += real(x + j) * real(y + j); }
      return sum;
    }
    ${ROUTINES[routine].code}

    @compute @workgroup_size(THREADS)
    fn main(
      @builtin(workgroup_id) group: vec3u,
      @builtin(num_workgroups) groups: vec3u,
      @builtin(local_invocation_index) thread: u32,
    ) {
      run(i32(group.y * groups.x + group.x), i32(thread));
    }`;
}
