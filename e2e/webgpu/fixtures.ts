import { test as base, type Worker } from "@playwright/test";
import { findBrowser } from "../../scripts/browser.mjs";
import { hostHarness, SOFTWARE_ADAPTER } from "./launch.mjs";

// The software adapter is slow to compile shaders, so most tests share one worker, `gpu`, and its device.
export const test = base.extend<object, { site: Awaited<ReturnType<typeof hostHarness>>; gpu: Worker }>({
  launchOptions: [{ executablePath: await findBrowser(), args: SOFTWARE_ADAPTER }, { scope: "worker" }],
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

const UNMEASURED = { "metrics.probeEvery": 0, "metrics.validateEvery": 0, "metrics.informationEvery": 0 };
export const TINY = { ...UNMEASURED, groups: 2, groupSize: 4 };
