import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFile, readFile, truncate, writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { expect, test } from "@playwright/test";
import { asConsole, asPanel, COLLAPSED, HEALTHY, ragenRun } from "../src/analysis/logs/testing";
import { seriousFaults } from "./support/axe";
import { train } from "./support/cli";
import { button, open, shownStep } from "./support/lab";

async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent("main", "dragover", { dataTransfer });
  await expect(page.getByText("Drop a training log")).toBeVisible();
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

const choose = (page, file) => page.locator("input[type=file]").setInputFiles(file);
const verdict = (page) => page.getByRole("region", { name: "Diagnosis" });

test("a dropped log is diagnosed and laid over the run, and nothing is sent", async ({ page, context }) => {
  await open(page);
  const requests = [];
  context.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
  await drop(
    page,
    "panel.csv",
    asPanel([
      ["<b>none</b>", ragenRun(COLLAPSED)],
      ["top-p - 0.9", ragenRun(HEALTHY)],
    ]),
  );
  await expect(verdict(page).getByRole("heading")).toContainText("The run crashed at step");
  await expect(verdict(page)).toContainText("Template collapse");
  await expect(verdict(page)).toContainText("<b>none</b>: 201 steps");
  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("figure", { name: "Mutual information" })).toContainText("0.20");
  // The other run shares the axes.
  await expect(dialog.getByRole("figure", { name: "Mutual information" })).toContainText("1.90");
  await expect(dialog.getByRole("region", { name: "Comparison" })).toContainText("The two runs part at step");
  await expect(dialog.getByText("they part")).toBeVisible();
  expect(await seriousFaults(page, ".dialog")).toEqual([]);

  await dialog.getByRole("combobox", { name: /^Run/ }).click();
  await page.getByRole("option", { name: "top-p - 0.9" }).click();
  await expect(verdict(page).getByRole("heading")).toContainText("The run improved");
  await button(page, "Lay over the lab's run").click();
  const success = page.getByRole("figure", { name: "Success" });
  await expect(page.getByText("Log: top-p - 0.9")).toBeVisible();
  await expect(success).toContainText("Log10%");
  await success
    .locator(".charts_overlay")
    .hover({ position: { x: (await success.locator(".charts_overlay").boundingBox()).width * 0.51, y: 9 } });
  await expect(success).toContainText("Log30%");
  await button(page, "Remove the log from the charts").click();
  await expect(success).not.toContainText("Log");

  // Only the page's own code is fetched.
  const code = new RegExp(`^GET ${new URL("assets/", page.url())}[\\w.-]+\\.(js|css)$`);
  expect(requests.filter((request) => code.test(request))).not.toEqual([]);
  expect(requests.filter((request) => !code.test(request))).toEqual([]);
});

test("a refused or cancelled file leaves the open log alone, and a run file opens as a run", async ({
  page,
  context,
}, info) => {
  await open(page);
  await button(page, "Research").click();
  await page.getByRole("menuitem", { name: /log/ }).click();
  const plain = asConsole(ragenRun({ "actor/entropy": [0.9, 0.8] }));
  await choose(page, { name: "verl.log", mimeType: "text/plain", buffer: Buffer.from(plain) });
  await expect(verdict(page)).toContainText("no column was recognised as reward or success");

  const path = info.outputPath("large.log");
  await writeFile(path, "");
  await choose(page, path);
  await expect(page.getByRole("alert")).toContainText("It is empty");
  await truncate(path, 1e9 + 1);
  await choose(page, path);
  await expect(page.getByRole("alert")).toContainText("limit of 1 GB");

  // The worker is kept from loading, so that the reading cannot end before it is cancelled.
  await context.route(/assets\/log-.*\.js/, () => {});
  await truncate(path, 1000);
  await choose(page, path);
  await expect(page.getByText("Reading large.log")).toBeVisible();
  await button(page, "Cancel").click();
  await expect(page.getByText("verl.log, read as console output")).toBeVisible();
  await expect(page.getByRole("alert")).toHaveCount(0);

  train("--steps", "3", "--set", "groups=8", "--out", path, "--force");
  await drop(page, "run.json", await readFile(path, "utf8"));
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect.poll(() => shownStep(page)).toBe(3);
});

test("a dropped folder is one report, columns can be picked, and a finding opens its experiment", async ({
  page,
  context,
}) => {
  await open(page);
  const devtools = await context.newCDPSession(page);
  const data = { items: [], files: [resolve("tests/trl/run")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await devtools.send("Input.dispatchDragEvent", { type, x: 600, y: 300, data });
  await expect(verdict(page)).toContainText("run: 12 steps, from 1 to 12, with the keys of TRL");
  await expect(page.getByRole("figure", { name: "Match, estimated from text" })).toBeVisible();

  const rows = Array.from({ length: 60 }, (_, step) => `${step},${step < 50 ? 0.008 : 0.001}\n`);
  await choose(page, {
    name: "own.csv",
    mimeType: "text/csv",
    buffer: Buffer.from(`step,gain\n${rows.join("")}`),
  });
  await expect(page.getByRole("alert")).toContainText('"step" and "gain"');
  await page
    .getByRole("region", { name: "Unknown columns" })
    .getByRole("combobox", { name: "Reward", exact: true })
    .click();
  await page.getByRole("option", { name: "gain" }).click();
  await expect(verdict(page)).toContainText("The run crashed at step 50");
  await expect(page.getByRole("figure", { name: "Reward" })).toContainText("axis × 10−3");

  await button(page, "Examples").click();
  await page.getByRole("menuitem", { name: "Rollouts of a lab run" }).click();
  await expect(verdict(page)).toContainText("its reasoning stopped depending on the prompt");
  await button(page, "Compare early and late replies").click();
  await expect(page.getByRole("button", { name: /^Step 200: .* of the replies to prompt/ })).toBeInViewport();
  await expect(
    page.getByRole("article", { name: "Step 200, prompt 1" }).locator("mark").first(),
  ).toBeVisible();
  expect(await seriousFaults(page, ".dialog")).toEqual([]);
  await button(page, "Close this log").click();
  await button(page, "RAGEN, an echo trap").click();
  await expect(page.getByRole("figure", { name: "Entropy" }).locator(".logs_mark[data-own=true]")).toHaveText(
    "1",
  );
  const colourOf = (number) => number.evaluate((element) => getComputedStyle(element).backgroundColor);
  expect(await colourOf(page.locator(".logs_mark .logs_number").first())).toBe(
    await colourOf(page.locator(".logs_finding .logs_number").first()),
  );
  await button(page, "See it in the lab: Echo trap").click();
  await expect(page.getByRole("dialog")).toHaveCount(0);
  await expect(page.getByRole("combobox", { name: "Experiment" })).toContainText("Echo trap");
});

test("a watched run is shown live, until it is closed", async ({ page }, info) => {
  const path = info.outputPath("job.log");
  const lines = (from, to, reward) =>
    Array.from(
      { length: to - from + 1 },
      (_, at) => `step:${from + at} - reward:${reward + (at % 3) / 100}\n`,
    ).join("");
  const watch = spawn(process.execPath, ["dist/cli.js", "diagnose", path, "--serve", "--port", "0"]);
  try {
    await page.goto(/http\S+/.exec(await once(watch.stderr, "data"))[0]);
    await expect(page.getByRole("alert")).toContainText("Waiting for a run");
    await writeFile(path, lines(20_000, 20_030, 0.6));
    await expect(verdict(page)).toContainText("no clear progress");
    await appendFile(path, lines(20_031, 20_040, 0.1));
    await expect(verdict(page)).toContainText("The run crashed at step 20,031");
    // The axis is of the run's own steps, so the crash is not at its very end.
    expect(
      Number.parseFloat(
        await page
          .locator(".logs_mark")
          .first()
          .evaluate(({ style }) => style.left),
      ),
    ).toBe(77.5);
    await button(page, "Close this log").click();
    await appendFile(path, lines(20_041, 20_042, 0.1));
    await page.waitForTimeout(2500);
    await expect(verdict(page)).toHaveCount(0);
  } finally {
    watch.kill();
  }
});
