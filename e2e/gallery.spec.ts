import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import Papa from "papaparse";
import { CLAIMS, MAIN_CLAIM } from "../claims";
import { judge } from "../src/sweeps/claims/verdict";
import { seriousFaults } from "./support/axe";
import { button, exported, open, passes, shownStep } from "./support/lab";

const recorded = Object.fromEntries(
  CLAIMS.map(({ id }) => [id, JSON.parse(readFileSync(`public/results/claims/${id}.json`, "utf8"))]),
);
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
    page.getByRole("menuitem", { name: ".csv" }).click(),
  ]);
  return rowsOf(await file.path());
}

test("the gallery shows recorded verdicts, and a point opens as the run that made it", async ({ page }) => {
  await open(page);
  await page.route("**/claims/slip.json", (route) => route.fulfill({ status: 503 }), { times: 1 });
  await openGallery(page);
  await expect(page.getByRole("alert")).toContainText("The server answered 503.");
  await button(page, "Try again").click();
  const cards = page.getByRole("list", { name: "Claims" }).getByRole("button");
  await expect(cards).toHaveCount(CLAIMS.length);
  await expect(page.getByRole("figure", { name: "Ours", exact: true })).toContainText("SmolLM2");
  await expect(page.getByRole("dialog")).toContainText(
    `The headline is ${judge(MAIN_CLAIM, recorded[MAIN_CLAIM.id]).verdict}.`,
  );
  await page.getByRole("radio", { name: "The demo" }).click();
  await expect(page.getByRole("dialog")).toContainText(
    "seeds 301 to 310, by “npm run reproduce -- headline-demo”",
  );
  await page.getByRole("radio", { name: "CARL" }).click();
  await page.getByRole("radio", { name: "Not reproduced" }).click();
  const failed = CLAIMS.filter(
    (claim) => claim.paper === "CARL" && judge(claim, recorded[claim.id]).verdict === "not reproduced",
  );
  await expect(cards.locator("b")).toHaveText(failed.map(({ title }) => title));
  expect(await seriousFaults(page, ".dialog")).toEqual([]);

  // Success runs from 0 to 1 over 200 steps in the first panel.
  const success = recorded["headline-demo"].curves["No filter"]["val/success"].map((curve) => curve[3]);
  const lowest = Math.min(...success);
  const axes = page.getByRole("figure", { name: "Ours", exact: true }).locator("svg > g > path").first();
  await axes.scrollIntoViewIfNeeded();
  const plot = await axes.boundingBox();
  const [x, y] = [plot.x + (plot.width * 30) / 200, plot.y + plot.height * (1 - lowest)];
  await page.mouse.move(x, y);
  await expect(page.locator(".gallery_claimPoint")).toContainText(
    `No filter, seed ${301 + success.indexOf(lowest)}Step 30`,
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
  await page.locator("[data-claim=echo-trap]").press("Enter");
  await page.goto(await page.getByRole("link", { name: "Link to this claim" }).getAttribute("href"));
  await expect(page).toHaveURL(/\?claim=echo-trap#lab=/);
  await page.reload();
  const table = page.getByRole("table", { name: "The test" });
  const [before, rows] = [await table.textContent(), await downloadedRows(page)];
  expect(await seriousFaults(page, ".dialog")).toEqual([]);

  await button(page, "Run it here").dblclick();
  await expect(page.locator(".gallery_claim figcaption").last()).toContainText("Trained live");
  await button(page, "All claims").click();
  await page.locator("[data-claim=slip]").click();
  await expect(button(page, "Pause the other and start")).toBeVisible();
  await page.goBack();
  await expect(page.locator("[data-claim=slip]")).toBeFocused();
  await page.goBack();
  await expect(page.getByText(/Running · [1-9]/)).toBeVisible();
  await button(page, "Pause").click();
  await expect(page.getByRole("status").filter({ hasText: "Paused" })).toBeVisible();
  await expect(table).toBeHidden();

  await button(page, "Resume").click();
  await expect(page.getByRole("status").filter({ hasText: "Finished" })).toBeVisible({ timeout: 120_000 });
  await expect(page.locator(".gallery_claim figcaption").last()).toContainText("Trained live");
  await expect(table).toHaveText(before);
  expect(await downloadedRows(page)).toEqual(rows);

  const step = page.getByRole("slider", { name: "Step" });
  await step.press("Home");
  await step.press("ArrowRight");
  await page.getByRole("button", { name: /^Open .*seed 301/ }).press("Enter");
  await expect.poll(() => shownStep(page)).toBe(20);
  await expect(page).not.toHaveURL(/claim=/);
});

test("a reader's changes are marked as theirs, and the page says only what is true of them", async ({
  page,
}) => {
  await page.goto("./?claim=headline-paper");
  await expect(page.getByRole("figure", { name: "The paper’s" })).toContainText("Entropy bonus 0.003");
  await page.getByRole("radio", { name: "Laid over each other" }).click();
  await expect(page.getByRole("figure", { name: "Ours over the paper’s" })).toContainText(
    "share of its start",
  );
  await page.getByRole("combobox", { name: "Change a setting" }).click();
  await page.getByRole("option", { name: "Learning rate", exact: true }).click();
  await page.getByLabel("Value of learningRate").fill("fast");
  await expect(button(page, "Run it here")).toBeDisabled();
  await page.getByLabel("Value of learningRate").fill("0.002");
  await page.getByLabel("Seeds", { exact: true }).fill("2");
  await page.getByLabel("Steps", { exact: true }).fill("10");
  await button(page, "Run it here").click();
  await expect(page.getByRole("status").filter({ hasText: "Finished" })).toBeVisible();
  await expect(page.locator(".gallery_claimVerdict")).toContainText(
    "Your variant: learningRate=0.002, seeds 301 to 302",
  );
  expect(await downloadedRows(page)).toHaveLength(4 * 2 * 2);

  const status = page.locator(".sweep_status");
  await page.reload();
  await expect(status).toContainText("Finished · 8 of 8 runs");

  await page.getByLabel("Value of learningRate").fill("1");
  await expect(status).toContainText("Not trained");
  await expect(page.locator(".gallery_claimVerdict")).toContainText("No verdict");
  await expect(page.getByRole("dialog")).not.toContainText(
    "The entropy bonus and the step cost are the paper's",
  );
  await button(page, "Run it here").click();
  await expect(status).toContainText(/Ended · 8 of 8 runs · \d diverged/);

  await page.goto("./?claim=headline-paper");
  await expect(page.locator(".gallery_claimVerdict")).toContainText("Not reproducedUnstagedRecorded");
  await expect(page).not.toHaveURL(/learningRate/);
  await button(page, "Show").last().click();
  await expect(page.getByLabel("Value of learningRate")).toHaveValue("0.002");
  await expect(status).toContainText("Finished");
});

test("a tile of the map opens its run, under which the paper's figure can be laid", async ({ page }) => {
  await page.goto("./?claim=map");
  await expect(page.getByRole("dialog")).toContainText("marks the paper's recipe");
  await page.getByRole("button", { name: /^Open .*seed 101: Healthy/ }).click();
  await passes(page, 10);
  await button(page, "Lay the paper’s Fig. 5 under the run").click();
  await expect(page.getByText("RAGEN-2’s Fig. 5:")).toBeVisible();
  await expect(page.getByRole("figure", { name: "Retrieval accuracy" })).toBeVisible();
  await button(page, "Remove the paper’s figure from the charts").click();
  await expect(page.getByRole("figure", { name: "Mutual information" })).toBeVisible();
});
