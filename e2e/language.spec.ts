import { spawn } from "node:child_process";
import { createReadStream, readFileSync, rmSync } from "node:fs";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { unzipSync } from "fflate";
import { DEFAULT_MODEL } from "../src/agents/language/settings";
import { openModelFiles, writeFolder } from "../src/hub/node";
import { TINY_RUN, tinyModelFolder } from "../src/hub/testing";
import { writeFragment } from "../src/formats/link";
import { presetExperiment } from "../src/ui/state/experiments";
import { seriousFaults } from "./support/axe";
import { train } from "./support/cli";
import { button, curves, exported, passes, pause, ready, rewind, shownStep } from "./support/lab";

const replies = (page, arm = "No filter") =>
  page.getByRole("article", { name: `${arm}'s replies`, exact: true }).first();
const flags = (settings) =>
  Object.entries(settings).flatMap(([path, value]) => ["--set", `${path}=${value}`]);
const gradientNorms = (lines) => lines.map((line) => line["actor/grad_norm"] ?? null);

test("a link leads to the recorded run in the lab's own panels, and downloads nothing until it is asked to", async ({
  page,
}) => {
  const asked = [];
  await page.route(
    "https://huggingface.co/**",
    (route) => (asked.push(route.request().url()), route.abort()),
  );
  await page.goto(`./${writeFragment(presetExperiment("lm-collapse"))}`);
  await button(page, "Recorded run").click();
  await expect(replies(page)).toBeVisible();
  const { recordings } = JSON.parse(readFileSync("public/results/lm-collapse.json", "utf8"));
  for (const [key, step] of [
    ["Home", 0],
    ["End", 40],
  ]) {
    await page.getByRole("slider", { name: "Time cursor" }).press(key);
    for (const [id, name] of ["No filter", "Filter"].entries()) {
      const [, { groups }] = recordings[id].history.transcripts[step];
      const { episodes } = groups.find(({ outOfReach }) => !outOfReach) ?? groups[0];
      // A word joiner follows each tick and cross.
      const shown = async () => (await replies(page, name).textContent()).replaceAll("\u2060", "");
      await expect.poll(shown).toContain(episodes[0].turns[0].reasoning);
    }
  }
  const marks = (arm) =>
    ["mark", "[aria-label='true:'], [aria-label='false:']"].map((mark) =>
      replies(page, arm).locator(mark).first(),
    );
  const [[template, noClaim], [noTemplate, claim]] = ["No filter", "Filter"].map(marks);
  for (const mark of [template, claim]) await expect(mark).toBeVisible();
  for (const mark of [noTemplate, noClaim]) await expect(mark).toBeHidden();
  await expect(button(page, "Diagnosis: Template collapse")).toBeVisible();
  await page.reload();
  await expect.poll(() => shownStep(page)).toBe(40);
  await expect(button(page, "Recorded")).toBeVisible();
  expect(await seriousFaults(page, "main")).toEqual([]);
  await button(page, "Run it here").click();
  await expect(page.getByRole("dialog")).toContainText("A download of 271 MB. Each arm takes about 1.0 GB");
  expect(await seriousFaults(page, "[role=dialog]")).toEqual([]);
  expect(asked).toEqual([]);
  await button(page, "Download 271 MB and start").click();
  await expect(page.getByRole("alert")).toContainText(/The connection to huggingface\.co.* failed/);
});

test("a model from a folder trains as on the command line, and its run is read without it", async ({
  page,
}, info) => {
  const folder = info.outputPath("tiny");
  await writeFolder(folder, await tinyModelFolder());
  await page.goto(`./${writeFragment(presetExperiment("lm-unstaged", { overrides: TINY_RUN }))}`);
  await button(page, "Run it here").click();
  await page.locator("input[webkitdirectory]").setInputFiles(folder);
  await expect(page.getByRole("radio", { name: /tiny/ })).toBeChecked();
  await page.getByLabel("Examples").fill("No labels here.");
  await button(page, "Start").click();
  await expect(page.getByRole("alert")).toContainText("Think:");
  await page.getByLabel("Examples").fill("none");
  await page.getByLabel("Instruction").fill("<b>Pick</b> one.");
  await button(page, "Start").click();
  await passes(page, 3);
  await pause(page);
  await page.keyboard.press("f");
  await button(page, "Play").click();
  await passes(page, (await shownStep(page)) + 2);
  await pause(page);

  const { "No filter": inPage } = await curves(page);
  const settings = flags({ ...TINY_RUN, "lm.instruction": "<b>Pick</b> one." });
  const lines = train(
    "--preset",
    "lm-unstaged",
    "--model",
    folder,
    ...settings,
    "--steps",
    String(inPage.length - 1),
  );
  expect(inPage).toEqual(gradientNorms(lines));
  const zip = unzipSync(readFileSync(await exported(page, "Adapter")));
  expect(JSON.parse(new TextDecoder().decode(zip["adapter/adapter_config.json"]))).toMatchObject({ r: 2 });
  expect(new TextDecoder().decode(zip["adapter/README.md"])).toMatch(
    /Training reward \| \S+ at step 0.*\{problem\}/s,
  );
  await button(page, "Slow motion").click();
  await expect(page.getByRole("dialog")).toContainText("gets 3 new problems and plays each 3 times");
  await button(page, "Close").click();

  await rewind(page, 1);
  const before = await replies(page).textContent();
  await button(page, "Model and prompt").click();
  await button(page, "Remove from this browser").click();
  await expect(page.getByRole("dialog")).toContainText("It is not in this browser");
  await page.reload();
  await ready(page);
  await rewind(page, 1);
  await expect(replies(page)).toHaveText(before);
  await button(page, "Play").click();
  await expect(page.getByRole("alert")).toContainText('The model "./tiny" is not in this browser');
});

test("the real model trains in the page as on the command line @lm", async ({
  playwright,
  launchOptions,
}, info) => {
  test.setTimeout(600_000);
  const settings = { groups: 2, "metrics.probePrompts": 2, "metrics.validationSize": 2 };
  // This also downloads the model, which the page then gets from here.
  const lines = train("--preset", "lm-collapse", ...flags(settings), "--steps", "3");
  expect(lines[0]["probe/entropy"]).toBeLessThan(4);
  const { path } = await openModelFiles(DEFAULT_MODEL);
  const files = createServer((request, response) => {
    response.setHeader("Access-Control-Allow-Origin", "*");
    createReadStream(join(path, request.url.split("/").at(-1))).pipe(response);
  });
  await once(files.listen(0, "127.0.0.1"), "listening");
  const lab = spawn(process.execPath, ["dist/cli.js", "serve", "--port", "0"]);
  // A profile on disk, since one in memory has too little room.
  const context = await playwright.chromium.launchPersistentContext(
    info.outputPath("profile"),
    launchOptions,
  );
  try {
    const [address] = /http\S+/.exec((await once(lab.stdout, "data"))[0]);
    const page = await context.newPage();
    await page.addInitScript((port) => {
      const real = fetch;
      window.fetch = (url, ...rest) =>
        real(String(url).replace("https://huggingface.co", `http://127.0.0.1:${port}`), ...rest);
    }, files.address().port);
    await page.goto(address + writeFragment(presetExperiment("lm-collapse", { overrides: settings })));
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
    await button(page, "Run it here").click();
    await button(page, "Download 271 MB and start").click();
    await expect(page.locator(".language_modelTransfer")).toContainText(/\d\d MB of 271 MB/);
    await button(page, "Cancel").click();
    await expect(page.getByRole("dialog")).toContainText(/of which \d+ MB have arrived/);
    await page.getByRole("button", { name: /^Download \d+ MB and start/ }).click();
    await expect(page.locator("[data-writing=true]").first()).toBeVisible({ timeout: 300_000 });
    await passes(page, 1);
    await pause(page);
    await button(page, "Play").click();
    await passes(page, 3);
    await pause(page);
    expect((await curves(page))["No filter"].slice(0, 4)).toEqual(gradientNorms(lines));
  } finally {
    await context.close();
    lab.kill();
    files.close();
    rmSync(info.outputPath("profile"), { recursive: true });
  }
});
