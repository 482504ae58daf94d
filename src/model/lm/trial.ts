/** Times sampling on a blank model, by which a backend is chosen before a real one is loaded. */
import { freshState } from "../policy";
import type { Architecture, LanguageModel, LanguageNetwork, OpenOptions, Writer } from "./contract";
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

/** A model whose weights are all 0, which take as long as any others. A fifth of its blocks have an adapter. */
export async function openBlank(
  architecture: Architecture,
  options: OpenOptions,
): Promise<{ model: LanguageModel; network: LanguageNetwork }> {
  const bytes = async (from: number, to: number): Promise<Uint8Array> => new Uint8Array(to - from);
  const shapes = requiredTensors(architecture);
  const get = (name: string) =>
    shapes.has(name) ? ({ dtype: "bf16", shape: shapes.get(name)!, bytes } as const) : undefined;
  const model = await openModel(architecture, { get }, options);
  const shape = { trainedBlocks: architecture.layers / 5, rank: 8, scale: 2 };
  return {
    model,
    network: model.adapt(shape, freshState(new Float32Array(adapterLayout(architecture, shape).size))),
  };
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
  const { model, network } = await openBlank(TIMED, { backend, cacheTokens: 1024 });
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
