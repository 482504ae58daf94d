/** A byte address in a machine's memory. 0 is null. */
export type Pointer = 0 | (number & { readonly isPointer: true });

/** The address `count` floats further on. */
export function at(pointer: Pointer, count: number): Pointer {
  return (pointer + 4 * count) as Pointer;
}

/**
 * The arguments of every routine: `*name` is a pointer, `float name` a float, and any other an integer. The types
 * of the calls and the arguments of the shaders are both made from this. `simd/assembly` documents each routine.
 */
export const SIGNATURES = {
  matmul:
    "*c, m, n, k, *a, aRowStride, aColumnStride, *b, bRowStride, bColumnStride, *init, initStride, float slope",
  leakyBackward: "*gradient, *y, count, float slope",
  normalise: "*out, *x, rows, width, float epsilon",
  normaliseBackward: "*dx, *dy, *x, rows, width, float epsilon",
  listDots: "*out, *a, *b, bStride, *starts, *items, rows, width, headSize, lanes, float scale",
  listSums: "*out, outStride, *x, xStride, *scales, *starts, *items, *entries, rows, width, headSize, lanes",
  listSoftmax: "*scores, *starts, rows, lanes",
  listSoftmaxBackward: "*gradient, *attention, *starts, rows, lanes",
  logSoftmax: "*logits, *probabilities, *entropies, rows, width, size, float temperature",
  logSoftmaxBackward:
    "*out, *logProbs, *probabilities, *entropies, *tokens, *byLogProb, *byEntropy, rows, width",
  draw: "*tokens, *probabilities, *noise, rows, width, size",
  follow: "*tokens, *nextPlaces, *next, *ids, idStride, firstId, place, rows",
  record: "*scores, channel, *tokens, *logProbs, columns, *entropies, *hidden, *critic, rows, width",
} as const;

/** The routines that only WASM has. WebGPU does their work in fused shaders. */
export const WASM_SIGNATURES = {
  add: "*out, *x, count",
  addRow: "*out, *x, *row, rows, width, float slope",
  dotRows: "*out, *x, *row, float bias, rows, width",
  gatherAdd: "*out, *table, *indices, rows, width",
  scatterAdd: "*table, *x, *indices, rows, width",
  sumRows: "*out, *x, *scales, rows, width",
  adam: "*weights, *first, *second, *gradient, count, float gradientScale, float beta1, float beta2, float keep, float rate, float vScale, float epsilon",
} as const;

export type RoutineName = keyof typeof SIGNATURES;

type Arguments<Signature> = Signature extends `${infer First}, ${infer Rest}`
  ? [...Arguments<First>, ...Arguments<Rest>]
  : [Signature extends `*${string}` ? Pointer : number];

/** A typed function for each signature of a table. */
export type Routines<Table = typeof SIGNATURES> = {
  [Name in keyof Table]: (...args: Arguments<Table[Name]>) => void;
};

export function argumentsOf(signature: string): { name: string; kind: "pointer" | "float" | "integer" }[] {
  return signature.split(", ").map((text) => ({
    name: text.replace(/^(\*|float )/, ""),
    kind: text.startsWith("*") ? "pointer" : text.startsWith("float ") ? "float" : "integer",
  }));
}
