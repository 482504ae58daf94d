// Times "Run it here" in the built page: `node scripts/bench-gallery.mjs [ID]`, by default on the headline.
import { availableParallelism, cpus } from "node:os";
import { chromium } from "@playwright/test";
import { host } from "../e2e/support/host.mjs";
import { findBrowser } from "./browser.mjs";
import { page as buildPage } from "./build.mjs";

const HEADLINE = "headline-demo";
const [id = HEADLINE] = process.argv.slice(2);
if (!process.env.LAB_DIST) await buildPage();
const server = await host();
const browser = await chromium.launch({ executablePath: await findBrowser() });
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  const button = (name) => page.getByRole("button", { name, exact: true });
  await page.goto(server.address);
  await button("Research").click();
  await page.getByRole("menuitem", { name: "Reproduce the papers" }).click();
  await page.getByRole("list", { name: "Claims" }).locator(`[data-claim="${id}"]`).click();
  const test = page.getByRole("table", { name: "The test" });
  const [size, recorded] = [await page.locator(".sweep_status").textContent(), await test.textContent()];

  const began = performance.now();
  await button("Run it here").click();
  await page.locator(".sweep_status", { hasText: /Finished|Ended/ }).waitFor({ timeout: 0 });
  const seconds = (performance.now() - began) / 1000;
  const same = (await test.textContent()) === recorded;

  console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Chromium ${browser.version()}`);
  console.log(`${id}, ${size}: ${seconds.toFixed(1)} s${id === HEADLINE ? " (target: under 180 s)" : ""}`);
  console.log(`The live test ${same ? "equals" : "differs from"} the recorded one.`);
} finally {
  await browser.close();
  server.close();
}
