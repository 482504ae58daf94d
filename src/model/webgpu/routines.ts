// The routines of `simd/assembly`, in WGSL. Each takes the same arguments, in the same order, as `p`.
import type { RoutineName } from "../machine";
import { THREADS } from "./shader";

/** In a shader, a pointer is an index into `memory`. */
export type ArgumentKind = "pointer" | "integer" | "real";

export interface Routine<Name extends string = string> {
  readonly args: Readonly<Record<Name, ArgumentKind>>;
  /** How many threads it takes. Its code defines `run(group, thread)`. */
  threads(args: Record<Name, number>): number;
  readonly code: string;
}

const [P, I, R] = ["pointer", "integer", "real"] as const;

function routine<Name extends string>(
  args: Record<Name, ArgumentKind>,
  threads: Routine<NoInfer<Name>>["threads"],
  code: string,
): Routine {
  return { args, threads, code };
}

/** A workgroup of `matmul` computes a square of this side, four rows by four columns in each thread. */
export const TILE = 32;
const TILE_DEPTH = 16;

/** It has two arguments of its own: the shared dimension is cut into `slices` of `depth`, each with a C of its own. */
// prettier-ignore
const matmul = routine(
  { c: P, m: I, n: I, k: I, a: P, aRow: I, aColumn: I, b: P, bRow: I, bColumn: I, init: P, initRow: I, slope: R, slices: I, depth: I },
  ({ m, n, slices }) => Math.ceil(m / TILE) * Math.ceil(n / TILE) * slices * THREADS,
  /* wgsl */ `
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
        left[d][x] = select(0.0, real(p.a + min(corner.x + x, p.m - 1) * p.aRow + k * p.aColumn), inside);
        right[d][x] = select(0.0, real(p.b + k * p.bRow + min(corner.y + x, p.n - 1) * p.bColumn), inside);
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
      if (p.init != 0) { sum += real(p.init + i * p.initRow + j); }
      put(p.c + (slice * p.m + i) * p.n + j, select(p.slope * sum, sum, sum > 0));
    }
  }`,
);

/** A routine whose threads work alone. `body` sees its thread's number as `i`. */
function parallel<Name extends string>(
  args: Record<Name, ArgumentKind>,
  factors: readonly NoInfer<Name>[],
  body: string,
): Routine {
  const code = /* wgsl */ `
    fn run(group: i32, thread: i32) {
      let i = group * THREADS + thread;
      if (i >= ${factors.map((name) => `p.${name}`).join(" * ")}) { return; }
      ${body}
    }`;
  return routine(args, (values) => factors.reduce((product, name) => product * values[name], 1), code);
}

/** The entries of a row's list, and the lane of a thread that has one of each. */
const LIST_LANE = /* wgsl */ `
  let row = i / p.lanes; let lane = i % p.lanes;
  let first = integer(p.starts + row); let end = integer(p.starts + row + 1);`;

// prettier-ignore
export const ROUTINES: Record<RoutineName, Routine> = {
  matmul,
  leakyBackward: parallel({ gradient: P, y: P, count: I, slope: R }, ["count"], /* wgsl */ `
    if (real(p.y + i) <= 0) { put(p.gradient + i, p.slope * real(p.gradient + i)); }`),

  normalise: parallel({ out: P, x: P, rows: I, width: I, epsilon: R }, ["rows"], /* wgsl */ `
    let x = p.x + i * p.width;
    let r = inverseSqrt(dotOf(x, x, p.width) / f32(p.width) + p.epsilon);
    for (var j = 0; j < p.width; j++) { put(p.out + i * p.width + j, r * real(x + j)); }`),

  normaliseBackward: parallel({ dx: P, dy: P, x: P, rows: I, width: I, epsilon: R }, ["rows"], /* wgsl */ `
    let row = i * p.width;
    let r = inverseSqrt(dotOf(p.x + row, p.x + row, p.width) / f32(p.width) + p.epsilon);
    let along = r * r * r * dotOf(p.dy + row, p.x + row, p.width) / f32(p.width);
    for (var j = row; j < row + p.width; j++) { put(p.dx + j, real(p.dx + j) + r * real(p.dy + j) - along * real(p.x + j)); }`),

  listDots: parallel(
    { out: P, a: P, b: P, bStride: I, starts: P, items: P, rows: I, width: I, headSize: I, lanes: I, scale: R },
    ["rows", "lanes"], /* wgsl */ `${LIST_LANE}
    let head = lane * p.headSize;
    let size = select(0, p.headSize, head < p.width);
    for (var e = first; e < end; e++) {
      put(p.out + e * p.lanes + lane, p.scale * dotOf(p.a + row * p.width + head, p.b + integer(p.items + e) * p.bStride + head, size));
    }`),

  listSums: parallel(
    { out: P, outStride: I, x: P, xStride: I, shares: P, starts: P, items: P, entries: P, rows: I, width: I, headSize: I, lanes: I },
    ["rows", "width"], /* wgsl */ `
    let row = i / p.width; let j = i % p.width;
    let end = integer(p.starts + row + 1);
    var sum = 0.0;
    for (var e = integer(p.starts + row); e < end; e++) {
      var entry = e; var share = 1.0;
      if (p.entries != 0) { entry = integer(p.entries + e); }
      if (p.shares != 0) { share = real(p.shares + entry * p.lanes + j / p.headSize); }
      sum += share * real(p.x + integer(p.items + e) * p.xStride + j);
    }
    put(p.out + row * p.outStride + j, sum);`),

  listSoftmax: parallel({ scores: P, starts: P, rows: I, lanes: I }, ["rows", "lanes"], /* wgsl */ `${LIST_LANE}
    let scores = p.scores + lane;
    var top = real(scores + first * p.lanes);
    for (var e = first; e < end; e++) { top = max(top, real(scores + e * p.lanes)); }
    var total = 0.0;
    for (var e = first; e < end; e++) { total += exp(real(scores + e * p.lanes) - top); }
    for (var e = first; e < end; e++) { put(scores + e * p.lanes, exp(real(scores + e * p.lanes) - top) / total); }`),

  listSoftmaxBackward: parallel({ gradient: P, shares: P, starts: P, rows: I, lanes: I }, ["rows", "lanes"], /* wgsl */ `${LIST_LANE}
    var mean = 0.0;
    for (var e = first * p.lanes + lane; e < end * p.lanes; e += p.lanes) { mean += real(p.shares + e) * real(p.gradient + e); }
    for (var e = first * p.lanes + lane; e < end * p.lanes; e += p.lanes) { put(p.gradient + e, real(p.shares + e) * (real(p.gradient + e) - mean)); }`),

  logSoftmax: parallel(
    { logits: P, probabilities: P, entropies: P, rows: I, width: I, size: I, temperature: R },
    ["rows"], /* wgsl */ `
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

  logSoftmaxBackward: parallel(
    { out: P, logProbs: P, probabilities: P, entropies: P, tokens: P, byLogProb: P, byEntropy: P, rows: I, width: I },
    ["rows", "width"], /* wgsl */ `
    let row = i / p.width;
    let token = integer(p.tokens + row);
    let probability = real(p.probabilities + i);
    let byLogProb = real(p.byLogProb + row) * (f32(i % p.width == token) - probability);
    let byEntropy = real(p.byEntropy + row) * probability * (real(p.logProbs + i) + real(p.entropies + row));
    put(p.out + i, select(0.0, byLogProb - byEntropy, token >= 0));`),

  draw: parallel({ tokens: P, probabilities: P, noise: P, rows: I, width: I, size: I }, ["rows"], /* wgsl */ `
    let row = p.probabilities + i * p.width;
    var token = 0;
    for (var sum = real(row); sum <= real(p.noise + i) && token < p.size - 1; sum += real(row + token)) { token++; }
    memory[p.tokens + i] = token;`),

  follow: parallel(
    { tokens: P, nextPlaces: P, next: P, ids: P, idStride: I, firstId: I, place: I, rows: I },
    ["rows"], /* wgsl */ `
    if (integer(p.nextPlaces + i) == p.place) { memory[p.nextPlaces + i] = integer(p.next + integer(p.tokens + i)); }
    else { memory[p.tokens + i] = -1; }
    memory[p.ids + i * p.idStride] = p.firstId + integer(p.tokens + i);`),

  record: parallel(
    { scores: P, channel: I, tokens: P, logProbs: P, columns: I, entropies: P, hidden: P, critic: P, rows: I, width: I },
    ["rows"], /* wgsl */ `
    let token = integer(p.tokens + i);
    put(p.scores + i, f32(token));
    if (token < 0) { return; }
    put(p.scores + p.channel + i, real(p.logProbs + i * p.columns + token));
    put(p.scores + 2 * p.channel + i, real(p.entropies + i));
    put(p.scores + 3 * p.channel + i, dotOf(p.hidden + i * p.width, p.critic, p.width));`),
};

/** The whole module. Memory is integers, since a float buffer may flush small ones to zero. */
export function routineSource({ args, code }: Routine): string {
  const members = Object.entries(args).map(([name, kind]) => `${name}: ${kind === R ? "f32" : "i32"},`);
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
    ${code}

    @compute @workgroup_size(THREADS)
    fn main(
      @builtin(workgroup_id) group: vec3u,
      @builtin(num_workgroups) groups: vec3u,
      @builtin(local_invocation_index) thread: u32,
    ) {
      run(i32(group.y * groups.x + group.x), i32(thread));
    }`;
}
