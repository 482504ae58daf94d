import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { seriousFaults } from "./support/axe";
import { button, open, ready } from "./support/lab";

test("a comparison's form outlives a reload, and its answer is the command line's", async ({
  page,
}, testInfo) => {
  const openForm = async () => {
    await button(page, "Research").click();
    await page.getByRole("menuitem", { name: "Sweep settings and seeds" }).click();
    await page.getByRole("radio", { name: "Compare methods" }).click();
  };
  await open(page);
  await openForm();
  const dialog = page.getByRole("dialog");
  await page.getByRole("combobox", { name: "Add an arm" }).click();
  await page.getByRole("option", { name: "Settings that I type" }).click();
  await page.getByLabel("Arm 1: name").fill("Mine");
  await page.getByLabel("Arm 1: settings").fill("lambda=0.5");
  await expect(dialog).toContainText("The arms “GRPO” and “Mine” train identically");
  await page.getByLabel("Arm 1: settings").fill("starpo-s");
  for (const task of [
    "Sparse reward",
    "Many updates a step",
    "Template collapse",
    "Echo trap",
    "Coherence trap",
  ])
    await dialog.getByRole("button", { name: task }).click();
  await page.getByLabel("Seeds", { exact: true }).fill("3");
  await page.keyboard.press("Escape");
  await page.reload();
  await ready(page);
  await openForm();
  const command = await page.locator(".sweep_command").textContent();
  expect(command).toBe("collapse-lab compare --task lock-in --arm Mine:algorithm=starpo-s --seeds 3");
  expect(await seriousFaults(page, ".dialog")).toEqual([]);

  await button(page, "Start").dblclick();
  await expect(dialog).toContainText("Finished · 18 of 18 runs");
  await expect(dialog.getByRole("row", { name: /^GRPO/ })).toContainText("untrained");
  await expect(dialog.getByRole("row", { name: /^Mine/ })).toContainText("higher");
  expect(await seriousFaults(page, ".dialog")).toEqual([]);
  const out = testInfo.outputPath("compare");
  execFileSync(process.execPath, ["dist/cli.js", ...command.split(" ").slice(1), "--out", out], {
    stdio: "pipe",
  });
  await button(page, "Download").click();
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: "differences.svg" }).click(),
  ]);
  expect(readFileSync(await file.path(), "utf8")).toBe(
    readFileSync(join(out, "figures/differences.svg"), "utf8"),
  );
});
