/** What the specs of links, saving and faults do with the page, through its controls alone. */
import { readFile } from "node:fs/promises";
import { expect } from "@playwright/test";
import Papa from "papaparse";
import { writeFragment } from "../../src/formats/link";
import { presetExperiment } from "../../src/ui/state/experiments";

/** A quarter of the usual batch, so that steps are quick. */
export const SMALL = presetExperiment("template-collapse", {
  overrides: { groups: 8, "metrics.validationSize": 16, "metrics.probeEvery": 10 },
});

export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const shownStep = async (page) =>
  Number((await page.getByTestId("step").textContent()).replace(/\D/g, ""));
export const arms = (page) => page.getByRole("radiogroup", { name: "Selected arm" }).getByRole("radio");
export const ready = (page) => expect(page.getByRole("button", { name: /^Live/ })).toBeVisible();

export async function open(page, experiment = SMALL, address = "./") {
  await page.goto(address + writeFragment(experiment));
  await ready(page);
}

export async function setSpeed(page, name) {
  await page.getByRole("combobox", { name: "Speed" }).click();
  await page.getByRole("option", { name }).click();
}

export async function passes(page, step) {
  await expect.poll(() => shownStep(page), { intervals: [50] }).toBeGreaterThanOrEqual(step);
}

export async function pause(page) {
  await button(page, "Pause").click();
  await expect(button(page, "Play")).toBeVisible();
  return shownStep(page);
}

/** Plays to `step` or a little further, and gives the step of the pause. */
export async function playPast(page, step) {
  await button(page, "Play").click();
  await passes(page, step);
  return pause(page);
}

export async function rewind(page, step) {
  const cursor = page.getByRole("slider", { name: "Time cursor" });
  await cursor.press("Home");
  for (let moved = 0; moved < step; moved++) await cursor.press("ArrowRight");
  await expect.poll(() => shownStep(page)).toBe(step);
}

/** Downloads one of the exports, and gives its path. */
export async function exported(page, kind) {
  await button(page, "Open").click();
  await page.getByRole("tab", { name: "Export" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, kind).click()]);
  await button(page, "Close").click();
  return download.path();
}

/** Each arm's gradient norm by step, from the CSV export. Any difference in weights or batch would move it. */
export async function curves(page) {
  const text = await readFile(await exported(page, "CSV"), "utf8");
  const byArm = {};
  for (const row of Papa.parse(text, { header: true, dynamicTyping: true, skipEmptyLines: true }).data) {
    (byArm[row.arm] ??= [])[row.step] = row["actor/grad_norm"];
  }
  return byArm;
}

export async function openFile(page, file) {
  await button(page, "Open").click();
  await page.locator("input[type=file]").setInputFiles(file);
}
