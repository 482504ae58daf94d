import { sum } from "simple-statistics";
import { beforeAll, describe, expect, it } from "vitest";
import { gaussian, stream } from "../rl/random";
import { compactLayout } from "./compact/layout";
import { layoutOf } from "./networks";
import { freshState, type PolicyFactory, type PolicyShape } from "./policy";
import { samplePrompts, sampleWeights } from "./samples";
import { startPlainWasm, startWasm, tensorMemory } from "./wasm";

const chain = (sizes: number[]) => sizes.map((size, t) => Array<number>(size).fill(t + 1));
const SHAPES: Record<string, PolicyShape> = {
  "Sokoban's sizes": { fields: Array(7).fill(16), next: chain([4, 48, 48, 48, 51, 4, 5]) },
  "odd sizes": { fields: [3, 1, 17], next: chain([1, 9, 2, 67]) },
  "replies that skip places": { fields: [5], next: [[1, 2, 4], [2, 3, 3, 4, 2], [3, 4], [4, 4, 4]] }, // prettier-ignore
};
SHAPES["a transformer"] = {
  ...SHAPES["Sokoban's sizes"],
  transformer: { layers: 2, width: 64, heads: 4, turns: 1 },
};
SHAPES["an odd transformer with a transcript"] = {
  ...SHAPES["replies that skip places"],
  transformer: { layers: 3, width: 120, heads: 6, turns: 3 },
};
SHAPES["the smallest transformer"] = {
  ...SHAPES["odd sizes"],
  transformer: { layers: 1, width: 8, heads: 1, turns: 2 },
};
const ADAM = {
  learningRate: 1e-3,
  criticLearningRate: 1e-2,
  beta1: 0.9,
  beta2: 0.95,
  weightDecay: 0.01,
  maxGradNorm: 1,
};

const factories: Record<string, PolicyFactory> = {};
beforeAll(async () => {
  factories.tuned = await startWasm();
  factories.plain = await startPlainWasm();
});

const weightsFor = (shape: PolicyShape) => sampleWeights(shape, stream(1, "weights"));
const promptsFor = (shape: PolicyShape, rows: number) =>
  samplePrompts(shape, rows, stream(2, "observations"));

/** The largest difference, relative to the largest expected value. */
function error(actual: ArrayLike<number>, expected: ArrayLike<number>) {
  expect(actual.length).toBe(expected.length);
  let [worst, scale] = [0, 1e-9];
  for (let i = 0; i < expected.length; i++) {
    worst = Math.max(worst, Math.abs(actual[i] - expected[i]));
    scale = Math.max(scale, Math.abs(expected[i]));
  }
  return worst / scale;
}

describe.each(Object.entries(SHAPES))("the SIMD kernels against plain ops: %s", (_, shape) => {
  it.each(shape.transformer ? [1, 7, 41] : [1, 7, 401])("agree on %i rows", async (rows) => {
    const [tuned, plain] = [factories.tuned, factories.plain].map((make) =>
      make(shape, freshState(weightsFor(shape))),
    );
    const observations = promptsFor(shape, rows);
    const [ours, theirs] = [
      await tuned.sample(observations, stream(3, "noise"), 0.7),
      await plain.sample(observations, stream(3, "noise"), 0.7),
    ];
    expect(ours.map((turn) => turn.reply)).toEqual(theirs.map((turn) => turn.reply));
    for (const [a, b] of [
      [ours, theirs],
      [await tuned.score(ours), await plain.score(ours)],
    ]) {
      for (const key of ["logProbs", "entropies", "values"] as const) {
        expect(
          error(
            a.flatMap((turn) => turn[key]),
            b.flatMap((turn) => turn[key]),
          ),
        ).toBeLessThan(1e-5);
      }
    }

    const replies = ours.slice(0, 20).map((turn) => turn.reply.map((token, t) => (t < 3 ? token : -1)));
    const prompts = observations.slice(0, 5);
    expect(
      error(
        (await tuned.crossScore(prompts, replies)).flat(),
        (await plain.crossScore(prompts, replies)).flat(),
      ),
    ).toBeLessThan(1e-5);

    const random = stream(4, "derivatives");
    const noise = () => shape.next.map(() => gaussian(random));
    const weighted = ours.map((turn) => ({
      ...turn,
      byLogProb: noise(),
      byEntropy: noise(),
      byValue: noise(),
    }));
    expect(error(await tuned.gradient(weighted), await plain.gradient(weighted))).toBeLessThan(1e-4);
    for (let i = 0; i < 2; i++) {
      const [a, b] = [await tuned.update(weighted, ADAM), await plain.update(weighted, ADAM)];
      for (const key of ["gradientNorm", "criticGradientNorm", "weightNorm"] as const) {
        expect(a[key] / b[key]).toBeCloseTo(1, 3);
      }
    }
    const [a, b] = [await tuned.save(), await plain.save()];
    expect(error(a.firstMoments, b.firstMoments)).toBeLessThan(5e-3);
    expect(a.weights.filter((w, i) => Math.abs(w - b.weights[i]) > 2e-5).length).toBeLessThan(
      a.weights.length / 200,
    );
    tuned.dispose();
    plain.dispose();
  });
});

describe.each(["tuned", "plain"])("a %s policy", (name) => {
  it.each(["odd sizes", "the smallest transformer"])(
    "divides its logits by its temperature everywhere: %s",
    async (sizes) => {
      const shape = SHAPES[sizes];
      const weights = weightsFor(shape);
      const warm = (at = weights) => factories[name](shape, freshState(at), { temperature: 2 });
      const [policy, usual] = [warm(), factories[name](shape, freshState(weights))];
      const prompts = promptsFor(shape, 5);
      const turns = await policy.sample(prompts, stream(3, "noise"));
      const numbers = (scored) =>
        scored.flatMap((turn) => [turn.logProbs, turn.entropies, turn.values].flat());

      // The kernels divide the logits themselves when one call asks for a temperature.
      expect(error(numbers(turns), numbers(await usual.sample(prompts, stream(3, "noise"), 2)))).toBeLessThan(
        1e-5,
      );
      expect(await policy.sample(prompts, stream(3, "noise"), 0.5)).toEqual(
        await usual.sample(prompts, stream(3, "noise"), 0.5),
      );
      expect(error(numbers(await policy.score(turns)), numbers(turns))).toBeLessThan(1e-5);
      const [[crossed]] = await policy.crossScore([prompts[0]], [turns[0].reply]);
      expect(crossed).toBeCloseTo(sum([...turns[0].logProbs]), 4);

      // Central differences along the gradient, in the heads, which are scaled, and in the rest, which is not.
      const weighted = turns.map((turn) => ({ ...turn, byLogProb: [1, 1, 1, 1], byEntropy: [3, 3, 3, 3] }));
      const gradient = await policy.gradient(weighted);
      const { places } = layoutOf(shape);
      const inHead = (i) => places.some(({ head }) => i >= head.weights && i < head.bias + head.outputs);
      const heads = gradient.map((g, i) => (g !== 0 && inHead(i) ? g : 0));
      const lengthOf = (x) => Math.sqrt(x.reduce((total, g) => total + g * g, 0));
      for (const part of [heads, gradient.map((g, i) => g - heads[i])]) {
        const length = lengthOf(part);
        const lossAt = async (move) => {
          const scored = await warm(weights.map((w, i) => w + (move * part[i]) / length)).score(turns);
          return sum(scored.flatMap((turn) => turn.logProbs.map((x, t) => x + 3 * turn.entropies[t])));
        };
        expect(((await lossAt(0.005)) - (await lossAt(-0.005))) / 0.01 / length).toBeCloseTo(1, 1);
      }
      expect((await policy.update(weighted, ADAM)).gradientNorm / lengthOf(gradient)).toBeCloseTo(1, 3);
    },
  );

  function withLogits(logits: number[]) {
    const shape = { fields: [1], next: chain([logits.length]) };
    const layout = compactLayout(shape);
    const weights = new Float32Array(layout.size);
    weights.set(logits, layout.places[0].head.bias);
    return factories[name](shape, freshState(weights));
  }

  it("samples [0.1, 0.9] as such in every row, the first too", async () => {
    const policy = withLogits([Math.log(0.1), Math.log(0.9)]);
    const ones = [0, 0, 0];
    for (let draw = 0; draw < 500; draw++) {
      (await policy.sample(Array(3).fill({ observation: [0] }), stream(5, "noise", draw))).forEach(
        (turn, i) => (ones[i] += turn.reply[0]),
      );
    }
    for (const count of ones) expect(Math.abs(count / 500 - 0.9)).toBeLessThan(0.04);
  });

  it("gives a lone allowed token probability 1, no entropy and a zero gradient", async () => {
    const policy = withLogits([-0.03]);
    const [turn] = await policy.sample([{ observation: [0] }], stream(1, "noise"));
    expect([turn.reply[0], Math.abs(turn.logProbs[0]), Math.abs(turn.entropies[0])]).toEqual([0, 0, 0]);
    const gradient = await policy.gradient([{ ...turn, byLogProb: [1], byEntropy: [1] }]);
    expect(gradient.every((g) => g === 0)).toBe(true);
  });

  it("keeps its weights when a gradient is not finite", async () => {
    const policy = withLogits([0.5, -0.5]);
    const before = await policy.save();
    const { gradientNorm } = await policy.update([{ observation: [0], reply: [1], byLogProb: [NaN] }], ADAM);
    expect(gradientNorm).toBeNaN();
    expect((await policy.save()).weights).toEqual(before.weights);
  });

  it("leaves the places that a token jumps over blank", async () => {
    const shape = SHAPES["replies that skip places"];
    const turns = await factories[name](shape, freshState(weightsFor(shape))).sample(
      promptsFor(shape, 60),
      stream(1, "noise"),
    );
    for (const { reply } of turns) {
      const visited = [];
      for (let t = 0; t < 4; t = shape.next[t][reply[t]]) visited.push(t);
      expect(reply.flatMap((token, t) => (token < 0 ? [] : t))).toEqual(visited);
    }
    expect(turns.some(({ reply }) => reply.includes(-1))).toBe(true);
  });

  it.each(["odd sizes", "the smallest transformer"])(
    "holds as many tensors after 100 cycles of update, save and load as before: %s",
    async (sizes) => {
      const shape = SHAPES[sizes];
      const policy = factories[name](shape, freshState(weightsFor(shape)));
      const before = tensorMemory();
      for (let cycle = 0; cycle < 100; cycle++) {
        const turns = await policy.sample(promptsFor(shape, 2), stream(1, "noise", cycle));
        await policy.update(
          turns.map((turn) => ({ ...turn, byLogProb: [1, 1, 1, 1] })),
          ADAM,
        );
        policy.load(await policy.save());
      }
      expect(tensorMemory()).toEqual(before);
    },
  );
});
