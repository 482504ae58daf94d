import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import AxeBuilder from "@axe-core/playwright";
import { expect, test } from "@playwright/test";
import { button, open } from "./support/lab";

test.describe.configure({ timeout: 600_000 });

async function openBenchmark(page) {
  await open(page);
  await button(page, "More").click();
  await page.getByRole("menuitem", { name: "Benchmark this device" }).click();
}

const benchWorkers = (page) => page.workers().filter((worker) => worker.url().includes("benchmark"));

test("the page times every implementation, and saves what it shows @slow", async ({ page }) => {
  await openBenchmark(page);
  expect(benchWorkers(page)).toEqual([]);
  await button(page, "Run the benchmark").click();
  await expect(button(page, "Run again").or(page.getByRole("alert"))).toBeVisible({ timeout: 540_000 });
  await expect(page.getByRole("alert")).toHaveCount(0);

  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Save as JSON").click()]);
  const { ratios, hardware } = JSON.parse(await readFile(await download.path(), "utf8"));
  expect(hardware.runtime).toContain("Chrome");
  for (const [name, ratio] of [
    ["Speed against plain TensorFlow.js", ratios.plainOverTuned],
    ["Speed against it, transposing first", ratios.fixedOverTuned],
    ["Speed against jax-js", ratios.peerOverTuned],
    ["Transformer against plain TensorFlow.js", ratios.transformerPlainOverTuned],
    ["Transformer against it, transposing first", ratios.transformerFixedOverTuned],
    ["Transformer against jax-js", ratios.transformerPeerOverTuned],
  ]) {
    await expect(page.getByRole("row", { name })).toContainText(`${ratio.toFixed(1)}×`);
  }
  expect((await new AxeBuilder({ page }).include("[role=dialog]").analyze()).violations).toEqual([]);
});

test("stopping or closing ends the benchmark's worker", async ({ page }) => {
  await openBenchmark(page);
  for (const way of ["Stop", "Close"]) {
    await button(page, "Run the benchmark").click();
    await expect.poll(() => benchWorkers(page).length).toBe(1);
    await button(page, way).click();
    await expect.poll(() => benchWorkers(page).length).toBe(0);
  }
});

test("the command line prints one JSON report, with the memory of both batch sizes @slow", () => {
  const output = execFileSync(process.execPath, ["dist/cli.js", "bench", "--json"], { stdio: "pipe" });
  const { ratios, scaling } = JSON.parse(output.toString());
  expect(Object.keys(ratios)).toEqual([
    "plainOverTuned",
    "fixedOverTuned",
    "peerOverTuned",
    "transformerPlainOverTuned",
    "transformerFixedOverTuned",
    "transformerPeerOverTuned",
  ]);
  expect([scaling.small.episodes, scaling.large.episodes]).toEqual([128, 1280]);
  for (const { memory } of [scaling.small, scaling.large])
    expect(memory.peakBytes).toBeGreaterThan(memory.beforeBytes);
});
