import * as tf from "@tensorflow/tfjs-core";
import { beforeAll, describe, expect, it } from "vitest";
import { gaussian, stream } from "../../rl/random";
import { initialWeights } from "../networks";
import { freshState } from "../policy";
import { samplePrompts, sampleWeights } from "../samples";
import { startFactories, type Factories } from ".";
import { forwardOperations, repeatedTokenShare } from "./products";

/** Odd sizes, and tokens that skip a place. */
const SHAPE = { fields: [3, 1, 17], next: [[1, 2, 1], Array<number>(9).fill(2), [3, 3]] };
const transformer = (turns: number) => ({ ...SHAPE, transformer: { layers: 2, width: 16, heads: 2, turns } });
const ADAM = {
  learningRate: 1e-3,
  criticLearningRate: 1e-2,
  beta1: 0.9,
  beta2: 0.95,
  weightDecay: 0.5,
  maxGradNorm: 1,
};

let factories: Factories;
beforeAll(async () => {
  factories = await startFactories();
});

function distance(actual: ArrayLike<number>, expected: ArrayLike<number>) {
  expect(actual.length).toBe(expected.length);
  const squares = (term: (i: number) => number) =>
    Array.from(expected).reduce((sum, _, i) => sum + term(i) ** 2, 0);
  return Math.sqrt(squares((i) => actual[i] - expected[i]) / squares((i) => expected[i]));
}

describe.each(["plain", "fixed", "peer"] as const)("the %s baseline", (name) => {
  it.each([
    ["the compact policy", SHAPE],
    ["a transformer", transformer(1)],
    ["a transformer with a transcript", transformer(3)],
  ])("samples, scores, differentiates and updates %s as the tuned path does", async (_, shape) => {
    const random = stream(1, "baselines");
    const weights = sampleWeights(shape, random);
    const policies = [factories[name]!, factories.tuned].map((factory) =>
      factory(shape, freshState(weights)),
    );
    const [ours, tuned] = policies;
    const prompts = samplePrompts(shape, 37, random);

    const turns = await tuned.sample(prompts, stream(2, "noise"), 0.7);
    const sampled = await ours.sample(prompts, stream(2, "noise"), 0.7);
    expect(sampled.map((turn) => turn.reply)).toEqual(turns.map((turn) => turn.reply));
    for (const pair of [
      [sampled, turns],
      [await ours.score(sampled), await tuned.score(turns)],
    ]) {
      for (const key of ["logProbs", "entropies", "values"] as const) {
        const [actual, expected] = pair.map((each) => each.flatMap((turn) => turn[key]));
        expect(distance(actual, expected)).toBeLessThan(1e-5);
      }
    }
    const cross = [prompts.slice(0, 3), turns.slice(0, 4).map((turn) => turn.reply)] as const;
    expect(
      distance((await ours.crossScore(...cross)).flat(), (await tuned.crossScore(...cross)).flat()),
    ).toBeLessThan(1e-5);

    const noise = () => SHAPE.next.map(() => gaussian(random));
    const batch = turns.map((turn) => ({
      ...turn,
      byLogProb: noise(),
      byEntropy: noise(),
      byValue: noise(),
    }));
    expect(distance(await ours.gradient(batch), await tuned.gradient(batch))).toBeLessThan(1e-5);

    for (let i = 0; i < 2; i++) {
      const [actual, expected] = [await ours.update(batch, ADAM), await tuned.update(batch, ADAM)];
      expect(distance(Object.values(actual), Object.values(expected))).toBeLessThan(1e-4);
    }
    const [moved, expected] = [await ours.save(), await tuned.save()].map((state) =>
      state.weights.map((weight, i) => weight - weights[i]),
    );
    expect(distance(moved, expected)).toBeLessThan(1e-2);
    for (const policy of policies) policy.dispose();
  });
});

it("transposes first in its own back-propagation, and in nobody else's", async () => {
  const stock = tf.getKernel(tf.BatchMatMul, "wasm");
  const { kernelFunc } = stock;
  let transposed = 0;
  stock.kernelFunc = (call) => {
    if (call.attrs!.transposeA || call.attrs!.transposeB) transposed++;
    return kernelFunc(call);
  };
  const state = freshState(initialWeights(SHAPE, stream(1, "weights")));
  const batch = [{ observation: [0, 0, 0], reply: [0, 0, 0], byLogProb: [1, 1, 1] }];
  await factories.fixed(SHAPE, state).update(batch, ADAM);
  expect(transposed).toBe(0);
  await factories.plain(SHAPE, state).update(batch, ADAM);
  expect(transposed).toBeGreaterThan(0);
  stock.kernelFunc = kernelFunc;
});

it("counts the encoder's products once for equal observations", () => {
  const turns = [
    [0, 0, 0],
    [0, 0, 0],
    [1, 0, 0],
  ].map((observation) => ({ observation, reply: [] }));
  const [encoding, decoding] = [128 * 128 + 128 * 96, 3 * 96 * 64 + 64 * (3 + 9 + 2)];
  expect(forwardOperations(SHAPE, turns)).toBe(2 * (2 * encoding + 3 * decoding));
});

it("counts the tokens that repeat the beginning of an earlier turn", () => {
  // Each is 3 fields, the start and 2 tokens of its reply. The second repeats 5 of them, and the third 1.
  const turns = [
    [
      [0, 0, 0],
      [0, 0, 0],
    ],
    [
      [0, 0, 0],
      [0, 1, 0],
    ],
    [
      [0, -1, 0],
      [0, 0, 0],
    ],
  ].map(([observation, reply]) => ({ observation, reply }));
  expect(repeatedTokenShare(transformer(1), turns)).toBeCloseTo(6 / 18);
});
