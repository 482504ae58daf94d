// Makes docs/screenshot.png from a real run of the built page, on its default preset and seed: the filter is
// switched on after step 30, and both arms train on to step 300. docs/language-model.png is the recorded run,
// at the step where lesson 11 pauses.
import { chromium } from "@playwright/test";
import { join } from "node:path";
import { BUILT_PAGE, host } from "../e2e/support/host.mjs";
import { findBrowser } from "./browser.mjs";
import { page as buildPage, ROOT } from "./build.mjs";

const FILTER_AT = 30;
const LAST_STEP = 300;
const RECORDED_STEP = 25;
/** A pause takes hold a few steps late. */
const MARGIN = 20;

if (!process.env.LAB_DIST) await buildPage();
const server = await host(BUILT_PAGE);
const browser = await chromium.launch({ executablePath: await findBrowser() });
try {
  const page = await browser.newPage({
    viewport: { width: 1280, height: 720 },
    deviceScaleFactor: 1.5,
    reducedMotion: "reduce",
    serviceWorkers: "block",
  });
  page.setDefaultTimeout(0);
  const shownStep = page.getByTestId("step");

  /** One step at a time, so that the picture is of the same run on any machine. */
  async function stepTo(last) {
    for (let step = Number(await shownStep.textContent()) + 1; step <= last; step++) {
      await page.keyboard.press("n");
      await shownStep.getByText(String(step), { exact: true }).waitFor();
    }
  }

  await page.goto(server.address);
  await page.getByRole("article").first().waitFor();
  await stepTo(FILTER_AT);
  await page.keyboard.press("f");
  await page.keyboard.press("k");
  await page.waitForFunction(
    (near) => Number(document.querySelector("[data-testid=step]").textContent) >= near,
    LAST_STEP - MARGIN,
  );
  await page.keyboard.press("k");
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
  await stepTo(LAST_STEP);
  await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
  await page.screenshot({ path: join(ROOT, "docs/screenshot.png") });

  await page.getByRole("combobox", { name: "Experiment" }).click();
  await page.getByRole("option", { name: /Collapse in a language model/ }).click();
  await page.getByRole("article", { name: "No filter's replies" }).waitFor();
  // A reload clears the notice of what the preset changed.
  await page.reload();
  await page.getByRole("article", { name: "No filter's replies" }).waitFor();
  await stepTo(RECORDED_STEP);
  await page.locator("[aria-busy=true]").first().waitFor({ state: "detached" });
  await page.getByRole("main").screenshot({ path: join(ROOT, "docs/language-model.png") });
} finally {
  await browser.close();
  server.close();
}
