import { readFileSync } from "node:fs";
import { describe, expect, it, onTestFinished } from "vitest";
import { stream } from "../../rl/random";
import { freshState } from "../policy";
import { differences, numbersOf, tinyCase } from "./comparison";
import type { Move, OpenOptions, Writer } from "./contract";
import { adapterLayout } from "./layout";
import { openModel } from "./open";
import { FAMILIES, tinyModel, type TinyModel } from "./tiny";

const ADAM = {
  learningRate: 0.01,
  criticLearningRate: 0.02,
  beta1: 0.9,
  beta2: 0.95,
  weightDecay: 0,
  maxGradNorm: 1,
};

async function open({ architecture, tensors }: TinyModel = tinyModel("qwen3"), options: OpenOptions = {}) {
  const model = await openModel(architecture, tensors, { threads: 1, ...options });
  onTestFinished(() => model.dispose());
  const tried = tinyCase(architecture);
  return { model, tried, ...tried, network: model.adapt(tried.shape, freshState(tried.weights)) };
}

/** Writes `length` free tokens, is made to write two, and then chooses among three. */
function writer(prompt: readonly number[], length: number, seed = length): Writer {
  const random = stream(seed, "writer");
  const next = ({ length: written }: readonly number[]): Move | undefined => {
    if (written === length) return { force: [5, 6] };
    if (written > length + 2) return undefined;
    return { draw: written < length ? "any" : { among: [7, 100, 300] }, uniform: random() };
  };
  return { prompt, next };
}

describe("against transformers and PEFT", () => {
  // With the small cache, episodes push each other out of it, and the gradient is taken in several batches.
  it.each(FAMILIES.flatMap((family) => [[family, 2048] as const, [family, 230] as const]))(
    "%s has their scores and gradients over several turns, with a cache of %i tokens",
    async (family, cacheTokens) => {
      const { model, tried, shape } = await open(tinyModel(family), { cacheTokens });
      const theirs = JSON.parse(readFileSync(new URL(`fixtures/${family}.json`, import.meta.url), "utf8"));
      const found = differences(model.architecture, shape, await numbersOf(model, tried), theirs);
      for (const [name, difference] of Object.entries(found))
        expect(difference, name).toBeLessThan(name === "gradient" ? 0.002 : 0.005);
    },
  );
});

describe("the same bits", () => {
  it("come from any number of threads", async () => {
    const wide = tinyModel("qwen2", { hiddenSize: 136, intermediateSize: 264, headDim: 32, vocabSize: 1000 });
    const results = [];
    for (const threads of [1, 3]) {
      const { model, tried } = await open(wide, { threads });
      expect(model.threads).toBe(threads);
      results.push(await numbersOf(model, tried));
    }
    expect(results[1]).toEqual(results[0]);
  });

  it("come from sampling and from scoring one reply in an empty cache", async () => {
    const { network, passages } = await open();
    const replies = await network.sample(
      [0, 3, 9].map((length, i) => writer(passages[i].prompt, length)),
      { temperature: 0.7 },
    );
    expect(replies.map(({ tokens }) => tokens.length)).toEqual([3, 6, 12]);
    for (const { logProbs, entropies, values, ...passage } of replies) {
      expect([7, 100, 300]).toContain(passage.tokens.at(-1));
      const fresh = await open();
      expect(await fresh.network.score([passage], { temperature: 0.7 })).toEqual([
        { logProbs, entropies, values },
      ]);
    }
  });

  it("come after an update as from its saved state, while a fork shares the model", async () => {
    const { model, network, passages, shape, weights } = await open();
    const fork = model.adapt(shape, freshState(weights));
    const before = await fork.score(passages);
    await network.update(passages, ADAM);
    const after = await network.score(passages);
    expect(after).not.toEqual(before);
    expect(await fork.score(passages)).toEqual(before);

    const fresh = await open();
    fresh.network.load(await network.save());
    expect(await fresh.network.score(passages)).toEqual(after);
    await Promise.all([network, fresh.network].map((each) => each.update(passages, ADAM)));
    expect(await fresh.network.save()).toEqual(await network.save());
  });

  it("come from a gradient whether sampling kept all, some or none of its work", async () => {
    const { model, network, passages } = await open();
    const replies = await network.sample([3, 9].map((length, i) => writer(passages[i].prompt, length)));
    const sampled = replies.map((reply) => ({ ...reply, byLogProb: reply.logProbs }));
    const fresh = await open();
    async function spared(weighted) {
      const [kept, computed] = await Promise.all(
        [{ model, network }, fresh].map(async (each) => {
          await each.network.score(weighted);
          const before = each.model.multiplications();
          const gradient = await each.network.gradient(weighted);
          return { gradient, cost: each.model.multiplications() - before };
        }),
      );
      expect(kept.gradient).toEqual(computed.gradient);
      return { share: 1 - kept.cost / computed.cost, count: computed.cost - kept.cost };
    }
    // All of the forward pass is spared, which is as much as the backward one.
    const { share, count } = await spared(sampled);
    expect(share).toBe(0.5);
    // With another passage in the chunk, only that one's is computed.
    expect((await spared([...sampled, passages.at(-1)])).count).toBe(count);
  });

  it("come after a call was given up, which moves no weight", async () => {
    const { model, network, passages, tried, weights } = await open();
    const between = () => Promise.reject(new Error("Stopped."));
    await expect(network.update(passages, ADAM, { between })).rejects.toThrow("Stopped.");
    expect(await network.save()).toEqual(freshState(weights));
    expect(await numbersOf(model, tried)).toEqual(await numbersOf((await open()).model, tried));
  });

  it.each(["f16", "f32"] as const)("come from the same values stored as %s", async (dtype) => {
    const [plain, other] = [tinyModel("qwen2"), tinyModel("qwen2")];
    for (const [name, { shape, bytes }] of plain.tensors) {
      // Values too small for a normal f16 become 0 in both.
      const halves = new Uint16Array((await bytes(0, Infinity)).buffer).map((bits) =>
        (bits & 0x7fff) < 113 << 7 ? 0 : bits,
      );
      const recast =
        dtype === "f32"
          ? Uint32Array.from(halves, (bits) => bits << 16)
          : halves.map((bits) => bits && (bits & 0x8000) | (((bits & 0x7fff) - (112 << 7)) << 3));
      const reader = (array) => async (from, to) => new Uint8Array(array.buffer).subarray(from, to);
      plain.tensors.set(name, { dtype: "bf16", shape, bytes: reader(halves) });
      other.tensors.set(name, { dtype, shape, bytes: reader(recast) });
    }
    const [first, second] = [await open(plain), await open(other)];
    expect(await second.network.score(first.passages)).toEqual(await first.network.score(first.passages));
  });
});

describe("the network", () => {
  it("draws each token as often as its probability says, and the likeliest at temperature 0", async () => {
    const { network } = await open();
    const draws = 2000;
    const once = (uniform: number): Writer => ({
      prompt: [1, 2],
      next: ({ length }) => (length ? undefined : { draw: "any", uniform }),
    });
    const replies = await network.sample(Array.from({ length: draws }, (_, i) => once((i + 0.5) / draws)));
    const likeliest = await network.likeliest([1, 2], 301);
    for (const { token, logProb } of likeliest)
      expect(
        Math.abs(replies.filter(({ tokens }) => tokens[0] === token).length - draws * Math.exp(logProb)),
      ).toBeLessThan(1.01);
    const [greedy] = await network.sample([once(0.99)], { temperature: 0 });
    expect(greedy.tokens).toEqual([likeliest[0].token]);
    expect(greedy.logProbs[0]).toBeCloseTo(likeliest[0].logProb, 5);
  });

  it("cross-scores each reply under each prompt", async () => {
    const { network, passages } = await open();
    const [prompts, replies] = [passages.slice(0, 3).map(({ prompt }) => prompt), passages.slice(4, 6)];
    const matrix = await network.crossScore(prompts, replies);
    const fresh = await open();
    for (const [i, reply] of replies.entries()) {
      const scores = await fresh.network.score(prompts.map((prompt) => ({ ...reply, prompt })));
      expect(matrix[i]).toEqual(scores.map(({ logProbs }) => logProbs.reduce((sum, each) => sum + each)));
    }
  });

  it("moves each weight by its rate in Adam's first step, and none for a gradient that is not finite", async () => {
    const { model, network, passages, shape, weights } = await open();
    const broken = [{ ...passages[0], byLogProb: passages[0].tokens.map(() => NaN) }];
    expect((await network.update(broken, ADAM)).gradientNorm).toBeNaN();
    expect(await network.save()).toEqual(freshState(weights));

    const { critic } = adapterLayout(model.architecture, shape);
    const gradient = await network.gradient(passages);
    const { gradientNorm } = await network.update(passages, ADAM);
    expect(gradientNorm).toBeCloseTo(Math.hypot(...gradient.subarray(0, critic)), 3);
    const moved = (await network.save()).weights;
    for (const [i, rate] of [
      [0, 0.01],
      [critic - 1, 0.01],
      [critic, 0.02],
      [weights.length - 1, 0.02],
    ])
      expect(moved[i] - weights[i]).toBeCloseTo(-rate * Math.sign(gradient[i]), 4);
  });

  it("names what is wrong with a passage or a model", async () => {
    const { network } = await open(undefined, { cacheTokens: 64 });
    const score = (prompt, tokens, choices?) => network.score([{ prompt, tokens, choices }]);
    await expect(score([], [1])).rejects.toThrow("at least one token");
    await expect(score([1], [301])).rejects.toThrow("Token 301 is not among the 301");
    await expect(score([1], [2], [{ among: [3] }])).rejects.toThrow("not one that its choice allows");
    await expect(score(Array(64).fill(1), [1])).rejects.toThrow("65 tokens, and the limit is 64");
    await expect(network.sample([writer([1], 100)])).rejects.toThrow("too long");
    expect(() => network.load(freshState(new Float32Array(3)))).toThrow("not an adapter of this model");

    const { architecture, tensors } = tinyModel("llama");
    await expect(openModel({ ...architecture, layers: 4 }, tensors)).rejects.toThrow("lack model.layers.3");
    await expect(openModel({ ...architecture, vocabSize: 9 }, tensors)).rejects.toThrow("301 × 32, but");
    tensors.set("model.norm.weight", { dtype: "bf16", shape: [32], bytes: async () => new Uint8Array(2) });
    await expect(openModel(architecture, tensors, { threads: 1 })).rejects.toThrow("cut off in model.norm");
  });
});
