import { afterEach, describe, expect, it, vi } from "vitest";
import type { PolicyFactory } from "../policy";
import { startWasm, tensorMemory } from "../wasm";
import { agree, differencesFromWasm } from "./check";
import { findGraphics, isSoftware, startWebGpu } from "./start";

const COMPACT = {
  fields: [3, 5],
  next: [
    [1, 2],
    [2, 2, 2],
  ],
};
const TRANSFORMER = { ...COMPACT, transformer: { layers: 1, width: 8, heads: 1, turns: 2 } };
const never = () => new Promise(() => undefined);
const soon = () => AbortSignal.timeout(5);

afterEach(() => vi.unstubAllGlobals());

describe("an adapter", () => {
  it.each([
    { isFallbackAdapter: true, vendor: "nvidia" },
    { isFallbackAdapter: false, vendor: "google", architecture: "swiftshader" },
    { vendor: "mesa", description: "llvmpipe (LLVM 15.0.6, 256 bits)" },
    { vendor: "microsoft", architecture: "warp" },
    { description: "Microsoft Basic Render Driver" },
    { vendor: "mesa", architecture: "software" },
  ])("is software: %j", (info) => expect(isSoftware(info)).toBe(true));

  it.each([
    { isFallbackAdapter: false, vendor: "apple", architecture: "metal-3" },
    { vendor: "intel", architecture: "gen-12lp", description: "Mesa Intel(R) Xe Graphics" },
    {},
  ])("is hardware: %j", (info) => expect(isSoftware(info)).toBe(false));

  it.each([
    [undefined, "absent", "this browser does not offer WebGPU"],
    [async () => null, "absent", "WebGPU found no graphics card that it can use"],
    [never, "late", "WebGPU was not ready in time"],
    [
      () => Promise.reject(new Error("No memory.\n - While calling")),
      "failed",
      "WebGPU failed to start (No memory)",
    ],
  ])("that cannot be had is named: %#", async (requestAdapter, kind, message) => {
    vi.stubGlobal("navigator", { gpu: requestAdapter && { requestAdapter } });
    await expect(findGraphics(soon())).rejects.toMatchObject({ kind, message });
  });
});

describe("starting", () => {
  const stuck = { adapter: { requestDevice: never, limits: {} } } as never;

  it("refuses a place with more tokens than a workgroup can hold, before it asks for a device", async () => {
    const wide = { fields: [1], next: [Array(193).fill(1)] };
    await expect(
      startWebGpu(stuck, [wide], { deadline: AbortSignal.timeout(60_000), check: true }),
    ).rejects.toMatchObject({
      kind: "unfit",
      message: expect.stringMatching(/192 tokens.*has 193/),
    });
  });

  it("gives up at the deadline", async () => {
    await expect(startWebGpu(stuck, [COMPACT], { deadline: soon(), check: true })).rejects.toMatchObject({
      kind: "late",
    });
  });
});

describe.each([COMPACT, TRANSFORMER])("the check against WASM, shape %#", (shape) => {
  it("passes a sound backend, and leaves no tensor behind", async () => {
    const sound = await startWasm();
    const before = tensorMemory();
    expect(agree(await differencesFromWasm(sound, shape))).toBe(true);
    expect(tensorMemory()).toEqual(before);
  });

  it.each([0, NaN])("finds a backend whose gradients are all %d", async (wrong) => {
    const sound = await startWasm();
    const faulty: PolicyFactory = (shape, state, options) =>
      Object.assign(sound(shape, state, options), { gradient: async () => state.weights.map(() => wrong) });
    expect(agree(await differencesFromWasm(faulty, shape))).toBe(false);
  });
});
