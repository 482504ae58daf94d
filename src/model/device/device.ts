import { ADAM_EPSILON, type AdamAttributes } from "../optimiser";
import type { Pointer, Routines } from "./routines";
import type { Dtype } from "./stored";

export const roundUp = (count: number, multiple: number): number => Math.ceil(count / multiple) * multiple;

/** Spare memory is kept in sizes that are powers of two, so that it stays small however the batches vary. */
export const pooledSize = (count: number): number => 2 ** Math.ceil(Math.log2(Math.max(count, 1024)));

/** x·W, for a trained matrix. `weights` is the offset of W, which is inputs × outputs and row-major. */
export interface Linear {
  readonly inputs: number;
  readonly outputs: number;
  readonly weights: number;
}

export type LowRank = readonly [a: Linear, b: Linear];

/** y = n·Wᵀ + bias + n·A·B, where n is x, normalised if there is a `norm`. A device may fuse these as it likes. */
export interface Product {
  readonly rows: number;
  readonly y: Pointer;
  readonly x: Pointer;
  readonly norm?: { readonly gain: Pointer; readonly epsilon: number };
  readonly bias?: Pointer;
  readonly lowRank?: { readonly pair: LowRank; readonly weights: Pointer };
  /** Adds to what y holds. */
  readonly add?: boolean;
  /** y is half as wide, and gets the `swiglu` of the result. */
  readonly gated?: boolean;
}

/** A frozen matrix, in whatever form its device multiplies fastest. Rows past those filled are zeros. */
export interface Matrix {
  readonly outputs: number;
  readonly inputs: number;
  /** Takes whole rows as they are stored, beginning with row `first`. */
  fill(first: number, bytes: Uint8Array): void;
  /** out[i] = W[tokens[i]] */
  embed(rows: number, out: Pointer, tokens: Pointer): void;
  multiply(product: Product): void;
  /** dx += dy·W */
  multiplyBackward(rows: number, dx: Pointer, dy: Pointer): void;
}

/**
 * Memory and the routines that work on it, on the processor or on the GPU. Work is done in the order in which it
 * is asked for, though a GPU may not have begun it until something is read. Counts are of floats or integers.
 */
export abstract class Device {
  abstract readonly run: Routines;
  /** How many multiplications to ask for before waiting for them, so that a pause is never far off. */
  abstract readonly backlog: number;
  /** Whether copying a block's activations costs far less than computing them. On a GPU, each copy breaks a pass. */
  abstract readonly copiesCheaply: boolean;
  private readonly spare = new Map<number, Pointer[]>();
  private readonly temporaries: [Pointer, count: number][] = [];

  /** Room for as long as the device lasts. */
  abstract allocate(count: number): Pointer;
  abstract matrix(outputs: number, inputs: number, dtype: Dtype): Matrix;
  abstract write(to: Pointer, values: Float32Array | Int32Array | Uint8Array): void;
  abstract clear(to: Pointer, count: number): void;
  abstract copy(to: Pointer, from: Pointer, count: number): void;
  abstract read(from: Pointer, count: number): Promise<Float32Array>;
  /** Resolves when all that was asked for has been done. */
  abstract settle(): Promise<void>;
  abstract dispose(): void;

  /** Returns the function that ends the scope, and frees the temporaries that were taken in it. */
  beginScope(): () => void {
    const mark = this.temporaries.length;
    return () => {
      while (this.temporaries.length > mark) this.giveBack(...this.temporaries.pop()!);
    };
  }

  /** Room until the scope ends. Its contents are arbitrary. */
  temporary(count: number): Pointer {
    const pointer = this.borrow(count);
    this.temporaries.push([pointer, count]);
    return pointer;
  }

  zeros(count: number): Pointer {
    const pointer = this.temporary(count);
    this.clear(pointer, count);
    return pointer;
  }

  upload(values: Float32Array | Int32Array): Pointer {
    const pointer = this.temporary(values.length);
    this.write(pointer, values);
    return pointer;
  }

  /** The routine `adam`, on `size` weights. */
  adam(
    pointers: readonly [weights: Pointer, moments: Pointer, squares: Pointer, gradient: Pointer],
    size: number,
    given: AdamAttributes,
  ): void {
    const rates = [given.criticFrom, given.learningRate, given.criticLearningRate] as const;
    const betas = [given.beta1, given.beta2, given.firstCorrection, given.secondCorrection] as const;
    this.run.adam(
      1,
      ...pointers,
      size,
      ...rates,
      ...betas,
      given.weightDecay,
      given.maxGradNorm,
      ADAM_EPSILON,
    );
  }

  protected borrow(count: number): Pointer {
    const size = pooledSize(count);
    if (!this.spare.has(size)) this.spare.set(size, []);
    return this.spare.get(size)!.pop() ?? this.allocate(size);
  }

  protected giveBack(pointer: Pointer, count: number): void {
    this.spare.get(pooledSize(count))!.push(pointer);
  }
}
