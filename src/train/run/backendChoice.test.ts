import { beforeEach, describe, expect, it, vi } from "vitest";
import { timeBackends } from "../../bench/trial";
import { startWasm } from "../../model/wasm";
import {
  checkLanguageModel,
  findGraphics,
  NoGpuError,
  startWebGpu,
  timeLanguageModel,
} from "../../model/webgpu/start";
import { workloadOf } from "../../messages/backend";
import { presetConfig } from "../../config/presets";
import { startBackend } from "./backend";
import { testStore, UNMEASURED } from "../testing";

vi.mock("../../model/webgpu/start", { spy: true });

const config = presetConfig("template-collapse", { ...UNMEASURED, groups: 2, groupSize: 2 });
const CARD = { adapter: undefined as never, device: "card", software: false };
const timed = (webgpuMs, wasmMs = 9, device = "card") => ({
  [workloadOf(config)]: { device, wasmMs, webgpuMs },
});
const refuses = (kind, why) => vi.mocked(startWebGpu).mockRejectedValue(new NoGpuError(kind, why));

beforeEach(() => {
  vi.mocked(findGraphics).mockReset().mockResolvedValue(CARD);
  vi.mocked(startWebGpu)
    .mockReset()
    .mockImplementation(() => startWasm());
});

describe("auto", () => {
  it("takes whichever backend was faster on this device", async () => {
    expect((await startBackend("auto", { config, trials: timed(10) })).name).toBe("wasm");
    expect(startWebGpu).not.toHaveBeenCalled();
    expect((await startBackend("auto", { config, trials: timed(8) })).name).toBe("webgpu");
  });

  it.each([
    ["no trial", config, {}],
    ["another device's trial", config, timed(1, 9, "other card")],
    ["another policy's trial", { ...config, policy: "transformer" }, timed(1)],
    ["another batch size's trial", { ...config, groups: 64 }, timed(1)],
  ])("starts on WASM at once with %s, and asks for one", async (_, config, trials) => {
    expect(await startBackend("auto", { config, trials })).toMatchObject({ name: "wasm", untimed: true });
    expect(startWebGpu).not.toHaveBeenCalled();
  });

  it("passes over a software adapter without timing it", async () => {
    vi.mocked(findGraphics).mockResolvedValue({ ...CARD, software: true });
    expect(await startBackend("auto", { config })).toEqual({
      name: "wasm",
      reason: expect.stringContaining("emulated"),
    });
  });

  it("allows WebGPU less than a second to start, beside what it saves on the first step", async () => {
    const timeout = vi.spyOn(AbortSignal, "timeout");
    refuses("late", "WebGPU was not ready in time");
    expect(await startBackend("auto", { config, trials: timed(100, 3100) })).toMatchObject({
      name: "wasm",
      fellBack: true,
    });
    expect(timeout.mock.lastCall![0] - 3000).toBeLessThan(1000);
    expect(vi.mocked(startWebGpu).mock.lastCall![2].deadline).toBe(timeout.mock.results.at(-1)!.value);
  });
});

describe("a language model", () => {
  const start = (choice) => startBackend(choice, { config: presetConfig("lm-collapse") });
  beforeEach(() => {
    vi.mocked(checkLanguageModel).mockResolvedValue();
    vi.mocked(timeLanguageModel).mockReset();
  });

  it.each([
    [20, "webgpu", "2.5 times as fast"],
    [60, "wasm", "faster than the graphics card"],
  ])("is timed by auto, and at %i ms against WASM's 50 takes %s", async (webgpuMs, name, why) => {
    vi.mocked(timeLanguageModel).mockResolvedValue({ wasmMs: 50, webgpuMs });
    expect(await start("auto")).toMatchObject({ name, reason: expect.stringContaining(why) });
  });

  it("takes WebGPU by name without timing it, unless its numbers are wrong", async () => {
    expect((await start("webgpu")).name).toBe("webgpu");
    vi.mocked(checkLanguageModel).mockRejectedValue(new NoGpuError("unfit", "they differ"));
    expect(await start("webgpu")).toMatchObject({ name: "wasm", fellBack: true });
    expect(timeLanguageModel).not.toHaveBeenCalled();
  });
});

describe("WebGPU by name", () => {
  it("is checked for the policy that will run, unless a trial has done so", async () => {
    await startBackend("webgpu", { config: { ...config, policy: "transformer" }, trials: timed(50) });
    await startBackend("webgpu", { config, trials: timed(50) });
    expect(vi.mocked(startWebGpu).mock.calls).toMatchObject([
      [CARD, [{ transformer: { layers: 2 } }], { check: true }],
      [CARD, [{}], { check: false }],
    ]);
  });

  it("falls back to WASM where it cannot run the policy, and says why", async () => {
    refuses("unfit", "it has too many tokens");
    expect(await startBackend("webgpu", { config })).toMatchObject({
      name: "wasm",
      fellBack: true,
      reason: expect.stringContaining("since it has too many tokens."),
    });
  });
});

describe("a trial", () => {
  /** On this clock only updates take time: the first a second, and later ones 4 ms on WASM and `gpuMs` on the GPU. */
  async function trial(gpuMs) {
    let [clock, cost] = [0, 4];
    const { TensorPolicy } = await import("../../model/tensorPolicy");
    const { update } = TensorPolicy.prototype;
    const spy = vi.spyOn(TensorPolicy.prototype, "update").mockImplementation(function (...given) {
      clock += this.updates === 0 ? 1000 : cost;
      return update.apply(this, given);
    });
    vi.mocked(findGraphics).mockImplementation(async () => ((cost = gpuMs), CARD));
    const host = { store: testStore, now: () => clock };
    return timeBackends({ config, seed: 1, changes: [] }, host).finally(() => spy.mockRestore());
  }

  it.each([2, 5000])("times real steps on both, without the warm-up: %i ms", async (webgpuMs) => {
    expect(await trial(webgpuMs)).toEqual({ device: "card", wasmMs: 4, webgpuMs });
  });

  it.each([
    ["unfit", "card"],
    ["failed", ""],
  ])(
    "gives WebGPU no time where it is %s, and holds that against the device only if it will last",
    async (kind, device) => {
      refuses(kind, "it broke");
      expect(await trial(2)).toEqual({ device, wasmMs: 4, obstacle: "it broke" });
    },
  );
});
