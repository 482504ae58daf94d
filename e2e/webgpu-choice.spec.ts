// Choosing WebGPU, refusing it, and losing it.
import { expect } from "@playwright/test";
import { presetExperiment } from "../src/ui/state/experiments";
import { button, curves, open, passes, pause, shownStep } from "./support/lab";
import { test, TINY } from "./webgpu/fixtures";

test("a lost device fails the call in progress and every later one, and WASM takes over", async ({
  page,
  site,
}) => {
  const worker = await site.open(page);
  const { failures, resumed } = await worker.evaluate(async (overrides) => {
    await harness.startGpu(["compact"]);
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
          code: label === "normalise" ? code.replace("r * x[", "2 * r * x[") : code,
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
