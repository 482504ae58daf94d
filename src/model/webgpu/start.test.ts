import { describe, expect, it } from "vitest";
import { compactLayout } from "../compact/layout";
import { startWasm, tensorMemory, type Engine } from "../engine";
import { checkEngine } from "./check";
import { planOf } from "./plan";
import { isSoftware } from "./start";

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
});

describe("the start-up check", () => {
  it("passes a sound engine, and leaves no tensor behind", async () => {
    const engine = await startWasm();
    const before = tensorMemory();
    expect((await checkEngine(engine)).difference).toBe(0);
    expect(tensorMemory()).toEqual(before);
  });

  it.each([0, NaN])("finds an engine whose gradients are all %d", async (wrong) => {
    const sound = await startWasm();
    const faulty: Engine = (shape, state) =>
      Object.assign(sound(shape, state), { gradient: async () => state.weights.map(() => wrong) });
    expect((await checkEngine(faulty)).difference).not.toBeLessThan(1);
  });
});

it("refuses a place with more tokens than a workgroup can hold", () => {
  const layout = compactLayout({ fields: [1], next: [Array(193).fill(1)] });
  expect(() => planOf(layout)).toThrow("192 tokens at one place of a reply, not 193");
});
