/** One decoder block, backward. Only the adapter gets a gradient. */
import { offsetsOf } from "./adapter";
import { expand, gather, project, rotate, type Block, type Pass, type Tape } from "./block";
import type { Projection } from "./layout";
import type { Buffer } from "./routines";

export interface BackwardPass extends Pass {
  readonly gradient: Buffer;
  /** For each of the batch's first `keyCount` nodes, the rows of this chunk that attend to it. */
  readonly readers: Buffer;
  readonly keyCount: number;
  /** Each row's number among the batch's nodes. */
  readonly ownKeys: Buffer;
}

/** The loss's slopes by a block's keys and values, with a row for each of the batch's nodes. */
export type KeySlopes = Record<"dKeys" | "dValues", Buffer>;

export function normBack(
  { work, architecture }: Pick<Pass, "work" | "architecture">,
  buffers: Record<"dx" | "dOut" | "x" | "gain", Buffer>,
  rows: number,
  width: number,
): Buffer {
  work.device.call("normBack", rows, 8 * width, { ...buffers, width, epsilon: architecture.rmsNormEps });
  return buffers.dx;
}

/** Adds to the gradients of A and B of projections that read the same x, and gives dx. */
function linearBack(
  pass: BackwardPass,
  block: Block,
  x: Buffer,
  slopes: readonly [Projection, dy: Buffer][],
): Buffer {
  const { work, rows, gradient } = pass;
  const { rank } = pass.adapter!;
  const { inputs } = block.linears[slopes[0][0]].matrix;
  const dx = work.zeros(rows, inputs);
  const outer = (offset: number, low: Buffer, wide: Buffer, width: number): void =>
    work.device.call("outer", rank, rows * width, { gradient, low, x: wide, offset, rank, width, rows });
  for (const [projection, dy] of slopes) {
    const { matrix } = block.linears[projection];
    const { a, b } = offsetsOf(pass.adapter!, block.index, projection);
    const dLow = project(pass, dy, b, matrix.outputs);
    outer(a, dLow, x, inputs);
    outer(b, project(pass, x, a, inputs), dy, matrix.outputs);
    matrix.multiplyBack(dx, dy, rows);
    expand(pass, dx, dLow, a, inputs);
  }
  return dx;
}

/** Takes `dx` back through the block in place. Chunks that hold these rows' descendants must have gone before. */
export function backward(
  pass: BackwardPass,
  block: Block,
  tape: Tape,
  { dKeys, dValues }: KeySlopes,
  dx: Buffer,
): void {
  const { work, rows, paths, readers, architecture } = pass;
  const { hiddenSize, intermediateSize, heads, kvHeads, headDim } = architecture;
  const { device } = work;
  const { keys, values } = block;
  const { q, gate, up } = tape;

  const dActive = linearBack(pass, block, tape.active, [["mlp.down_proj", dx]]);
  const [dGate, dUp] = [work.rows(rows, intermediateSize), work.rows(rows, intermediateSize)];
  device.call("swigluBack", rows, 16 * intermediateSize, {
    dGate,
    dUp,
    dOut: dActive,
    gate,
    up,
    width: intermediateSize,
  });
  const dMlpInput = linearBack(pass, block, tape.mlpInput, [
    ["mlp.gate_proj", dGate],
    ["mlp.up_proj", dUp],
  ]);
  normBack(pass, { dx, dOut: dMlpInput, x: tape.middle, gain: block.mlpNorm }, rows, hiddenSize);

  const dOut = linearBack(pass, block, tape.attended, [["self_attn.o_proj", dx]]);
  const [dq, shares] = [work.rows(rows, heads * headDim), work.floats(2 * heads * pass.entries)];
  const sizes = { heads, kvHeads, headDim };
  const cost = 3 * headDim * heads * pass.entries;
  const [queryCount, keyCount] = [rows * heads, pass.keyCount * kvHeads];
  device.call("attendBack", queryCount, cost / queryCount, {
    dq,
    shares,
    dOut,
    q,
    keys,
    values,
    paths,
    ...sizes,
  });
  device.call("spread", keyCount, cost / keyCount, { dKeys, dValues, shares, dOut, q, readers, ...sizes });
  const [dk, dv] = [dKeys, dValues].map((table) => gather(pass, table, pass.ownKeys, kvHeads * headDim));

  const toRaw = (slope: Buffer, x: Buffer, count: number, gain?: Buffer): Buffer => {
    rotate(pass, slope, count, -1);
    if (gain === undefined) return slope;
    return normBack(
      pass,
      { dx: work.zeros(rows * count, headDim), dOut: slope, x, gain },
      rows * count,
      headDim,
    );
  };
  const dNormed = linearBack(pass, block, tape.normed, [
    ["self_attn.q_proj", toRaw(dq, tape.rawQ, heads, block.qNorm)],
    ["self_attn.k_proj", toRaw(dk, tape.rawK, kvHeads, block.kNorm)],
    ["self_attn.v_proj", dv],
  ]);
  normBack(pass, { dx, dOut: dNormed, x: tape.input, gain: block.attentionNorm }, rows, hiddenSize);
}
