// Tiny language models on WebGPU.
import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { test } from "./webgpu/fixtures";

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
