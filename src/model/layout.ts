import { gaussian, type Random } from "../rl/random";
import type { Linear } from "./device/device";

/** x·W + b. `bias` is an offset into the flat weight vector too. */
export interface Dense extends Linear {
  readonly bias: number;
}

/** One matrix of the flat weight vector. Columns past `used` are padding, and stay 0. */
export interface Block {
  readonly offset: number;
  readonly rows: number;
  readonly columns: number;
  readonly used: number;
  /** The standard deviation of its first values. */
  readonly scale: number;
}

/** One place of a reply. */
export interface Place {
  /** Its number of tokens. `head.outputs` is that, padded. */
  readonly size: number;
  readonly next: readonly number[];
  /** The last layer, which gives this place's logits. */
  readonly head: Dense;
}

/** What the layouts of all networks have in common. */
export interface Layout {
  readonly places: readonly Place[];
  /** How many turns its context holds, the present one included. */
  readonly turns: number;
  /** Where the critic's weights begin. They come last, and start at 0. */
  readonly critic: number;
  readonly blocks: readonly Block[];
  readonly size: number;
}

/** The kernels work on eight columns at a time. */
export function padded(columns: number): number {
  return Math.ceil(columns / 8) * 8;
}

/** Lays matrices end to end in one vector, so that clipping, Adam and checkpoints each see one tensor. */
export class Allocator {
  readonly blocks: Block[] = [];
  size = 0;

  matrix(rows: number, used: number, scale: number): number {
    const block = { offset: this.size, rows, columns: padded(used), used, scale };
    this.blocks.push(block);
    this.size += rows * block.columns;
    return block.offset;
  }

  dense(inputs: number, outputs: number, scale = (3 * inputs) ** -0.5): Dense {
    const weights = this.matrix(inputs, outputs, scale);
    return { inputs, outputs: padded(outputs), weights, bias: this.matrix(1, outputs, 0) };
  }
}

export function randomWeights({ blocks, size }: Layout, random: Random): Float32Array {
  const weights = new Float32Array(size);
  for (const { offset, rows, columns, used, scale } of blocks) {
    for (let i = 0; i < rows * columns; i++)
      if (i % columns < used) weights[offset + i] = scale * gaussian(random);
  }
  return weights;
}

/** The flat vector, from each block's values without their padding. A block that has none is zeros. */
export function flatten(
  { blocks, size }: Layout,
  valuesOf: (block: number) => Float32Array | undefined,
): Float32Array {
  const flat = new Float32Array(size);
  blocks.forEach(({ offset, rows, columns, used }, block) => {
    const values = valuesOf(block);
    for (let i = 0; values && i < rows; i++)
      flat.set(values.subarray(i * used, (i + 1) * used), offset + i * columns);
  });
  return flat;
}
