// Plays collapse and rescue, reloads and exports, in Firefox and WebKit. Name one as an argument to run it alone.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdir, rm, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { after, before, describe, it } from "node:test";
import Papa from "papaparse";
import { host } from "../support/host.mjs";
import { BROWSERS } from "./drivers.mjs";
import { Page } from "./page.mjs";

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BROWSERS);
const unknown = chosen.find((name) => !Object.hasOwn(BROWSERS, name));
if (unknown)
  throw new Error(`There is no browser "${unknown}". Choose from: ${Object.keys(BROWSERS).join(", ")}.`);

function train(...flags) {
  const output = execFileSync(process.execPath, ["dist/cli.js", "train", ...flags], {
    encoding: "utf8",
    stdio: "pipe",
  });
  return output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

for (const name of chosen) {
  describe(name, () => {
    const folder = resolve("test-results/browsers", name);
    let server, browser, page, start, step;
    const shot = async (title) =>
      writeFile(join(folder, `${title}.png`), await page.driver.takeScreenshot(), "base64");
    const exported = (label, extension) => browser.downloaded(extension, () => page.click("button", label));

    /** The checks are one visit, in order. Each leaves a screenshot, and fails on an error that the page did not catch. */
    function check(title, body) {
      it(title, async () => {
        await body().finally(() => shot(title.replace(/\W+/g, "-")));
        assert.deepEqual(await page.uncaught(), []);
      });
    }

    before(async () => {
      await rm(folder, { recursive: true, force: true });
      await mkdir(join(folder, "downloads"), { recursive: true });
      server = await host();
      browser = await BROWSERS[name](join(folder, "downloads"));
      page = new Page(browser.driver);
      await page.driver.manage().window().setRect({ width: 1280, height: 860 });
      await page.driver.get(server.address);
      await page.ready();
    });

    after(async () => {
      server?.close();
      await browser?.driver.quit();
    });

    check("collapses", async () => {
      const [[mi], [entropy]] = [
        await page.readout("Mutual information", 1),
        await page.readout("Entropy", 1),
      ];
      start = mi;
      await page.playPast(30);
      assert.ok((await page.readout("Mutual information", 1))[0] < 0.65 * mi, "MI falls");
      assert.ok((await page.readout("Entropy", 1))[0] > entropy, "entropy holds");
    });

    check("is rescued by the filter", async () => {
      await page.click("switch", "Filter");
      await page.click("combobox", "Speed");
      await page.click("option", "Flat out");
      step = await page.playPast(200);
      const [control, rescued] = await page.readout("Mutual information", 2);
      assert.ok(
        control < 0.4 * start && rescued > 0.7 * start,
        `MI was ${start}, and is ${control} and ${rescued}`,
      );
    });

    check("has the same run after a reload, and goes on", async () => {
      const before = await page.readout("Mutual information", 2);
      await page.reload();
      await page.until(async () => (await page.step()) === step, `step ${step} after the reload`);
      assert.deepEqual(await page.readout("Mutual information", 2), before);
      step = await page.playPast(step + 5);
    });

    check("exports the figure", async () => {
      await page.click("button", "Open");
      await page.click("tab", "Export");
      assert.match(String(await exported("SVG", ".svg")), /<svg.*Mutual information.*<path/s);
      const png = await exported("PNG", ".png");
      assert.equal(png.toString("latin1", 1, 4), "PNG");
      // A blank picture of this size takes less than half of that.
      assert.ok(png.readUInt32BE(16) > 3000 && png.length > 60_000, "the picture is large, and not blank");
    });

    check("exports the numbers that the command line gives", async () => {
      const options = { header: true, dynamicTyping: true, skipEmptyLines: true };
      const rows = Papa.parse(String(await exported("CSV", ".csv")), options).data;
      const norms = (lines) => lines.map((line) => line["actor/grad_norm"]);
      const control = rows.filter(({ arm }) => arm === "No filter");
      assert.deepEqual(norms(control), norms(train("--steps", String(control.at(-1).step))));
      assert.ok(control.length > step && rows.length > control.length);
    });

    check("exports a run file that the command line goes on with", async () => {
      const file = join(folder, "run.json");
      await writeFile(file, await exported("Run file", ".run.json"));
      assert.equal(train("--resume", file, "--steps", String(step + 20)).at(-1).step, step + 20);
    });

    check("opens again without its server", async () => {
      await page.until(
        () => page.driver.executeScript(() => Boolean(navigator.serviceWorker.controller)),
        "the service worker",
      );
      server.close();
      await page.reload();
      await page.playPast(step + 5);
    });
  });
}
