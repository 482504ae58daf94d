import { appendFileSync, cpSync, readdirSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "@playwright/test";
import { ENVIRONMENTS } from "../envs/registry";
import { presetExperiment } from "../src/ui/lab/experiments";
import { BUILT_PAGE, host } from "./support/host.mjs";
import { button, open, passes, pause, playPast, ready, setSpeed, shownStep, SMALL } from "./support/lab";

test.use({ serviceWorkers: "allow" });

test("a new version waits for the run, and after one visit the lab needs no network", async ({
  page,
  context,
}) => {
  const folder = test.info().outputPath("page");
  cpSync(BUILT_PAGE, folder, { recursive: true });
  const server = await host(folder);
  try {
    await open(page, SMALL, server.address);
    await page.waitForFunction(() => navigator.serviceWorker.controller);

    await setSpeed(page, "2 steps/s");
    await button(page, "Play").click();
    appendFileSync(join(folder, "sw.js"), "\n// A later release.");
    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    await expect
      .poll(() => page.evaluate(async () => (await navigator.serviceWorker.ready).waiting?.state))
      .toBe("installed");
    await passes(page, (await shownStep(page)) + 2);
    await expect(button(page, "Update and reload")).toBeHidden();
    const step = await pause(page);
    await Promise.all([page.waitForEvent("load"), button(page, "Update and reload").click()]);
    await ready(page);
    await expect.poll(() => shownStep(page)).toBe(step);
  } finally {
    server.close();
  }
  await page.close();

  const later = await context.newPage();
  const env = Object.keys(ENVIRONMENTS).at(-1);
  await open(
    later,
    presetExperiment("paper-coefficients", { overrides: { env, groups: 8 } }),
    server.address,
  );
  await playPast(later, 2);
  await button(later, "Share").click();
  await expect(later.getByRole("img", { name: "QR code of the link" })).toBeVisible();

  // Every environment's base policy and every lazy chunk, then: all that was built, but the service worker itself.
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/^(sw|workbox-.*)\.js$/.test(entry.name))
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)));
  expect(files.filter((file) => file.endsWith(".bin")).length).toBeGreaterThanOrEqual(
    Object.keys(ENVIRONMENTS).length,
  );
  const missing = await later.evaluate(
    async (paths) =>
      (
        await Promise.all(
          paths.map((path) =>
            fetch(path).then(
              () => [],
              () => [path],
            ),
          ),
        )
      ).flat(),
    files,
  );
  expect(missing).toEqual([]);
});
