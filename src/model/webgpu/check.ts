import { gaussian, stream } from "../../rl/random";
import { onWasm, type Engine } from "../engine";
import { freshState, type Policy, type PolicyShape, type Prompt, type ScoredTurn } from "../policy";
import { samplePrompts, sampleWeights } from "../samples";

/** Sokoban's sizes, with a first place whose last token skips the reasoning. */
const SHAPE: PolicyShape = {
  fields: new Array<number>(7).fill(16),
  next: [[1, 1, 1, 5], ...[48, 48, 48, 51, 4, 5].map((size, t) => new Array<number>(size).fill(t + 2))],
};
const [CHECKED_ROWS, TIMED_EPISODES, TIMED_TURNS, TIMINGS] = [9, 128, 3, 3];
/** No further timing begins after this long. */
const TIMING_MS = 1000;
export const ADAM = {
  learningRate: 1e-4,
  criticLearningRate: 1e-3,
  beta1: 0.9,
  beta2: 0.95,
  weightDecay: 0.01,
  maxGradNorm: 1,
};

export interface CheckResult {
  /** The largest relative difference from WASM, of anything that a policy computes. */
  readonly difference: number;
  /** The policy's share of a training step of 128 episodes, at its quickest. */
  readonly stepMs: number;
}

async function withPolicy<Result>(
  engine: Engine,
  shape: PolicyShape,
  rows: number,
  job: (policy: Policy, prompts: Prompt[], weights: Float32Array) => Promise<Result>,
): Promise<Result> {
  const random = stream(0, "backend-check");
  const weights = sampleWeights(shape, random);
  const policy = engine(shape, freshState(weights));
  try {
    return await job(policy, samplePrompts(shape, rows, random), weights);
  } finally {
    policy.dispose();
  }
}

/** Runs every kernel on the same seeded inputs, whatever the engine. */
function exercise(
  engine: Engine,
  shape: PolicyShape,
  rows: number,
): Promise<Record<string, ArrayLike<number>>> {
  return withPolicy(engine, shape, rows, async (policy, prompts, before) => {
    const random = stream(0, "backend-check-noise");
    const noise = (): number[] => shape.next.map(() => gaussian(random));
    const sampled = await policy.sample(prompts, random, 0.7);
    const scored = await policy.score(sampled);
    const both = (key: "reply" | "logProbs" | "entropies" | "values"): number[] =>
      [...sampled, ...scored].flatMap((turn) => turn[key]);
    const replies = sampled.slice(0, 6).map(({ reply }) => reply);
    const crossScores = (await policy.crossScore(prompts.slice(0, 5), replies)).flat();
    const weighted = sampled.map((turn) => ({ ...turn, byLogProb: noise(), byEntropy: noise(), byValue: noise() })); // prettier-ignore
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
  });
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

/** How far the active engine is from WASM, for each thing that a policy computes. */
export async function differencesFromWasm(
  engine: Engine,
  shape: PolicyShape,
  rows: number,
  wasmUrl?: string,
): Promise<Record<string, number>> {
  const expected = await onWasm((wasm) => exercise(wasm, shape, rows), wasmUrl);
  const actual = await exercise(engine, shape, rows);
  return Object.fromEntries(
    Object.keys(expected).map((key) => [key, relativeDistance(actual[key], expected[key])]),
  );
}

function timeStep(engine: Engine): Promise<number> {
  return withPolicy(engine, SHAPE, TIMED_EPISODES, async (policy, prompts) => {
    const random = stream(0, "backend-check-noise");
    let quickest = Infinity;
    const enough = performance.now() + TIMING_MS;
    for (let timing = 0; timing < TIMINGS && performance.now() < enough; timing++) {
      const start = performance.now();
      const turns: ScoredTurn[] = [];
      for (let turn = 0; turn < TIMED_TURNS; turn++) turns.push(...(await policy.sample(prompts, random)));
      await policy.update(turns.map((turn) => ({ ...turn, byLogProb: turn.logProbs })), ADAM); // prettier-ignore
      quickest = Math.min(quickest, performance.now() - start);
    }
    return quickest;
  });
}

/** The start-up check: is the active engine right, and how quick is it? */
export async function checkEngine(engine: Engine, wasmUrl?: string): Promise<CheckResult> {
  const differences = await differencesFromWasm(engine, SHAPE, CHECKED_ROWS, wasmUrl);
  return { difference: Math.max(...Object.values(differences)), stepMs: await timeStep(engine) };
}
