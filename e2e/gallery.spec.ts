import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import Papa from "papaparse";
import { CLAIMS } from "../claims";
import { judge } from "../src/analysis/claims/verdict";
import { seriousFaults } from "./support/axe";
import { button, exported, open, shownStep } from "./support/lab";

const recorded = JSON.parse(readFileSync("public/results/claims.json", "utf8"));
const rowsOf = (path) =>
  Papa.parse(readFileSync(path, "utf8"), { header: true, dynamicTyping: true, skipEmptyLines: true }).data;

async function openGallery(page) {
  await button(page, "Research").click();
  await page.getByRole("menuitem", { name: "Reproduce the papers" }).click();
}

async function downloadedRows(page) {
  await button(page, "Download").click();
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("menuitem", { name: "CSV" }).click(),
  ]);
  return rowsOf(await file.path());
}

test("the gallery shows recorded verdicts, and a point opens as the run that made it", async ({ page }) => {
  await open(page);
  await page.route("**/claims.json", (route) => route.fulfill({ status: 503 }), { times: 1 });
  await openGallery(page);
  await expect(page.getByRole("alert")).toContainText("The server answered 503.");
  await button(page, "Try again").click();
  const cards = page.getByRole("list", { name: "Claims" }).getByRole("button");
  await expect(cards).toHaveCount(CLAIMS.length);
  await expect(page.getByRole("dialog")).toContainText(
    "seeds 201 to 205, by “npm run reproduce -- headline-demo”",
  );
  await page.getByRole("radio", { name: "CARL" }).click();
  await page.getByRole("radio", { name: "Not reproduced" }).click();
  const failed = CLAIMS.filter(
    (claim) => claim.paper === "CARL" && judge(claim, recorded[claim.id]).verdict === "not reproduced",
  );
  await expect(cards.locator("b")).toHaveText(failed.map(({ title }) => title));
  expect(await seriousFaults(page, ".dialog")).toEqual([]);

  // Success runs from 0 to 1 over 400 steps in the first panel.
  const success = recorded["headline-demo"].curves["No filter"]["val/success"].map((curve) => curve[3]);
  const lowest = Math.min(...success);
  const axes = page.locator(".claim-figure svg > g > path").first();
  await axes.scrollIntoViewIfNeeded();
  const plot = await axes.boundingBox();
  const [x, y] = [plot.x + (plot.width * 30) / 400, plot.y + plot.height * (1 - lowest)];
  await page.mouse.move(x, y);
  await expect(page.locator(".claim-point")).toContainText(
    `No filter, seed ${201 + success.indexOf(lowest)}Step 30`,
  );
  await page.mouse.click(x, y);
  await expect.poll(() => shownStep(page)).toBe(30);
  const rows = rowsOf(await exported(page, "CSV"));
  expect(rows.find(({ step }) => step === 30)["val/success"]).toBeCloseTo(lowest, 3);
});

test("a claim trained in the page gives the recorded numbers and verdict", async ({ page }) => {
  await page.goto("./?claim=gone");
  await expect(page.getByRole("dialog")).toContainText(
    "This link names a claim that this version does not have.",
  );
  await page.locator("[data-claim=spread-falls-first]").press("Enter");
  await page.goto(await page.getByRole("link", { name: "Link to this claim" }).getAttribute("href"));
  await expect(page).toHaveURL(/\?claim=spread-falls-first#lab=/);
  await page.reload();
  const table = page.getByRole("table", { name: "The test" });
  const [before, rows] = [await table.textContent(), await downloadedRows(page)];
  expect(await seriousFaults(page, ".dialog")).toEqual([]);

  await button(page, "Run it here").dblclick();
  await expect(page.locator(".claim figcaption")).toContainText("Trained live");
  await button(page, "All claims").click();
  await page.locator("[data-claim=echo-trap]").click();
  await expect(button(page, "Stop that, and run this")).toBeVisible();
  await button(page, "All claims").click();
  await page.locator("[data-claim=spread-falls-first]").click();
  await button(page, "Stop").click();
  await expect(page.getByRole("status").filter({ hasText: "Stopped" })).toBeVisible();
  await expect(table).toBeHidden();

  await button(page, "Run it here").click();
  await expect(page.getByRole("status").filter({ hasText: "Finished" })).toBeVisible({ timeout: 120_000 });
  await expect(page.locator(".claim figcaption")).toContainText("Trained live");
  await expect(table).toHaveText(before);
  expect(await downloadedRows(page)).toEqual(rows);

  const step = page.getByRole("slider", { name: "Step" });
  await step.press("Home");
  await step.press("ArrowRight");
  await button(page, "Open in the lab").press("Enter");
  await expect.poll(() => shownStep(page)).toBe(5);
  await expect(page).not.toHaveURL(/claim=/);
});
