import * as tf from "@tensorflow/tfjs-core";
import { beforeAll, describe, expect, it } from "vitest";
import { gaussian, stream } from "../../rl/random";
import { compactLayout } from "../compact/layout";
import { initialWeights } from "../engine";
import { freshState } from "../policy";
import { startEngines, type Engines } from ".";
import { forwardOperations } from "./products";

/** Odd sizes, and tokens that skip a place. */
const SHAPE = { fields: [3, 1, 17], next: [[1, 2, 1], Array<number>(9).fill(2), [3, 3]] };
const ADAM = { learningRate: 1e-3, criticLearningRate: 1e-2, beta1: 0.9, beta2: 0.95, weightDecay: 0.5, maxGradNorm: 1 }; // prettier-ignore

let engines: Engines;
beforeAll(async () => {
  engines = await startEngines();
});

function distance(actual: ArrayLike<number>, expected: ArrayLike<number>) {
  expect(actual.length).toBe(expected.length);
  const squares = (term: (i: number) => number) =>
    Array.from(expected).reduce((sum, _, i) => sum + term(i) ** 2, 0);
  return Math.sqrt(squares((i) => actual[i] - expected[i]) / squares((i) => expected[i]));
}

describe.each(["plain", "fixed", "peer"] as const)("the %s baseline", (name) => {
  it("samples, scores, differentiates and updates as the tuned path does", async () => {
    const random = stream(1, "baselines");
    const weights = initialWeights(SHAPE, random);
    const { critic } = compactLayout(SHAPE);
    for (let i = critic; i <= critic + 64; i++) weights[i] = 0.1 * gaussian(random);
    const policies = [engines[name]!, engines.tuned].map((engine) => engine(SHAPE, freshState(weights)));
    const [ours, tuned] = policies;
    const observations = Array.from({ length: 37 }, () => ({
      observation: SHAPE.fields.map((size) => Math.floor(random() * (size + 1)) - 1),
    }));

    const turns = await tuned.sample(observations, stream(2, "noise"), 0.7);
    const sampled = await ours.sample(observations, stream(2, "noise"), 0.7);
    expect(sampled.map((turn) => turn.reply)).toEqual(turns.map((turn) => turn.reply));
    for (const key of ["logProbs", "entropies", "values"] as const) {
      const [actual, expected] = [sampled, turns].map((each) => each.flatMap((turn) => turn[key]));
      expect(distance(actual, expected)).toBeLessThan(1e-5);
    }
    const cross = [observations.slice(0, 3), turns.slice(0, 4).map((turn) => turn.reply)] as const;
    expect(distance((await ours.crossScore(...cross)).flat(), (await tuned.crossScore(...cross)).flat())).toBeLessThan(1e-5); // prettier-ignore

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
  await engines.fixed(SHAPE, state).update(batch, ADAM);
  expect(transposed).toBe(0);
  await engines.plain(SHAPE, state).update(batch, ADAM);
  expect(transposed).toBeGreaterThan(0);
  stock.kernelFunc = kernelFunc;
});

it("counts the encoder's products once for equal observations", () => {
  const turns = [[0, 0, 0], [0, 0, 0], [1, 0, 0]].map((observation) => ({ observation, reply: [] })); // prettier-ignore
  const [encoding, decoding] = [128 * 128 + 128 * 96, 3 * 96 * 64 + 64 * (3 + 9 + 2)];
  expect(forwardOperations(SHAPE, turns)).toBe(2 * (2 * encoding + 3 * decoding));
});
