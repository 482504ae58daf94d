import { once } from "node:events";
import { appendFileSync, cpSync, readdirSync } from "node:fs";
import { createServer } from "node:http";
import { join, relative } from "node:path";
import { expect, test } from "@playwright/test";
import { ENVIRONMENTS } from "../envs/registry";
import { SHIPPED_ADAPTERS } from "../src/agents/language/warmStart";
import { presetExperiment } from "../src/ui/state/experiments";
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
    await expect(page.getByText("The lab now works offline").first()).toBeVisible();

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
    .filter((entry) => entry.isFile() && entry.name !== "sw.js")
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
  // A language model's adapter is fetched only when a run needs it.
  expect(missing).toEqual(SHIPPED_ADAPTERS.map((file) => `base/${file}`));
});

test("another program at the lab's local address is seen, and the lab still opens once it has gone", async ({
  page,
}) => {
  const lab = await host();
  await open(page, SMALL, lab.address)
    .then(() => page.waitForFunction(() => navigator.serviceWorker.controller))
    .finally(lab.close);

  const other = createServer((request, response) =>
    response.writeHead(200, { "Content-Type": "text/html" }).end(`<h1>Another app: ${request.url}</h1>`),
  );
  const { port, pathname } = new URL(lab.address);
  await once(other.listen(Number(port), "localhost"), "listening");
  try {
    for (const path of ["", "index.html", "icon.svg", "a/route"]) {
      await page.goto(`${lab.address}${path}?fresh`);
      await expect(page.getByRole("heading")).toHaveText(`Another app: ${pathname}${path}?fresh`);
    }
  } finally {
    other.close();
    other.closeAllConnections();
  }
  await open(page, SMALL, lab.address);
});
