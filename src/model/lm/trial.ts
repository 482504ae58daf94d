/** Times a model of random weights, by which backends are compared without a real one. */
import { stream } from "../../rl/random";
import { freshState } from "../policy";
import type {
  Architecture,
  LanguageModel,
  LanguageNetwork,
  OpenOptions,
  WeightedPassage,
  Writer,
} from "./contract";
import { adapterLayout, requiredTensors } from "./layout";
import { openModel } from "./open";

export const SMOLLM2_135M: Architecture = {
  family: "llama",
  vocabSize: 49152,
  hiddenSize: 576,
  intermediateSize: 1536,
  layers: 30,
  heads: 9,
  kvHeads: 3,
  headDim: 64,
  rmsNormEps: 1e-5,
  ropeTheta: 100_000,
  tieWordEmbeddings: true,
  maxPositions: 8192,
};

/** A third of it loads in a moment, and keeps the shapes of its products. */
const TIMED: Architecture = { ...SMOLLM2_135M, layers: 10, vocabSize: 16384 };
const [ROWS, TIMED_TOKENS] = [32, 4];

/** Random values in bf16. Their number is prime, so the rows of a matrix that repeats them all differ. */
const POOL_SIZE = 65_521;
const BF16_ONE = 0x3f80;

/** A fifth of its blocks have an adapter. */
export async function openRandom(
  architecture: Architecture,
  options: OpenOptions,
): Promise<{ model: LanguageModel; network: LanguageNetwork }> {
  const random = stream(0, "random-model");
  const small = (length: number): Float32Array => Float32Array.from({ length }, () => (random() - 0.5) / 10);
  const pool = Uint16Array.from(new Uint32Array(small(POOL_SIZE).buffer), (bits) => bits >>> 16);
  const tensors = [...requiredTensors(architecture)].map(([name, shape]) => {
    const start = Math.floor(random() * POOL_SIZE);
    async function bytes(from: number, to: number): Promise<Uint8Array> {
      const values = new Uint16Array((to - from) / 2).fill(BF16_ONE);
      for (let i = 0, next = (start + from / 2) % POOL_SIZE; shape[1] && i < values.length; next = 0) {
        values.set(pool.subarray(next, next + values.length - i), i);
        i += POOL_SIZE - next;
      }
      return new Uint8Array(values.buffer);
    }
    return [name, { dtype: "bf16", shape, bytes }] as const;
  });
  const model = await openModel(architecture, new Map(tensors), options);
  const shape = { trainedBlocks: Math.ceil(architecture.layers / 5), rank: 8, scale: 2 };
  return { model, network: model.adapt(shape, freshState(small(adapterLayout(architecture, shape).size))) };
}

/** How many tokens all prompts share, how many are a group's own, and how many a reply has. */
export type Lengths = Readonly<Record<"instruction" | "problem" | "reply", number>>;

/** Samples 8 × 4 replies, and gives their tokens random credit. */
export async function randomRollout(
  network: LanguageNetwork,
  { instruction, problem, reply }: Lengths,
  step: number,
): Promise<WeightedPassage[]> {
  const writers = Array.from({ length: ROWS }, (_, row): Writer => {
    const random = stream(step, "random-reply", row);
    return {
      prompt: [...Array(instruction).keys(), ...Array(problem).fill(ROWS * step + (row >> 2))],
      next: ({ length }) => (length < reply ? { draw: "any", uniform: random() } : undefined),
    };
  });
  const random = stream(step, "random-credit");
  const replies = await network.sample(writers);
  return replies.map((passage) => ({ ...passage, byLogProb: passage.tokens.map(() => random() - 0.5) }));
}

/** Replies of this length to 32 different prompts. */
export function writersOf(promptLength: number, tokens: number): Writer[] {
  return Array.from({ length: ROWS }, (_, row) => ({
    prompt: Array(promptLength).fill(row),
    next: ({ length }) => (length < tokens ? { draw: "any", uniform: 0.5 } : undefined),
  }));
}

/** The time of a token, after two to warm up. */
export async function msAToken(backend: OpenOptions["backend"]): Promise<number> {
  const { model, network } = await openRandom(TIMED, { backend, cacheTokens: 1024 });
  try {
    await network.sample(writersOf(1, 2));
    const began = performance.now();
    // Longer prompts part from all that is in the cache, but for their first token.
    await network.sample(writersOf(2, TIMED_TOKENS));
    return (performance.now() - began) / TIMED_TOKENS;
  } finally {
    model.dispose();
  }
}
