import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import Papa from "papaparse";
import { seriousFaults } from "./support/axe";
import { button, curves, open, ready, shownStep } from "./support/lab";

const STEPS = 12;

const rowsOf = (text) => Papa.parse(text, { header: true, dynamicTyping: true, skipEmptyLines: true }).data;

async function openSweeps(page) {
  await button(page, "Research").click();
  await page.getByRole("menuitem", { name: "Sweep settings and seeds" }).click();
}

async function downloaded(page, name) {
  await button(page, "Download").click();
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name }).click(),
  ]);
  return readFileSync(await file.path(), "utf8");
}

/** Runs in the page. It lists the jobs sent to workers, and holds back those of the seed `window.held`. */
function watchJobs() {
  window.jobs = [];
  window.Worker = class extends Worker {
    postMessage(message, ...rest) {
      const { job } = message;
      if (job) window.jobs.push(`${job.config["filter.enabled"]} ${job.seed}`);
      if (!job || job.seed !== window.held) super.postMessage(message, ...rest);
    }
  };
}

test("a sweep survives a reload, agrees with the command line, and opens in the lab", async ({
  page,
}, testInfo) => {
  await page.addInitScript(watchJobs);
  await open(page);
  await openSweeps(page);
  const dialog = page.getByRole("dialog");
  await page.getByLabel("Seeds", { exact: true }).fill("5001");
  await expect(dialog).toContainText("This sweep has 10,002 runs (2 × 5001 seeds); the limit is 10,000.");
  await expect(button(page, "Start")).toBeDisabled();
  await page.getByLabel("Seeds", { exact: true }).fill("2");
  await page.getByLabel("Steps", { exact: true }).fill(String(STEPS));
  expect(await seriousFaults(page, ".dialog")).toEqual([]);
  const command = await page.locator(".sweep_command").textContent();

  await page.evaluate(() => (window.held = 2));
  await button(page, "Start").click();
  await expect.poll(() => page.evaluate(() => window.jobs.length)).toBeGreaterThan(2);
  await expect(dialog).toContainText("Running · 2 of 4 runs");
  await page.reload();
  await ready(page);
  await openSweeps(page);
  await expect(dialog).toContainText("Paused · 2 of 4 runs");
  await button(page, "Resume").click();
  await button(page, "Close").click();
  await expect(page.getByText("by filter.enabled” has finished.")).toBeVisible();
  expect(await page.evaluate(() => window.jobs)).toEqual(["false 2", "true 2"]);

  await openSweeps(page);
  const out = testInfo.outputPath("sweep");
  execFileSync(process.execPath, ["dist/cli.js", ...command.split(" ").slice(1), "--out", out], {
    stdio: "pipe",
  });
  const rows = rowsOf(await downloaded(page, "steps.csv"));
  const wanted = rowsOf(readFileSync(join(out, "steps.csv"), "utf8"));
  expect(rows).toHaveLength(4 * (STEPS + 1));
  // Training is the same to the bit. A metric's last digit depends on the JavaScript engine's exp and log.
  expect(rows).toEqual(
    wanted.map((row) => ({
      ...Object.fromEntries(
        Object.entries(row).map(([key, cell]) => [
          key,
          typeof cell === "number" ? expect.closeTo(cell, 11) : cell,
        ]),
      ),
      "actor/grad_norm": row["actor/grad_norm"],
    })),
  );
  expect(await downloaded(page, "curves.svg")).toBe(readFileSync(join(out, "figures/curves.svg"), "utf8"));
  expect(await seriousFaults(page, ".dialog")).toEqual([]);

  await page.getByRole("combobox", { name: "Arm", exact: true }).click();
  await page.getByRole("option", { name: "filter.enabled=true" }).click();
  await button(page, "Open filter.enabled=true, seed 2: finished").click();
  await expect.poll(() => shownStep(page)).toBe(STEPS);
  expect((await curves(page))["filter.enabled=true"]).toEqual(
    rows.filter((row) => row["filter.enabled"] && row.seed === 2).map((row) => row["actor/grad_norm"]),
  );
});
