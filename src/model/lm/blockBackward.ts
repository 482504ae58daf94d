/** One decoder block, backward. Only the adapter gets a gradient. */
import { attentionBackward, type Attenders } from "../device/attention";
import { linear, linearBackward } from "../device/linear";
import type { Pointer } from "../device/routines";
import { headsOf, type Block, type Pass, type Tape } from "./block";
import type { Stack } from "./layout";

export interface BackwardPass extends Pass {
  readonly gradient: Pointer;
  /** Of the batch's nodes, up to this chunk's last. */
  readonly attenders: Attenders;
  /** Each row's number among the batch's nodes. */
  readonly ownKeys: Pointer;
}

/** Adds to the gradients of the stack's A and B, and gives the slope by what its matrices read. */
function projectBackward(pass: BackwardPass, block: Block, stack: Stack, x: Pointer, dy: Pointer): Pointer {
  const { device, rows, adapter, gradient } = pass;
  const { matrix } = block.stacks[stack];
  const [a, b] = adapter.layout.blocks.get(block.index)![stack];
  const [dx, dLow] = [device.temporary(rows * matrix.inputs), device.temporary(rows * a.outputs)];
  linearBackward(adapter, gradient, b, { x: linear(adapter, a, x, rows), dx: dLow, dy, rows, again: true });
  linearBackward(adapter, gradient, a, { x, dx, dy: dLow, rows, again: true });
  matrix.multiplyBackward(rows, dx, dy);
  return dx;
}

/**
 * Takes `dx` back through the block in place. `dCache` has the slopes by the keys and values of the batch's nodes.
 * Chunks that hold these rows' descendants must have gone before.
 */
export function backward(pass: BackwardPass, block: Block, tape: Tape, dCache: Pointer, dx: Pointer): void {
  const { device, rows, paths, architecture } = pass;
  const { hiddenSize, intermediateSize, heads, kvHeads, headDim, rmsNormEps } = architecture;
  const shape = headsOf(architecture);
  function throughNorm(stack: Stack, x: Pointer, dy: Pointer): void {
    const [normed, gain] = [device.temporary(rows * hiddenSize), block.stacks[stack].gain!];
    device.run.normalise(rows, normed, x, gain, hiddenSize, rmsNormEps);
    const dNormed = projectBackward(pass, block, stack, normed, dy);
    device.run.normaliseBackward(rows, dx, dNormed, x, gain, hiddenSize, rmsNormEps);
  }

  const [input, qkv, q, attended, middle, gateUp] = tape;
  const active = device.temporary(rows * intermediateSize);
  device.run.swiglu(rows, active, gateUp, intermediateSize);
  const dActive = projectBackward(pass, block, "down", active, dx);
  const dGateUp = device.temporary(rows * 2 * intermediateSize);
  device.run.swigluBackward(rows, dGateUp, dActive, gateUp, intermediateSize);
  throughNorm("gateUp", middle, dGateUp);

  // Attention is computed again, since keeping every block's would take too much memory.
  const [dq, attention] = [device.temporary(rows * heads * headDim), device.temporary(pass.entries * heads)];
  device.run.attend(rows * heads, 0, attention, 1, q, block.cache, ...paths, ...shape);
  const dy = projectBackward(pass, block, "o", attended, dx);
  attentionBackward(device, shape, paths, pass.attenders, {
    q,
    cache: block.cache,
    attention,
    dy,
    dq,
    dCache,
  });

  const [width, all] = [2 * kvHeads * headDim, heads + 2 * kvHeads];
  const [dKeys, dQkv] = [device.temporary(rows * width), device.temporary(rows * all * headDim)];
  device.run.gather(rows, dKeys, dCache, pass.ownKeys, width, width, 0);
  device.run.placeBackward(
    rows * all,
    dQkv,
    dq,
    dKeys,
    qkv,
    pass.angles,
    block.headGains,
    ...shape,
    rmsNormEps,
  );
  throughNorm("qkv", input, dQkv);
}
