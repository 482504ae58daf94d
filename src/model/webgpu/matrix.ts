/** A frozen matrix on the GPU. It stays in the type that it was stored in, and its product is written for few rows. */
import { roundUp, type Matrix, type Product } from "../device/device";
import { at, type Pointer } from "../device/routines";
import { bytesOf, DTYPES, type Dtype } from "../device/stored";
import { SIGMOID } from "./language";
import { each, shader, type Arguments, type Dispatcher } from "./shader";

const THREADS = 128;
/** A product of 32 rows is cut until it has this many workgroups, which is enough to keep a laptop's card busy. */
const BUSY_GROUPS = 128;

/** Four neighbouring weights of a row, in one load. `dtype` is a place in `DTYPES`. */
const FOUR = /* wgsl */ `
  fn four(row: i32, column: i32) -> vec4f {
    let at = (row * p.inputs + column) / 4;
    if (p.dtype == 2) { return bitcast<vec4f>(vec4u(stored[2 * at], stored[2 * at + 1])); }
    let words = stored[at];
    if (p.dtype == 1) { return vec4f(unpack2x16float(words.x), unpack2x16float(words.y)); }
    return bitcast<vec4f>((words.xxyy << vec4u(16, 0, 16, 0)) & vec4u(0xffff0000));
  }`;

const EMBED = shader("embed", "out *out, #tokens, #stored, dtype, inputs, first, count", {
  types: { out: "array<vec4f>", stored: "array<vec2u>" },
  helpers: FOUR,
  body: /* wgsl */ `
    let row = tokens[item] - p.first;
    if (row < 0 || row >= p.count) { return; }
    ${each("i", "p.inputs / 4")} { out[item * p.inputs / 4 + i] = four(row, 4 * i); }`,
});

const SIGNATURE =
  "out *y, *x, #stored, *gain, *bias, *low, *trained, float epsilon, dtype, inputs, depth, columns, xStride, xFirst, yStride, rank, backward, add, gated, down, across";

/**
 * y = x·Wᵀ, or x·W going `backward`, or x·`trained` where nothing is stored, with all that a `Product` may ask beside.
 * A workgroup has `down` × `across` cells of four rows by four columns. The threads of a cell, its lanes, share the sum.
 */
const PRODUCT = shader("product", SIGNATURE, {
  threads: THREADS,
  types: { x: "array<vec4f>", gain: "array<vec4f>", stored: "array<vec2u>" },
  groups: (rows, { columns, down, across }) => Math.ceil(rows / 4 / down) * Math.ceil(columns / 4 / across),
  helpers: /* wgsl */ `
    ${FOUR}
    ${SIGMOID}
    var<workgroup> sumParts: array<mat4x4f, THREADS>;
    var<workgroup> squareParts: array<vec4f, THREADS>;

    fn trainedRow(row: i32, columns: vec4i) -> vec4f {
      let at = row * p.columns + columns;
      return vec4f(trained[at.x], trained[at.y], trained[at.z], trained[at.w]);
    }

    // Each column of the result is one k, from this one on.
    fn weightsAt(k: i32, c: vec4i) -> mat4x4f {
      if (p.stored < 0) { return mat4x4f(trainedRow(k, c), trainedRow(k + 1, c), trainedRow(k + 2, c), trainedRow(k + 3, c)); }
      if (p.backward != 0) { return mat4x4f(four(k, c.x), four(k + 1, c.x), four(k + 2, c.x), four(k + 3, c.x)); }
      return transpose(mat4x4f(four(c.x, k), four(c.y, k), four(c.z, k), four(c.w, k)));
    }`,
  body: /* wgsl */ `
    let lanes = THREADS / (p.down * p.across);
    let lane = t % lanes; let cell = t / lanes;
    let tilesAcross = (p.columns / 4 + p.across - 1) / p.across;
    let firstRow = 4 * (item / tilesAcross * p.down + cell / p.across);
    let quad = item % tilesAcross * p.across + cell % p.across;
    // A gated cell has two gates and their two ups.
    let columns = select(4 * quad + vec4i(0, 1, 2, 3), 2 * quad + vec4i(0, 1, p.columns / 2, p.columns / 2 + 1), p.gated != 0);
    let inside = firstRow < p.itemCount && 4 * quad < p.columns;
    let rows = (min(firstRow + vec4i(0, 1, 2, 3), vec4i(p.itemCount - 1)) * p.xStride + p.xFirst) / 4;
    var sums = mat4x4f();
    var squares = vec4f(0);
    for (var k = lane; inside && k < p.depth / 4; k += lanes) {
      var xs = mat4x4f(x[rows.x + k], x[rows.y + k], x[rows.z + k], x[rows.w + k]);
      if (p.gain >= 0) {
        squares += vec4f(dot(xs[0], xs[0]), dot(xs[1], xs[1]), dot(xs[2], xs[2]), dot(xs[3], xs[3]));
        let g = gain[k];
        xs = mat4x4f(g * xs[0], g * xs[1], g * xs[2], g * xs[3]);
      }
      sums += weightsAt(4 * k, columns) * xs;
    }
    sumParts[t] = sums;
    squareParts[t] = squares;
    workgroupBarrier();
    for (var i = lane; inside && i < min(4, p.itemCount - firstRow); i += lanes) {
      let row = firstRow + i;
      var sum = vec4f(0); var squared = 0.0;
      for (var other = t - lane; other < t - lane + lanes; other++) { sum += sumParts[other][i]; squared += squareParts[other][i]; }
      if (p.gain >= 0) { sum *= inverseSqrt(squared / f32(p.depth) + p.epsilon); }
      if (p.bias >= 0) { sum += vec4f(bias[columns.x], bias[columns.y], bias[columns.z], bias[columns.w]); }
      for (var r = 0; r < p.rank; r++) { sum += low[row * p.rank + r] * trainedRow(r, columns); }
      if (p.gated != 0) { sum = vec4f(sum.x * sigmoid(sum.x) * sum.z, sum.y * sigmoid(sum.y) * sum.w, 0, 0); }
      for (var j = 0; j < select(4, 2, p.gated != 0); j++) {
        let at = row * p.yStride + columns[j];
        y[at] = sum[j] + select(0.0, y[at], p.add != 0);
      }
    }`,
});

export const MATRIX_SHADERS = [EMBED, PRODUCT];

/**
 * The widest tile that leaves enough workgroups, where each lane still has a sum worth taking. It keeps its 32 rows
 * for as long as it can, so that a weight is read once. Since it is chosen for 32 rows however many there are, a
 * row's result does not depend on its batch.
 */
function tileFor(columns: number, depth: number): Record<"down" | "across", number> {
  let [down, across] = [8, 4];
  const lanes = (): number => THREADS / down / across;
  while (((8 / down) * columns) / 4 / across < BUSY_GROUPS && 16 * lanes() <= depth && lanes() < THREADS) {
    if (across > 1) across /= 2;
    else down /= 2;
  }
  return { down, across };
}

export class ShardedMatrix implements Matrix {
  /** Rows `first` up to `first + count`. A vocabulary's matrix can be larger than WebGPU lets one binding be. */
  private readonly shards: readonly { stored: Pointer; first: number; count: number }[];
  private readonly rowBytes: number;
  private readonly dtype: number;

  constructor(
    private readonly device: Dispatcher,
    readonly outputs: number,
    readonly inputs: number,
    dtype: Dtype,
    shardBytes: number,
  ) {
    [this.dtype, this.rowBytes] = [DTYPES.indexOf(dtype), inputs * bytesOf(dtype)];
    const most = roundUp(shardBytes / this.rowBytes - 3, 4);
    this.shards = Array.from({ length: Math.ceil(outputs / most) }, (_, shard) => {
      const [first, count] = [shard * most, Math.min(most, outputs - shard * most)];
      return { stored: device.allocate((count * this.rowBytes) / 4), first, count };
    });
  }

  fill(row: number, bytes: Uint8Array): void {
    const { rowBytes } = this;
    for (const { stored, first, count } of this.shards) {
      const [from, to] = [Math.max(row, first), Math.min(row + bytes.length / rowBytes, first + count)];
      if (from >= to) continue;
      const own = bytes.subarray((from - row) * rowBytes, (to - row) * rowBytes);
      this.device.write(at(stored, ((from - first) * rowBytes) / 4), own);
    }
  }

  embed(rows: number, out: Pointer, tokens: Pointer): void {
    for (const { stored, first, count } of this.shards)
      this.device.dispatch(EMBED, rows, [out, tokens, stored, this.dtype, this.inputs, first, count]);
  }

  multiply({ rows, y, x, norm, bias, lowRank, add, gated }: Product): void {
    const { device, outputs, inputs } = this;
    if (this.shards.length > 1 && (bias || lowRank || gated))
      throw new Error("One of this model's blocks is too large for the graphics card.");
    const endScope = device.beginScope();
    const reading = { x, ...norm, depth: inputs, xStride: inputs };
    let adapted = {};
    if (lowRank) {
      const [a, b] = lowRank.pair.map(({ weights }) => at(lowRank.weights, weights));
      const rank = lowRank.pair[0].outputs;
      const low = device.temporary(rows * rank);
      this.product(rows, { ...reading, y: low, trained: a, columns: rank, yStride: rank });
      adapted = { low, trained: b, rank };
    }
    const writing = { bias, add: add ? 1 : 0, gated: gated ? 1 : 0, yStride: outputs / (gated ? 2 : 1) };
    for (const { stored, first, count } of this.shards)
      this.product(rows, { ...reading, ...writing, ...adapted, y: at(y, first), stored, columns: count });
    endScope();
  }

  multiplyBackward(rows: number, dx: Pointer, dy: Pointer): void {
    const { outputs, inputs } = this;
    const flow = { y: dx, x: dy, columns: inputs, xStride: outputs, yStride: inputs, backward: 1, add: 1 };
    for (const { stored, first, count } of this.shards)
      this.product(rows, { ...flow, stored, depth: count, xFirst: first });
  }

  /** Takes the shader's arguments by name. What is not given is 0, or null. */
  private product(rows: number, given: Partial<Arguments>): void {
    const all = {
      ...given,
      dtype: this.dtype,
      inputs: this.inputs,
      ...tileFor(given.columns!, given.depth!),
    };
    const args = PRODUCT.parameters.map(({ name }) => all[name as keyof typeof all] ?? 0);
    this.device.dispatch(PRODUCT, rows, args);
  }
}
