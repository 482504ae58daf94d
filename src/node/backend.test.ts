import { afterEach, expect, it, vi } from "vitest";
import { presetConfig } from "../config/presets";
import { checkLanguageModel } from "../model/webgpu/start";
import { modelBackend, startCommandBackend } from "./backend";

const requestAdapter = vi.hoisted(() => vi.fn());
vi.mock("webgpu", () => ({ create: () => ({ requestAdapter }), globals: {} }));
vi.mock("../model/webgpu/start", { spy: true });
afterEach(() => requestAdapter.mockReset());

it("leaves a small policy on WASM under auto, and asks Dawn nothing", async () => {
  expect((await startCommandBackend("auto", presetConfig("template-collapse"))).name).toBe("wasm");
  expect(requestAdapter).not.toHaveBeenCalled();
});

it.each(["template-collapse", "memory", "lm-unstaged"])(
  "falls back without a card, and says so: %s",
  async (preset) => {
    requestAdapter.mockResolvedValue(null);
    expect(await startCommandBackend("webgpu", presetConfig(preset))).toMatchObject({
      name: "wasm",
      reason: "It runs on the processor (WASM), since WebGPU found no graphics card that it can use.",
    });
    expect(modelBackend()).toBe("wasm");
  },
);

it("loads a language model on a card that has passed the check", async () => {
  requestAdapter.mockResolvedValue({ info: { vendor: "intel" } });
  vi.mocked(checkLanguageModel).mockResolvedValue();
  await startCommandBackend("webgpu", presetConfig("lm-unstaged"));
  expect(modelBackend()).toBe("webgpu");
});
