import { readFileSync } from "node:fs";
import { expect, test as base, type Worker } from "@playwright/test";
import { ENVIRONMENTS } from "../envs/registry";
import { findBrowser } from "../scripts/browser.mjs";
import { presetExperiment } from "../src/ui/state/experiments";
import { button, curves, open, passes, pause, shownStep } from "./support/lab";
import { hostHarness, SOFTWARE_ADAPTER } from "./webgpu/launch.mjs";

// The software adapter is slow to compile shaders, so most tests share one worker, `gpu`, and its device.
const test = base.extend<object, { site: Awaited<ReturnType<typeof hostHarness>>; gpu: Worker }>({
  site: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, provide) => {
      const site = await hostHarness();
      await provide(site);
      await site.close();
    },
    { scope: "worker" },
  ],
  gpu: [
    async ({ browser, site }, provide) => {
      const worker = await site.open(await browser.newPage());
      await worker.evaluate(() => harness.startGpu());
      await provide(worker);
    },
    { scope: "worker", timeout: 120_000 },
  ],
});
test.use({ launchOptions: { executablePath: await findBrowser(), args: SOFTWARE_ADAPTER } });

const chain = (sizes: number[]) => sizes.map((size, t) => Array<number>(size).fill(t + 1));
const UNMEASURED = { "metrics.probeEvery": 0, "metrics.validateEvery": 0, "metrics.informationEvery": 0 };
const TINY = { ...UNMEASURED, groups: 2, groupSize: 4 };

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

test("a lost device fails the call in progress and every later one, and WASM takes over", async ({ gpu }) => {
  const { failures, resumed } = await gpu.evaluate(async (overrides) => {
    const run = await harness.open("template-collapse", overrides);
    await run.advance();
    const checkpoint = await run.checkpoint();
    const policy = harness.withLogits([0.5, -0.5]);
    const turns = [{ observation: [0], reply: [1], byLogProb: [1] }];
    const failure = (call) => call.catch(({ name }) => name);
    const inProgress = failure(run.advance());
    for (const device of harness.devices) device.destroy();
    const failures = [
      await inProgress,
      await failure(policy.sample([{ observation: [0] }], () => 0.5)),
      await failure(policy.score(turns)),
      await failure(policy.crossScore([{ observation: [0] }], [[1]])),
      await failure(policy.gradient(turns)),
      await failure(policy.update(turns, harness.ADAM)),
      await failure(policy.save()),
    ];
    await harness.start("wasm");
    const next = await harness.open("template-collapse", overrides);
    next.restore(checkpoint);
    return { failures, resumed: await next.advance() };
  }, TINY);
  expect(failures).toEqual(Array(7).fill("DeviceLostError"));
  expect(resumed.step).toBe(1);
  expect(resumed.metrics["actor/grad_norm"]).toBeGreaterThan(0);
});

test("a transformer is checked on its own shaders, and a failed command is never read as a result", async ({
  page,
  site,
}) => {
  const worker = await site.open(page);
  const { wrong, failure } = await worker.evaluate(
    async (overrides) => {
      const { createShaderModule } = GPUDevice.prototype;
      GPUDevice.prototype.createShaderModule = function ({ label, code }) {
        return createShaderModule.call(this, {
          code: label === "normalise" ? code.replace("r * real", "2 * r * real") : code,
        });
      };
      const wrong = await harness.start("webgpu", overrides);
      GPUDevice.prototype.createShaderModule = createShaderModule;
      await harness.start("webgpu", overrides);
      const run = await harness.open("template-collapse", overrides);
      // A dispatch past the device's limit is skipped without an exception, as one is when memory runs out.
      const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
      GPUComputePassEncoder.prototype.dispatchWorkgroups = function () {
        dispatchWorkgroups.call(this, 2 ** 20);
      };
      return { wrong, failure: await run.advance().catch(({ name }) => name) };
    },
    { ...TINY, policy: "transformer" },
  );
  expect(wrong).toMatchObject({ name: "wasm", fellBack: true, obstacle: expect.stringContaining("differ") });
  expect(failure).toBe("DeviceLostError");
});

test("auto passes over a software adapter, without loading the WebGPU code", async ({ page, site }) => {
  const worker = await site.open(page);
  const scripts: string[] = [];
  page.on("request", (request) => request.url().endsWith(".js") && scripts.push(request.url()));
  expect(await worker.evaluate(() => harness.start("auto"))).toEqual({
    name: "wasm",
    reason: expect.stringContaining("emulated in software"),
  });
  expect(scripts).toEqual([]);
});

test("the page times both backends, follows what it remembers, and goes on with WASM when the device is lost", async ({
  page,
}) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  // The software adapter passes for a graphics card.
  await page.route("**/assets/{arm,benchmark}-*.js", async (route) => {
    const disguise = 'Object.defineProperty(GPUAdapter.prototype, "info", { value: { vendor: "a maker" } });';
    await route.fulfill({
      contentType: "text/javascript",
      body: disguise + (await (await route.fetch()).text()),
    });
  });
  await open(
    page,
    presetExperiment("template-collapse", { overrides: { ...TINY, groups: 4, outOfReach: 0 } }),
  );
  await button(page, "Live · WASM").click();
  for (const name of ["WASM", "WebGPU"])
    await expect(page.getByRole("radio", { name: new RegExp(`^${name} · [\\d.]+ ms a step`) })).toBeVisible({
      timeout: 120_000,
    });

  await page.evaluate(() => {
    const key = "collapse-lab.backends";
    localStorage[key] = localStorage[key].replace(/"wasmMs":[^,]+/, '"wasmMs":100000');
  });
  await page.reload();
  await button(page, "Live · WebGPU").click({ timeout: 120_000 });
  await expect(page.getByText(/that was faster when both were timed here/)).toBeVisible();
  await page.keyboard.press("Escape");
  await button(page, "Play").click();
  await passes(page, 3);
  await expect(button(page, "Live · WebGPU")).toBeVisible();

  // The trainer's device destroys itself as it is given its next commands.
  const trainer = page.workers().findLast((worker) => worker.url().includes("/arm-"));
  await trainer.evaluate(() => {
    const { createCommandEncoder } = GPUDevice.prototype;
    GPUDevice.prototype.createCommandEncoder = function () {
      this.destroy();
      return createCommandEncoder.call(this);
    };
  });
  await expect(page.getByText(/The GPU device was lost. Training resumed on WASM/).first()).toBeVisible();
  await expect(button(page, "Live · WASM")).toBeVisible();
  await passes(page, (await shownStep(page)) + 3);
  const last = await pause(page);
  const [curve] = Object.values(await curves(page));
  expect([...curve].filter((norm) => norm > 0)).toHaveLength(last + 1);
});

test.describe("a language model", () => {
  for (const family of ["llama", "qwen2", "qwen3"]) {
    test(`of the family ${family} has transformers' scores and PEFT's gradient`, async ({ gpu }) => {
      const theirs = JSON.parse(readFileSync(`src/model/lm/fixtures/${family}.json`, "utf8"));
      const found = await gpu.evaluate((args) => harness.languageAgainst(...args), [family, theirs]);
      for (const difference of Object.values(found)) expect(difference).toBeLessThan(0.001);
    });
  }

  test("agrees with WASM when its matrices are split", async ({ gpu }) => {
    const found = await gpu.evaluate(() => harness.languageDifferences("qwen3"));
    for (const difference of Object.values(found)) expect(difference).toBeLessThan(0.005);
  });

  test("trains as on WASM, reads back once a token, and tells of a lost device", async ({ gpu }) => {
    const [onGpu, onWasm, lost] = await gpu.evaluate(async () => [
      await harness.trainLanguage("webgpu"),
      await harness.trainLanguage("wasm"),
      await harness.trainLanguage("webgpu", true),
    ]);
    for (const key of ["reward/mean", "actor/entropy", "actor/grad_norm"])
      expect(onGpu[1].metrics[key], key).toBeCloseTo(onWasm[1].metrics[key], 2);
    // Five tokens of reasoning, and then a space and a name whose letters may part twice.
    expect(onGpu[0].readBacks).toBeLessThanOrEqual(8);
    expect([onGpu[0].dispatches > 0, onWasm[0].dispatches]).toEqual([true, 0]);
    expect(lost[1].name).toBe("DeviceLostError");
  });
});
