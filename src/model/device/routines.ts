/** The one table of what a device computes. Every network is written once, over these routines. */

/** An address in a device's memory, in bytes. 0 is null. */
export type Pointer = 0 | (number & { readonly isPointer: true });

/** The address `count` floats or integers further on. */
export function at(pointer: Pointer, count: number): Pointer {
  return (pointer + 4 * count) as Pointer;
}

// A call gives the number of items, which are rows unless it says otherwise, and then the arguments named here.
// `*name` points at floats and `#name` at integers, `out` marks what is written, and a bare name is an integer.
// What a call writes shares no allocation with its other arguments, since WebGPU forbids that.
// Widths are multiples of 4. `lists.ts` says what `starts`, `items` and `entries` are.

const COMMON = {
  /**
   * C = f(init + A·B), with f(x) = max(x, slope·x). C is [rows, n], and n is a multiple of 8. Strides make either
   * factor transposed. Row i of `init` is at i·initStride, a null one is zero, and with `add` it is C itself.
   */
  matmul:
    "out *c, n, k, *a, aRowStride, aColumnStride, *b, bRowStride, bColumnStride, *init, initStride, add, float slope",
  /** out[i] = table[indices[i]], or += with `add`. Null indices count up, a negative one reads zeros, and any width does. */
  gather: "out *out, *table, #indices, width, stride, add",
  /** out = gain·x·r, with r = 1 / √(mean x² + ε). A null gain is 1. */
  normalise: "out *out, *x, *gain, width, float epsilon",
  /** dx += r·g − r³·mean(g·x)·x, with g = gain·dy */
  normaliseBackward: "out *dx, *dy, *x, *gain, width, float epsilon",
  /**
   * out = softmax(q·Kᵀ / √headSize)·V, over the rows of the cache that the row's list names. Such a row holds keys
   * and then values. `attention` has room for each entry's heads, and with `keep` it is left holding the softmax.
   * `out` may then be null. An item is one head of a row.
   */
  attend: "out *out, out *attention, keep, *q, *cache, #starts, #items, heads, kvHeads, headSize",
  /** Gives dq, and the `slopes` by each q·k, laid out as `attention` is. An item is one head of a row. */
  attendBackward: "out *dq, out *slopes, *attention, *dy, *cache, #starts, #items, heads, kvHeads, headSize",
  /** Adds to the slopes by the cache. An item is one head of a key, whose list names the rows that attend to it. */
  spread: "out *dCache, *slopes, *attention, *dy, *q, #starts, #items, #entries, heads, kvHeads, headSize",
  /**
   * Clips the gradient and takes one AdamW step, as one item, unless the gradient is not finite. With c₁ and c₂ the
   * bias corrections:  m ← β₁·m + (1 − β₁)·g,  v ← β₂·v + (1 − β₂)·g²,  w ← (1 − rate·decay)·w − rate·c₁·m / (√(c₂·v) + ε)
   * `moments` is [2, size]. `squares` gets the squared lengths of the two parts of the gradient and of the new policy.
   */
  adam: "out *weights, out *moments, out *squares, *gradient, size, criticFrom, float learningRate, float criticLearningRate, float beta1, float beta2, float firstCorrection, float secondCorrection, float weightDecay, float maxGradNorm, float epsilon",
} as const;

/** Only the small policies call these. A negative token is blank. */
const SMALL = {
  /** out += Σ scales[i]·x[i]. Null scales are all 1. An item is four columns. */
  sumRows: "out *out, *x, *scales, rows, width",
  /** out[i] = f(x[i] + row), with f as in `matmul`. */
  addRow: "out *out, *x, *row, width, float slope",
  /** Takes a gradient back through the f whose output was y, in place. An item is four floats. */
  leakyBackward: "out *gradient, *y, float slope",
  /** out[i] = Σ x[item], over row i's list. */
  sumLists: "out *out, *x, #starts, #items, width",
  /** Turns the first `size` logits of a row into log-probabilities in place, and gives the probabilities and the entropy. */
  logSoftmax: "out *logits, out *probabilities, out *entropies, width, size, float temperature",
  /** out_j = a·(1[j = token] − p_j) − b·p_j·(ln p_j + H), with a by the log-probability and b by the entropy. */
  logSoftmaxBackward:
    "out *out, *logProbs, *probabilities, *entropies, #tokens, *byLogProb, *byEntropy, width",
  /**
   * A row whose next place is this one draws the first token at which the running sum of probabilities passes its
   * noise, and moves on to next[token]. Any other row is blank. Unless null, ids[2·row] gets `firstId + token`.
   */
  draw: "out #tokens, out #nextPlaces, out #ids, *probabilities, *noise, #next, width, size, place, firstId",
  /** Writes the token and, unless it is blank, its log-probability, entropy and value, `channel` floats apart. */
  record: "out *scores, channel, #tokens, *logProbs, columns, *entropies, *hidden, *critic, *bias, width",
} as const;

/** Only the language model calls these. Its products with frozen weights are a `Matrix`'s. */
const LANGUAGE = {
  /** table[indices[i]] = x[i] */
  scatter: "out *table, *x, #indices, width",
  /**
   * Parts a row of `qkv`. Its queries go to q, and its keys and values to the row of the cache that ends its list.
   * Queries and keys are normalised by the two `gains`, unless null, and each pair (i, i + headSize/2) is turned by θᵢ.
   * A row of `angles` is the cosines, then the sines. An item is one head of a row's keys, with its queries.
   */
  place:
    "out *q, out *cache, *qkv, *angles, *gains, #starts, #items, heads, kvHeads, headSize, float epsilon",
  /** `place` and then `attend`, where no row attends to another. */
  placeAndAttend:
    "out *out, out *attention, out *cache, *qkv, *angles, *gains, #starts, #items, heads, kvHeads, headSize, float epsilon",
  /** It overwrites dq, and dKeys, which has the rows' slopes by the cache. An item is one head of a row of `qkv`. */
  placeBackward:
    "out *dQkv, out *dq, out *dKeys, *qkv, *angles, *gains, heads, kvHeads, headSize, float epsilon",
  /** out = gate·σ(gate)·up, where a row of x is the gates and then the ups. */
  swiglu: "out *out, *x, width",
  swigluBackward: "out *dx, *dy, *x, width",
  /**
   * The softmax over a whole vocabulary, whose long tail it sums with care. An item is a question: a row of logits,
   * where its mask of allowed tokens starts (a bit for each), and a token. In place of token −1 it draws one, or takes
   * the likeliest if the uniform is negative. An answer is the token, its log-probability, the entropy and log Σ e^z.
   */
  judge: "out *answers, *logits, #questions, *uniforms, #masks, width, float inverseTemperature",
  /** Sums what `logSoftmaxBackward` gives, over T, for a row's questions. They begin at `starts`, with `slopes` a and b. */
  judgeBackward:
    "out *dLogits, *logits, #questions, #starts, #masks, *answers, *slopes, width, float inverseTemperature",
} as const;

export const SIGNATURES = { ...COMMON, ...SMALL, ...LANGUAGE };
export type RoutineName = keyof typeof SIGNATURES;

/** The routines that each family of networks calls, so that a GPU compiles no others. */
export const CALLED_BY = {
  small: Object.keys({ ...COMMON, ...SMALL }) as RoutineName[],
  language: Object.keys({ ...COMMON, ...LANGUAGE }) as RoutineName[],
};

type Arguments<Signature> = Signature extends `${infer First}, ${infer Rest}`
  ? [...Arguments<First>, ...Arguments<Rest>]
  : [Signature extends `${string}${"*" | "#"}${string}` ? Pointer : number];

export type Routines = {
  readonly [Name in RoutineName]: (items: number, ...args: Arguments<(typeof SIGNATURES)[Name]>) => void;
};

/** The routines of a device that runs any of them by name. */
export function routinesBy(call: (name: RoutineName, items: number, args: number[]) => void): Routines {
  const entries = (Object.keys(SIGNATURES) as RoutineName[]).map((name) => [
    name,
    (items: number, ...args: number[]) => call(name, items, args),
  ]);
  return Object.fromEntries(entries);
}

export interface Parameter {
  readonly name: string;
  readonly type: "f32" | "i32";
  /** Of a pointer. */
  readonly access?: "read" | "read_write";
}

export function parametersOf(signature: string): Parameter[] {
  return signature.split(", ").map((text) => {
    const [, written, mark, name] = /^(out )?([*#]|float )?(\w+)$/.exec(text)!;
    const access = mark?.length === 1 ? (written ? "read_write" : "read") : undefined;
    return { name, type: mark && mark !== "#" ? "f32" : "i32", access };
  });
}
