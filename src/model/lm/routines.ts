/** All that the network asks of a device. It is written once over these, for the processor and for the GPU. */
import type { StoredTensor } from "./contract";

/** An array of floats or of integers on a device. No routine is given the same one twice. */
export type Buffer = number & { readonly isBuffer: true };

const HEADS = { heads: "int", kvHeads: "int", headDim: "int" } as const;
const LOW_RANK = { offset: "int", rank: "int", width: "int" } as const;

/**
 * Each routine's arguments, in order. A routine works on a number of items, which are rows unless it says otherwise.
 * A list of lists is one array: where each list starts in it, where the last one ends, and then their entries.
 */
export const ROUTINES = {
  /** out[i] = table[indices[i]], or += if `add` */
  gather: { out: "out", table: "floats", indices: "ints", width: "int", add: "int" },
  /** table[indices[i]] = x[i] */
  scatter: { table: "out", x: "floats", indices: "ints", width: "int" },
  /** out = gain·x·s, with s = 1 / √(mean x² + ε) */
  norm: { out: "out", x: "floats", gain: "floats", width: "int", epsilon: "float" },
  /** dx += s·(g − x·s²·mean(g·x)), with g = gain·dOut */
  normBack: { dx: "out", dOut: "floats", x: "floats", gain: "floats", width: "int", epsilon: "float" },
  /** Turns each pair (i, i + headDim/2) of each head by sign·θᵢ. A row of `angles` is the cosines, then the sines. */
  rotate: { x: "out", angles: "floats", heads: "int", headDim: "int", sign: "float" },
  /** out = gate·σ(gate)·up */
  swiglu: { out: "out", gate: "floats", up: "floats", width: "int" },
  swigluBack: { dGate: "out", dUp: "out", dOut: "floats", gate: "floats", up: "floats", width: "int" },
  /** low = scale·x·Wᵀ, where W is [rank, width] and starts at `offset` */
  project: { low: "out", x: "floats", weights: "floats", ...LOW_RANK, scale: "float" },
  /** y += low·W */
  expand: { y: "out", low: "floats", weights: "floats", ...LOW_RANK },
  /** dW += lowᵀ·x. An item is a row of dW. */
  outer: { gradient: "out", low: "floats", x: "floats", ...LOW_RANK, rows: "int" },
  /** out = softmax(q·Kᵀ / √d)·V, over the slots that `paths` lists for the row. An item is one head of a row. */
  attend: { out: "out", q: "floats", keys: "floats", values: "floats", paths: "ints", ...HEADS },
  /** Gives dq. For each entry of `paths` and each head, `shares` gets the attention and the slope by q·k. */
  attendBack: {
    dq: "out",
    shares: "out",
    dOut: "floats",
    q: "floats",
    keys: "floats",
    values: "floats",
    paths: "ints",
    ...HEADS,
  },
  /** Adds to dK and dV. An item is one head of a key, and `readers` lists the key's (row, entry of `paths`) pairs. */
  spread: {
    dKeys: "out",
    dValues: "out",
    shares: "floats",
    dOut: "floats",
    q: "floats",
    readers: "ints",
    ...HEADS,
  },
  /**
   * An item is a question: a row of logits, where its mask of allowed tokens starts (a bit for each), and a token.
   * In place of token −1 it draws one, or takes the likeliest if the uniform is negative. An answer is the token,
   * its log-probability, the entropy and log Σ e^z.
   */
  judge: {
    answers: "out",
    logits: "floats",
    questions: "ints",
    uniforms: "floats",
    masks: "ints",
    width: "int",
    inverseTemperature: "float",
  },
  /**
   * dLogits = Σ (a·(onehot − p) − b·p·(log p + H)) / T over a row's questions, which begin at `starts`. A question's
   * `slopes` are a, by the log-probability, and b, by the entropy.
   */
  judgeBack: {
    dLogits: "out",
    logits: "floats",
    questions: "ints",
    starts: "ints",
    masks: "ints",
    answers: "floats",
    slopes: "floats",
    width: "int",
    inverseTemperature: "float",
  },
} as const;

export type RoutineName = keyof typeof ROUTINES;

export type ArgumentsOf<Name extends RoutineName> = {
  readonly [Key in keyof (typeof ROUTINES)[Name]]: (typeof ROUTINES)[Name][Key] extends "int" | "float"
    ? number
    : Buffer;
};

/** A frozen matrix, in whatever form its device multiplies fastest. Rows past those stored are zeros. */
export interface Matrix {
  readonly outputs: number;
  readonly inputs: number;
  /** Takes whole rows as they are stored, beginning with row `first`. */
  fill(first: number, bytes: Uint8Array): void;
  /** out[i] = W[tokens[i]] */
  embed(out: Buffer, tokens: Buffer, rows: number): void;
  /** dx += dy·W */
  multiplyBack(dx: Buffer, dy: Buffer, rows: number): void;
}

/** y = x·Wᵀ, or y += x·Wᵀ. `y` has room for its rows rounded up to a multiple of 4. */
export interface Product {
  readonly y: Buffer;
  readonly matrix: Matrix;
  readonly add?: boolean;
}

export interface Device {
  readonly threads: number;
  /** Room for `count` floats or integers, for as long as the device lasts. */
  allocate(count: number): Buffer;
  write(buffer: Buffer, values: Float32Array | Int32Array): void;
  clear(buffer: Buffer, count: number): void;
  /** The first floats of some buffers, in one read-back. */
  read(parts: readonly (readonly [Buffer, count: number])[]): Promise<Float32Array[]>;
  matrix(outputs: number, inputs: number, dtype: StoredTensor["dtype"]): Matrix;
  /** Products of the same x, which is prepared once. */
  multiply(x: Buffer, rows: number, products: readonly Product[]): void;
  /** `cost` is about how many multiplications an item takes, by which a device may share the items out. */
  call<Name extends RoutineName>(name: Name, items: number, cost: number, args: ArgumentsOf<Name>): void;
  /** Resolves when all that was asked for has been done. */
  settle(): Promise<void>;
  dispose(): void;
}

export const DTYPES = ["bf16", "f16", "f32"] as const;

export const bytesOf = (dtype: StoredTensor["dtype"]): number => (dtype === "f32" ? 4 : 2);

export const roundUp = (count: number, multiple: number): number => Math.ceil(count / multiple) * multiple;
