/** One decoder block, forward:  h = x + O·attend(norm x),  y = h + Down·swiglu(norm h). */
import type { Heads } from "../device/attention";
import type { Device, Product } from "../device/device";
import type { UploadedLists } from "../device/lists";
import type { Pointer } from "../device/routines";
import type { DeviceAdapter } from "./adapter";
import type { Architecture } from "./contract";
import type { Stack } from "./layout";
import type { BlockWeights } from "./weights";

export interface Block extends BlockWeights {
  readonly index: number;
  /** For each slot, the keys and then the values. */
  readonly cache: Pointer;
}

/** What all blocks need to know of a chunk. */
export interface Pass {
  readonly architecture: Architecture;
  readonly device: Device;
  readonly adapter: DeviceAdapter;
  readonly rows: number;
  readonly slots: Pointer;
  readonly angles: Pointer;
  readonly paths: UploadedLists;
  /** The length of all paths together. */
  readonly entries: number;
  /** No row attends to another, as when each is the newest token of its reply. */
  readonly independent: boolean;
}

/** What the backward pass needs of the forward one. `q` is as attention reads it. */
export type Tape = readonly [
  input: Pointer,
  qkv: Pointer,
  q: Pointer,
  attended: Pointer,
  middle: Pointer,
  gateUp: Pointer,
];

export function tapeWidths({
  hiddenSize,
  intermediateSize,
  heads,
  kvHeads,
  headDim,
}: Architecture): number[] {
  const queries = heads * headDim;
  return [hiddenSize, queries + 2 * kvHeads * headDim, queries, queries, hiddenSize, 2 * intermediateSize];
}

export const headsOf = ({ heads, kvHeads, headDim }: Architecture): Heads => [heads, kvHeads, headDim];

/** The multiplications that a row takes in a block's matrices. */
export function blockCost({ stacks }: BlockWeights): number {
  return Object.values(stacks).reduce((sum, { matrix }) => sum + matrix.outputs * matrix.inputs, 0);
}

/** W·n + bias + scale·B·A·n, where n is x, normalised if the stack has a gain. It is added `onto` a buffer, or new. */
function project(
  { device, rows, adapter, architecture }: Pass,
  block: Block,
  stack: Stack,
  x: Pointer,
  { onto, gated }: { onto?: Pointer } & Pick<Product, "gated"> = {},
): Pointer {
  const { matrix, bias, gain } = block.stacks[stack];
  const y = onto ?? device.temporary((rows * matrix.outputs) / (gated ? 2 : 1));
  const pair = adapter.layout.blocks.get(block.index)?.[stack];
  const norm = gain === undefined ? undefined : { gain, epsilon: architecture.rmsNormEps };
  const lowRank = pair && { pair, weights: adapter.weights };
  matrix.multiply({ rows, y, x, norm, bias, lowRank, add: onto !== undefined, gated });
  return y;
}

/** Leaves the rows' keys and values in the cache. Where the rows are `independent`, q is not filled in. */
function attention(
  pass: Pass,
  { cache, headGains }: Block,
  qkv: Pointer,
  independent: boolean,
): Record<"q" | "attended", Pointer> {
  const { device, rows, paths, angles, architecture } = pass;
  const { heads, kvHeads, headDim, rmsNormEps } = architecture;
  const shape = headsOf(architecture);
  const placing = [cache, qkv, angles, headGains, ...paths, ...shape, rmsNormEps] as const;
  const [q, attended] = [0, 1].map(() => device.temporary(rows * heads * headDim));
  const endScope = device.beginScope();
  const scores = device.temporary(pass.entries * heads);
  if (independent) device.run.placeAndAttend(rows * kvHeads, attended, scores, ...placing);
  else {
    device.run.place(rows * kvHeads, q, ...placing);
    device.run.attend(rows * heads, attended, scores, 0, q, cache, ...paths, ...shape);
  }
  endScope();
  return { q, attended };
}

/** Takes `x` through the block in place. */
export function forward(pass: Pass, block: Block, x: Pointer): void {
  const { attended } = attention(pass, block, project(pass, block, "qkv", x), pass.independent);
  project(pass, block, "o", attended, { onto: x });
  project(pass, block, "down", project(pass, block, "gateUp", x, { gated: true }), { onto: x });
}

/** The same, for a backward pass. */
export function taped(pass: Pass, block: Block, x: Pointer): Tape {
  const { device, rows, architecture } = pass;
  const { hiddenSize, intermediateSize } = architecture;
  const [input, middle] = [device.temporary(rows * hiddenSize), device.temporary(rows * hiddenSize)];
  device.copy(input, x, rows * hiddenSize);
  const qkv = project(pass, block, "qkv", x);
  const { q, attended } = attention(pass, block, qkv, false);
  project(pass, block, "o", attended, { onto: x });
  device.copy(middle, x, rows * hiddenSize);
  const [gateUp, active] = [project(pass, block, "gateUp", x), device.temporary(rows * intermediateSize)];
  device.run.swiglu(rows, active, gateUp, intermediateSize);
  project(pass, block, "down", active, { onto: x });
  return [input, qkv, q, attended, middle, gateUp];
}
