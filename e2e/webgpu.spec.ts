// The small policies on WebGPU, against WASM.
import { expect, type Worker } from "@playwright/test";
import { ENVIRONMENTS } from "../envs/registry";
import { test, TINY } from "./webgpu/fixtures";

const chain = (sizes: number[]) => sizes.map((size, t) => Array<number>(size).fill(t + 1));

/** Trains on WebGPU and on WASM, and expects every metric of every step to agree. */
async function trainOnBoth(gpu: Worker, preset: string, overrides: object, steps: number) {
  const [onGpu, onWasm] = await gpu.evaluate(
    async (args) => [await harness.train(...args), await harness.trainOnWasm(...args)],
    [preset, overrides, steps],
  );
  expect(onGpu).toHaveLength(steps + 1);
  onGpu.forEach(({ metrics, dispatches }, step) => {
    expect(dispatches).toBeGreaterThan(0);
    expect(onWasm[step].dispatches).toBe(0);
    const near = Object.entries(onWasm[step].metrics).map(([key, value]) => [
      key,
      value === null ? null : expect.closeTo(value as number, 2),
    ]);
    expect(metrics).toEqual(Object.fromEntries(near));
  });
  return onGpu;
}

test.describe("the shaders agree with WASM", () => {
  const CASES = [
    ["Sokoban's sizes", { fields: Array(7).fill(16), next: chain([4, 48, 48, 48, 51, 4, 5]) }, 8],
    ["odd sizes", { fields: [3, 1, 17], next: chain([1, 9, 2, 67]) }, 7],
    ["one row", { fields: [3], next: chain([5, 2]) }, 1],
    ["replies that skip places", { fields: [5], next: [[1, 2, 4], [2, 3, 3, 4, 2], [3, 4], [4, 4, 4]] }, 18], // prettier-ignore
    ["the largest sizes", { fields: Array(70).fill(3), next: chain([192, ...Array(15).fill(128)]) }, 2],
    ["a transformer", { fields: Array(7).fill(16), next: chain([4, 48, 5]), transformer: { layers: 2, width: 32, heads: 2, turns: 1 } }, 33], // prettier-ignore
    ["an odd transformer with a transcript", { fields: [5], next: [[1, 2, 3], [2, 3, 3], [3, 3]], transformer: { layers: 2, width: 40, heads: 5, turns: 3 } }, 7], // prettier-ignore
  ] as const;
  for (const [name, shape, rows] of CASES) {
    test(`on ${name}`, async ({ gpu }) => {
      const { tokens, moves, ...others } = await gpu.evaluate(
        (args) => harness.differences(...args),
        [shape, rows],
      );
      expect(tokens).toBe(0);
      // Adam divides a gradient by its own size, which magnifies the rounding of those near 0.
      expect(moves).toBeLessThan(2e-3);
      expect(Object.keys(others)).toEqual(expect.arrayContaining(["logProbs", "crossScores", "gradient"]));
      for (const [key, difference] of Object.entries(others)) expect(difference, key).toBeLessThan(2e-4);
    });
  }
});

test("the transformer trains on its transcript as on WASM", async ({ gpu }) => {
  const small = { "transformer.width": 16, "transformer.warmStartSteps": 2, "context.mode": "transcript" };
  const steps = await trainOnBoth(
    gpu,
    "template-collapse-ppo",
    { ...TINY, ...small, policy: "transformer" },
    2,
  );
  for (const { metrics } of steps) expect(metrics["actor/grad_norm"]).toBeGreaterThan(0);
});

test("a batch that is cut into pieces has the gradient of the whole", async ({ gpu }) => {
  const { whole, cut } = await gpu.evaluate(async () => {
    const gradientOf = async (maxRows) => {
      const policy = harness.withLogits([0.3, -0.2, 0.1]);
      policy.network = { ...policy.network, maxRows };
      const turns = [0, 1, 2, 2, 1].map((token, i) => ({ observation: [0], reply: [token], byLogProb: [i] }));
      return [...(await policy.gradient(turns).finally(() => policy.dispose()))].filter((g) => g !== 0);
    };
    return { whole: await gradientOf(5), cut: await gradientOf(2) };
  });
  expect(whole).toHaveLength(3);
  expect(cut).toEqual(whole.map((g) => expect.closeTo(g, 5)));
});

test("the pieces of a batch, calls made together and a checkpoint each take one read-back", async ({
  gpu,
}) => {
  const [pieces, together, saved] = await gpu.evaluate(async () => {
    const policy = harness.withLogits([0.3, -0.2, 0.1]);
    const turns = [0, 1, 2, 2, 1].map((token) => ({ observation: [0], reply: [token] }));
    const logProbs = (scored) => ({ logProbs: scored.map((turn) => turn.logProbs[0]) });
    policy.network = { ...policy.network, maxRows: 2 };
    return [
      await harness.counted(() => policy.score(turns).then(logProbs)),
      await harness.counted(async () =>
        logProbs((await Promise.all(turns.map((turn) => policy.score([turn])))).flat()),
      ),
      await harness.counted(async () => ({
        updates: (await policy.save().finally(() => policy.dispose())).updates,
      })),
    ];
  });
  expect([pieces, together, saved].map(({ readBacks }) => readBacks)).toEqual([1, 1, 1]);
  expect(together.logProbs).toEqual(pieces.logProbs);
  expect(pieces.logProbs[0] - pieces.logProbs[1]).toBeCloseTo(0.5);
});

test("[0.1, 0.9] is sampled as such in every row, the first too", async ({ gpu }) => {
  const ones = await gpu.evaluate(async () => {
    const policy = harness.withLogits([Math.log(0.1), Math.log(0.9)]);
    const counts = Array(5).fill(0);
    // Evenly spread noise, in another order for each row, makes the right count exact.
    for (let draw = 0; draw < 20; draw++) {
      let row = 0;
      const turns = await policy.sample(
        Array(5).fill({ observation: [0] }),
        () => (((draw + 3 * row++) % 20) + 0.5) / 20,
      );
      turns.forEach(({ reply }, i) => (counts[i] += reply[0]));
    }
    policy.dispose();
    return counts;
  });
  expect(ones).toEqual([18, 18, 18, 18, 18]);
});

test("a gradient that is not finite moves nothing", async ({ gpu }) => {
  const { norm, before, after } = await gpu.evaluate(async () => {
    const policy = harness.withLogits([0.5, -0.5]);
    const nonZero = async () => [...(await policy.save()).weights].filter((weight) => weight !== 0);
    const before = await nonZero();
    const update = await policy.update([{ observation: [0], reply: [1], byLogProb: [NaN] }], harness.ADAM);
    return { norm: update.gradientNorm, before, after: await nonZero().finally(() => policy.dispose()) };
  });
  expect(norm).toBeNaN();
  expect(before).toEqual([0.5, -0.5]);
  expect(after).toEqual(before);
});

for (const preset of ["template-collapse", "template-collapse-ppo"]) {
  test(`${preset} trains as on WASM, in few dispatches and read-backs`, async ({ gpu }) => {
    // The KL term costs a read-back of its own, so this is the dearest kind of step.
    const [, first, ...later] = await trainOnBoth(gpu, preset, { ...TINY, klCoef: 0.001 }, 3);
    for (const step of [first, ...later]) {
      expect(step.metrics["actor/grad_norm"]).toBeGreaterThan(0);
      expect(step.dispatches).toBeLessThanOrEqual(60);
      expect(step.readBacks).toBeLessThanOrEqual(5);
      expect(step).toMatchObject({ pipelines: 0, tensors: first.tensors });
      // The weights alone are some 340 kB.
      expect(step.bytesRead).toBeLessThan(20_000);
    }
    for (const step of later) expect(step.bytesWritten).toBeLessThan(20_000);
  });
}

test("the probe and validation add three read-backs to a step's four", async ({ gpu }) => {
  const measured = {
    ...TINY,
    "metrics.probeEvery": 2,
    "metrics.validateEvery": 2,
    "metrics.validationSize": 4,
  };
  const readBacks = await gpu.evaluate(async (overrides) => {
    const run = await harness.open("template-collapse", overrides);
    // From step 1, since the probe is dear on a software adapter and step 0 would take it too.
    run.restore({ ...(await run.checkpoint()), step: 0 });
    const steps = [await harness.counted(() => run.advance()), await harness.counted(() => run.advance())];
    run.dispose();
    return steps.map((step) => step.readBacks);
  }, measured);
  expect(readBacks).toEqual([4, 7]);
});

for (const env of Object.keys(ENVIRONMENTS)) {
  test(`${env} takes a step as on WASM`, async ({ gpu }) => {
    const preset = await gpu.evaluate((name) => harness.suitedPreset(name, "grpo"), env);
    const [, step] = await trainOnBoth(gpu, preset.preset, { ...preset.overrides, ...TINY, groupSize: 2 }, 1);
    expect(step.metrics["actor/updates"]).toBeGreaterThan(0);
  });
}

test("a rewound run repeats itself bit for bit, with a job on WASM in between", async ({ gpu }) => {
  const { first, again, warmed } = await gpu.evaluate(async (overrides) => {
    const run = await harness.open("template-collapse", overrides);
    await run.advance();
    const checkpoint = await run.checkpoint();
    const stepOn = async () => {
      const { metrics, dispatches } = await harness.counted(() => run.advance());
      return { metrics, dispatches, weights: (await run.checkpoint()).weights.join() };
    };
    const first = await stepOn();
    run.restore(checkpoint);
    const warmed = await harness.counted(async () => ({ size: (await harness.warmStart(2)).length }));
    return { first, warmed, again: await stepOn().finally(() => run.dispose()) };
  }, TINY);
  expect(warmed.size).toBeGreaterThan(0);
  expect(warmed.dispatches).toBe(0);
  expect(first.dispatches).toBeGreaterThan(0);
  expect(again).toEqual(first);
});

test("tensors and GPU memory stay flat over saves, loads and new batch sizes", async ({ gpu }) => {
  const { before, after, used } = await gpu.evaluate(async () => {
    const policy = harness.withLogits([0.5, -0.5]);
    const cycle = async (rows) => {
      const turns = await policy.sample(Array(rows).fill({ observation: [0] }), harness.stream(1, "noise"));
      const weighted = turns.map((turn) => ({ ...turn, byLogProb: [1] }));
      await policy.update(weighted, harness.ADAM);
      policy.load(await policy.save());
    };
    await cycle(5);
    const before = harness.tensorMemory();
    const used = await harness.counted(async () => {
      for (const rows of [6, 7, 8]) await cycle(rows);
    });
    const after = harness.tensorMemory();
    policy.dispose();
    return { before, after, used };
  });
  expect(after).toEqual(before);
  expect(used).toMatchObject({ bytesAllocated: 0, pipelines: 0 });
});
