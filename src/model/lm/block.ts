/** One decoder block, forward:  h = x + O·attend(norm x),  y = h + Down·swiglu(norm h). */
import { offsetsOf, type Adapter } from "./adapter";
import type { Architecture } from "./contract";
import type { Projection } from "./layout";
import type { Buffer } from "./routines";
import type { BlockWeights } from "./weights";
import type { Workspace } from "./workspace";

export interface Block extends BlockWeights {
  readonly index: number;
  /** The cache's tables, with a row for each slot. */
  readonly keys: Buffer;
  readonly values: Buffer;
}

/** What all blocks need to know of a chunk. */
export interface Pass {
  readonly architecture: Architecture;
  readonly work: Workspace;
  readonly adapter?: Adapter;
  readonly rows: number;
  readonly slots: Buffer;
  readonly angles: Buffer;
  readonly paths: Buffer;
  /** The length of `paths`. */
  readonly entries: number;
  /** 0, 1, 2, … and 0, 0, 0, …, with which `gather` copies rows and adds a bias. */
  readonly everyRow: Buffer;
  readonly firstRow: Buffer;
}

/** What the backward pass needs of the forward one. `q` is as attention reads it. */
export type Tape = Record<
  "input" | "normed" | "rawQ" | "rawK" | "q" | "attended" | "middle" | "mlpInput" | "gate" | "up" | "active",
  Buffer
>;

/** The multiplications that a row takes in a block's matrices. */
export function blockCost({ linears }: BlockWeights): number {
  return Object.values(linears).reduce((sum, { matrix }) => sum + matrix.outputs * matrix.inputs, 0);
}

export function gather(
  { work, rows }: Pick<Pass, "work" | "rows">,
  table: Buffer,
  indices: Buffer,
  width: number,
): Buffer {
  const out = work.rows(rows, width);
  work.device.call("gather", rows, width, { out, table, indices, width, add: 0 });
  return out;
}

export function norm(
  { work, architecture }: Pick<Pass, "work" | "architecture">,
  x: Buffer,
  gain: Buffer,
  rows: number,
  width: number,
): Buffer {
  const out = work.rows(rows, width);
  work.device.call("norm", rows, 4 * width, { out, x, gain, width, epsilon: architecture.rmsNormEps });
  return out;
}

/** scale·x·Wᵀ, for the matrix of the adapter that starts at `offset`. */
export function project({ work, rows, adapter }: Pass, x: Buffer, offset: number, width: number): Buffer {
  const { weights, rank, scale } = adapter!;
  const low = work.rows(rows, rank);
  work.device.call("project", rows, rank * width, { low, x, weights, offset, rank, width, scale });
  return low;
}

export function expand(
  { work, rows, adapter }: Pass,
  y: Buffer,
  low: Buffer,
  offset: number,
  width: number,
): void {
  const { weights, rank } = adapter!;
  work.device.call("expand", rows, rank * width, { y, low, weights, offset, rank, width });
}

/** y = W·x + bias + scale·B·A·x for each projection, in a new buffer or added `onto` one. */
function linear(
  pass: Pass,
  block: Block,
  x: Buffer,
  projections: readonly Projection[],
  onto?: Buffer,
): Buffer[] {
  const { work, rows, adapter } = pass;
  const products = projections.map((projection) => {
    const { matrix, bias } = block.linears[projection];
    return { projection, matrix, bias, y: onto ?? work.rows(rows, matrix.outputs), add: onto !== undefined };
  });
  work.device.multiply(x, rows, products);
  return products.map(({ projection, matrix: { inputs, outputs }, bias, y }) => {
    if (bias !== undefined)
      work.device.call("gather", rows, outputs, {
        out: y,
        table: bias,
        indices: pass.firstRow,
        width: outputs,
        add: 1,
      });
    if (adapter) {
      const { a, b } = offsetsOf(adapter, block.index, projection);
      expand(pass, y, project(pass, x, a, inputs), b, outputs);
    }
    return y;
  });
}

export function rotate(
  { work, rows, angles, architecture: { headDim } }: Pass,
  x: Buffer,
  heads: number,
  sign: 1 | -1,
): void {
  work.device.call("rotate", rows, 8 * heads * headDim, { x, angles, heads, headDim, sign });
}

/** Takes `x` through the block in place, and leaves its keys and values in the cache. */
export function forward(pass: Pass, block: Block, x: Buffer): Tape {
  const { work, rows, slots, paths, architecture } = pass;
  const { hiddenSize, intermediateSize, heads, kvHeads, headDim } = architecture;
  const { device } = work;
  const { keys, values, qNorm, kNorm } = block;

  const input = gather(pass, x, pass.everyRow, hiddenSize);
  const normed = norm(pass, x, block.attentionNorm, rows, hiddenSize);
  const [rawQ, rawK, v] = linear(pass, block, normed, [
    "self_attn.q_proj",
    "self_attn.k_proj",
    "self_attn.v_proj",
  ]);
  const q = qNorm === undefined ? rawQ : norm(pass, rawQ, qNorm, rows * heads, headDim);
  const k = kNorm === undefined ? rawK : norm(pass, rawK, kNorm, rows * kvHeads, headDim);
  rotate(pass, q, heads, 1);
  rotate(pass, k, kvHeads, 1);
  const width = kvHeads * headDim;
  device.call("scatter", rows, width, { table: keys, x: k, indices: slots, width });
  device.call("scatter", rows, width, { table: values, x: v, indices: slots, width });
  const attended = work.rows(rows, heads * headDim);
  const cost = (2 * headDim * pass.entries) / rows;
  device.call("attend", rows * heads, cost, {
    out: attended,
    q,
    keys,
    values,
    paths,
    heads,
    kvHeads,
    headDim,
  });
  linear(pass, block, attended, ["self_attn.o_proj"], x);

  const middle = gather(pass, x, pass.everyRow, hiddenSize);
  const mlpInput = norm(pass, x, block.mlpNorm, rows, hiddenSize);
  const [gate, up] = linear(pass, block, mlpInput, ["mlp.gate_proj", "mlp.up_proj"]);
  const active = work.rows(rows, intermediateSize);
  device.call("swiglu", rows, 16 * intermediateSize, { out: active, gate, up, width: intermediateSize });
  linear(pass, block, active, ["mlp.down_proj"], x);
  return { input, normed, rawQ, rawK, q, attended, middle, mlpInput, gate, up, active };
}
