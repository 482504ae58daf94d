import { median } from "simple-statistics";
import { gaussian, stream } from "../../rl/random";
import { numbersOf, tinyCase } from "../lm/comparison";
import type { Architecture, WeightedPassage } from "../lm/contract";
import { openModel } from "../lm/open";
import { tinyModel } from "../lm/tiny";
import { openRandom, randomRollout, SMOLLM2_135M } from "../lm/trial";
import { freshState, type PolicyFactory, type PolicyShape } from "../policy";
import { samplePrompts, sampleWeights } from "../samples";
import { onWasm } from "../wasm";

const CHECKED_ROWS = 9;
/** Small enough that the tiny language models' vocabularies are split too. */
const SHARD_BYTES = 2 ** 13;
/** Rounding makes a sound GPU differ from WASM by far less than this, and a faulty one by far more. */
const TOLERANCE = 0.01;
/** Adam divides a gradient by its own size, which magnifies the rounding of those near 0. */
const MOVE_TOLERANCE = 0.2;
export const DISAGREEMENT = "the graphics card's numbers for this policy differ from WASM's";
export const ADAM = {
  learningRate: 1e-4,
  criticLearningRate: 1e-3,
  beta1: 0.9,
  beta2: 0.95,
  weightDecay: 0.01,
  maxGradNorm: 1,
};

type Results = Record<string, ArrayLike<number>>;

/** Runs every routine on the same seeded inputs, whatever the backend. */
async function exercise(factory: PolicyFactory, shape: PolicyShape, rows: number): Promise<Results> {
  const random = stream(0, "backend-check");
  const before = sampleWeights(shape, random);
  const prompts = samplePrompts(shape, rows, random);
  const policy = factory(shape, freshState(before), { temperature: 1.25 });
  try {
    const noise = (): number[] => shape.next.map(() => gaussian(random));
    const sampled = await policy.sample(prompts, random, 0.7);
    const scored = await policy.score(sampled);
    const both = (key: "reply" | "logProbs" | "entropies" | "values"): number[] =>
      [...sampled, ...scored].flatMap((turn) => turn[key]);
    const replies = sampled.slice(0, 6).map(({ reply }) => reply);
    const crossScores = (await policy.crossScore(prompts.slice(0, 5), replies)).flat();
    const weighted = sampled.map((turn) => ({
      ...turn,
      byLogProb: noise(),
      byEntropy: noise(),
      byValue: noise(),
    }));
    const gradient = await policy.gradient(weighted);
    const attention = (await policy.attention?.(sampled[rows - 1])) ?? [];
    const updates = [await policy.update(weighted, ADAM), await policy.update(weighted.slice(0, 3), ADAM)];
    const { weights, firstMoments, secondMoments } = await policy.save();
    return {
      tokens: both("reply"),
      logProbs: both("logProbs"),
      entropies: both("entropies"),
      values: both("values"),
      crossScores,
      attention: attention.flat(3),
      gradient,
      gradientNorms: updates.map((update) => update.gradientNorm),
      criticGradientNorms: updates.map((update) => update.criticGradientNorm),
      weightNorms: updates.map((update) => update.weightNorm),
      firstMoments,
      secondMoments,
      moves: weights.map((weight, i) => weight - before[i]),
    };
  } finally {
    policy.dispose();
  }
}

/** ‖actual − expected‖ / ‖expected‖ */
function relativeDistance(actual: ArrayLike<number>, expected: ArrayLike<number>): number {
  let [distance, length] = [0, Number.MIN_VALUE];
  for (let i = 0; i < expected.length; i++) {
    distance += (actual[i] - expected[i]) ** 2;
    length += expected[i] ** 2;
  }
  return Math.sqrt(distance / length);
}

function differences(actual: Results, expected: Results): Record<string, number> {
  return Object.fromEntries(
    Object.keys(expected).map((key) => [key, relativeDistance(actual[key], expected[key])]),
  );
}

/** How far the active backend is from WASM, for each thing that a small policy computes. */
export async function differencesFromWasm(
  factory: PolicyFactory,
  shape: PolicyShape,
  rows = CHECKED_ROWS,
): Promise<Record<string, number>> {
  const expected = await onWasm((wasm) => exercise(wasm, shape, rows));
  return differences(await exercise(factory, shape, rows), expected);
}

/** The same for the scores and the gradient of a tiny random language model. */
export async function languageDifferences(
  family: Architecture["family"] = "qwen3",
): Promise<Record<string, number>> {
  const { architecture, tensors } = tinyModel(family);
  async function numbersOn(backend: "wasm" | "webgpu"): Promise<Results> {
    const model = await openModel(architecture, tensors, {
      backend,
      threads: 1,
      cacheTokens: 1024,
      shardBytes: SHARD_BYTES,
    });
    return numbersOf(model, tinyCase(architecture)).finally(() => model.dispose());
  }
  return differences(await numbersOn("webgpu"), await numbersOn("wasm"));
}

/** A usual step, and what a software adapter manages in seconds. Its products keep their widths. */
const FULL = { architecture: SMOLLM2_135M, instruction: 150, problem: 20, reply: 20, steps: 3 };
const CUT_DOWN = {
  architecture: { ...SMOLLM2_135M, layers: 2, vocabSize: 2048 },
  instruction: 8,
  problem: 1,
  reply: 2,
  steps: 1,
};

export interface ModelComparison {
  readonly episodes: number;
  /** The median of some training steps. */
  readonly wasmMs: number;
  readonly webgpuMs?: number;
  readonly obstacle?: string;
  readonly differences: Readonly<Record<"logProbs" | "gradient", number>>;
}

/** Both backends score and differentiate what WebGPU samples from a random model. Then each takes some steps. */
export async function compareRandomModel(cutDown: boolean): Promise<ModelComparison> {
  const { architecture, steps, ...lengths } = cutDown ? CUT_DOWN : FULL;
  let sampled: WeightedPassage[] | undefined;
  async function tryOn(backend: "wasm" | "webgpu"): Promise<{ results: Results; ms: number }> {
    const { model, network } = await openRandom(architecture, { backend });
    try {
      sampled ??= await randomRollout(network, lengths, 0);
      const logProbs = (await network.score(sampled)).flatMap((scores) => scores.logProbs);
      const results = { logProbs, gradient: await network.gradient(sampled) };
      const times: number[] = [];
      for (let step = 1; step <= steps; step++) {
        const began = performance.now();
        await network.update(await randomRollout(network, lengths, step), ADAM);
        times.push(performance.now() - began);
      }
      return { results, ms: median(times) };
    } finally {
      model.dispose();
    }
  }
  const [webgpu, wasm] = [await tryOn("webgpu"), await tryOn("wasm")];
  const { logProbs, gradient } = differences(webgpu.results, wasm.results);
  return {
    episodes: sampled!.length,
    wasmMs: wasm.ms,
    ...(agree({ logProbs, gradient }) ? { webgpuMs: webgpu.ms } : { obstacle: DISAGREEMENT }),
    differences: { logProbs, gradient },
  };
}

export function agree({ moves = 0, ...others }: Record<string, number>): boolean {
  return moves <= MOVE_TOLERANCE && Object.values(others).every((difference) => difference <= TOLERANCE);
}
