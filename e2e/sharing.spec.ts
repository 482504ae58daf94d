import { readFile } from "node:fs/promises";
import { expect, test } from "@playwright/test";
import { writeFragment } from "../src/formats/link";
import { seriousFaults } from "./support/axe";
import { plainCurve, train } from "./support/cli";
import {
  arms,
  button,
  curves,
  exported,
  open,
  openFile,
  passes,
  playPast,
  ready,
  rewind,
  setSpeed,
  shownStep,
  SMALL,
} from "./support/lab";

async function expectAccessible(page) {
  expect(await seriousFaults(page, "[role=dialog]")).toEqual([]);
}

test("a rewind walks the same curve, a fork shares its past, and a link trains both again", async ({
  page,
  browser,
  baseURL,
}) => {
  await open(page);
  const first = await playPast(page, 12);
  await rewind(page, 6);
  await page.getByRole("switch", { name: "Filter" }).click();
  const last = await playPast(page, first + 3);
  const made = await curves(page);
  expect(made["No filter"]).toEqual(plainCurve(last));
  expect(made.Filter.slice(0, 7)).toEqual(made["No filter"].slice(0, 7));
  expect(made.Filter[7]).not.toBe(made["No filter"][7]);

  await button(page, "Share").click();
  await expect(page.getByText("This link points at localhost")).toBeVisible();
  await page.getByLabel("Public address").fill("example.org/lab/");
  await expect(page.getByText("This link points at localhost")).toBeHidden();
  await page.getByRole("switch", { name: "The remedy switch" }).click();
  await page.getByRole("switch", { name: /^Pin the backend/ }).click();
  await expect(page.getByRole("img", { name: "QR code of the link" })).toBeVisible();
  await expectAccessible(page);
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  expect(link).toMatch(/^https:\/\/example\.org\/lab\/#lab=1\./);

  const student = await browser.newPage();
  await student.goto(baseURL + new URL(link).hash);
  await ready(student);
  await expect(student.getByRole("switch", { name: "Filter" })).toBeDisabled();
  await playPast(student, last);
  const replayed = await curves(student);
  for (const name of ["No filter", "Filter"]) expect(replayed[name].slice(0, last + 1)).toEqual(made[name]);
  await student.close();
});

test("a run survives a reload in mid-run, and can be renamed, reopened and deleted", async ({ page }) => {
  await open(page);
  await button(page, "Play").click();
  await passes(page, 3);
  await page.getByRole("switch", { name: "Filter" }).click();
  await passes(page, 20);
  await page.reload();
  await expect(page.getByText(/Your run is back, at step/).first()).toBeVisible();
  await expect(arms(page)).toHaveText(["No filter", "Filter"]);
  const restored = await shownStep(page);
  expect(restored).toBeGreaterThan(3);
  const last = await playPast(page, restored + 3);
  expect((await curves(page))["No filter"]).toEqual(plainCurve(last));

  await arms(page).first().click();
  await setSpeed(page, "2 steps/s");
  await rewind(page, 2);
  await button(page, "Present").click();
  await page.reload();
  await expect(page.getByText("Your run is back, at step 2.").first()).toBeVisible();
  await expect(page.locator("[data-presenting=true]")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(arms(page).first()).toBeChecked();
  await expect(page.getByRole("combobox", { name: "Speed" })).toHaveText("2 steps/s");

  await button(page, "Reset").click();
  await button(page, "Open").click();
  await button(page, "Rename Template collapse").click();
  await page.getByLabel("Name of the run").fill("A slip");
  await page.keyboard.press("Escape");
  await button(page, "Rename Template collapse").click();
  await page.getByLabel("Name of the run").fill("<i>Mine</i>");
  await page.keyboard.press("Enter");
  await expect(button(page, "Open <i>Mine</i>")).toBeVisible();
  await expectAccessible(page);
  await button(page, "Open <i>Mine</i>").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  expect(await shownStep(page)).toBe(last);
  await button(page, "Open").click();
  await button(page, "Delete <i>Mine</i>").click();
  await button(page, "Delete for good").click();
  await expect(page.getByText("No runs yet")).toBeVisible();
});

test("a run file goes to the command line and back, and figures export", async ({ page }) => {
  await open(page);
  const paused = await playPast(page, 5);
  const file = await exported(page, "Run file");
  expect(await readFile(await exported(page, "SVG"), "utf8")).toMatch(
    /^<svg .*Mutual information.*No filter/,
  );
  expect((await readFile(await exported(page, "PNG"))).readUInt32BE(16)).toBeGreaterThan(3000);

  const longer = test.info().outputPath("longer.json");
  expect(train("--resume", file, "--steps", String(paused + 10), "--out", longer)[0].step).toBe(paused + 1);
  for (const [path, step] of [
    [file, paused],
    [longer, paused + 10],
  ]) {
    await button(page, "Reset").click();
    await openFile(page, path);
    await expect.poll(() => shownStep(page)).toBe(step);
  }
  const last = await playPast(page, paused + 13);
  expect((await curves(page))["No filter"]).toEqual(plainCurve(last));
});

test("bad links and files are named, and leave the open run alone", async ({ page }) => {
  const huge = writeFragment({ ...SMALL, config: { ...SMALL.config, groupSize: 1e9 } });
  await page.goto(`./${huge}`);
  await expect(
    page.getByText(/“Episodes a prompt” must be a whole number from 1 to 4,096/).first(),
  ).toBeVisible();
  const step = await playPast(page, 2);

  await page.evaluate((hash) => (location.hash = hash), huge.slice(0, -9));
  await expect(page.getByText(/This link cannot be opened. It is cut short/).first()).toBeVisible();
  const newer = Buffer.from('{"format":"collapse-lab-run","version":99}');
  await openFile(page, { name: "newer.json", mimeType: "application/json", buffer: newer });
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText("newer version");
  await page.getByRole("tab", { name: "Export" }).click();
  await expectAccessible(page);
  await button(page, "Close").click();
  expect(await shownStep(page)).toBe(step);
  await playPast(page, step + 1);
});

test("what is typed outlasts Esc, Close and a reload", async ({ page }) => {
  await open(page);
  await page.keyboard.press("s");
  await page.getByRole("textbox", { name: "Entropy bonus" }).fill("0.035");
  await page.keyboard.press("Escape");
  await button(page, "Share").click();
  await page.getByLabel("Your own questions").fill("Why does MI fall?");
  await page.getByRole("switch", { name: "The sliders" }).click();
  const link = await page.getByLabel("Link", { exact: true }).inputValue();
  await button(page, "Close").click();
  await page.reload();
  await expect(page.getByRole("slider", { name: "Entropy bonus" })).toHaveAttribute("aria-valuenow", "0.035");
  await button(page, "Share").click();
  await expect(page.getByLabel("Your own questions")).toHaveValue("Why does MI fall?");
  await expect(page.getByLabel("Link", { exact: true })).toHaveValue(link);
});
