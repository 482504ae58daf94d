import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { readLink } from "../src/formats/link";
import { writeFolder } from "../src/hub/node";
import { tinyModelFolder } from "../src/hub/testing";
import { seriousFaults } from "./support/axe";
import { train } from "./support/cli";
import { button, curves, open, passes, pause, playPast, ready, shownStep } from "./support/lab";

const picker = (page, name) => page.getByRole("combobox", { name, exact: true });

async function pick(page, name, option) {
  await picker(page, name).click();
  await page.getByRole("option", { name: option }).first().click();
}

test("pasted levels and typed arms are previewed, train, and travel in the link", async ({
  page,
  context,
}) => {
  await open(page);
  await pick(page, "Environment", "Your own…");
  const levels = `#####\n#$@.#\n#####\n\n${readFileSync("examples/levels.xsb", "utf8")}`;
  await page.getByRole("textbox", { name: "Levels" }).fill(levels);
  await expect(page.getByRole("list", { name: "Levels left out" })).toHaveText(
    /^Level 1 .* cannot be solved/,
  );
  await expect(page.getByRole("list", { name: "Levels loaded" }).getByRole("img")).toHaveCount(4);
  expect(await seriousFaults(page, "[role=dialog]")).toEqual([]);
  // One level is fewer than the screen has room for.
  await page.getByRole("textbox", { name: "Levels" }).fill("#####\n#@$.#\n#####");
  await button(page, "Train on these levels").click();
  await expect(page.getByText("board 1 of 1")).toBeVisible();
  await passes(page, 1);
  await pick(page, "Algorithm", "RLOO");
  await expect(page.getByText("in 1 level of your own")).toBeVisible();

  await button(page, "Your own data, levels, arms or code").click();
  await page.getByRole("tab", { name: "Bandit arms" }).click();
  await page.getByRole("textbox", { name: "Arms" }).fill("=Sure; 0,1\nLong shot; 1; 25");
  await expect(page.getByRole("alert")).toContainText("Line 2: a chance is from 0 to 1");
  await expect(button(page, "Train on these arms")).toBeDisabled();
  await page.getByRole("textbox", { name: "Arms" }).fill("=Sure; 0,1\nLong shot; 1; 25%");
  await expect(page.getByRole("row", { name: /Long shot/ })).toHaveText("Long shot best125%0.25");
  await button(page, "Train on these arms").click();
  await passes(page, 2);
  await pause(page);

  const link = page.url();
  await page.close();
  const other = await context.newPage();
  await other.goto(link);
  await expect(picker(other, "Environment")).toContainText("Your own arms");
  await expect(other.getByRole("img", { name: /Pull one arm: .*Long shot/ }).first()).toBeVisible();
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("serve --env follows edits, and a module that throws loses nothing", async ({ page, baseURL }) => {
    const folder = test.info().outputPath();
    mkdirSync(folder, { recursive: true });
    const module = `import thermostat from ${JSON.stringify(`${process.cwd()}/examples/thermostat.js`)};
import { fail } from "./fail.js";
export default { ...thermostat, warmStartSteps: 20, create(values) {
  const env = thermostat.create(values);
  return { ...env, act: (...given) => (values.stuck && fail(), env.act(...given)) };
} };`;
    writeFileSync(`${folder}/env.js`, module);
    writeFileSync(`${folder}/fail.js`, 'export function fail() {\n  throw new Error("Jammed");\n}');
    const cli = `${process.cwd()}/dist/cli.js`;
    const server = spawn(process.execPath, [cli, "serve", "--port", "0", "--env", "env.js"], { cwd: folder });
    try {
      const address = /http\S+/.exec(String(await once(server.stdout, "data")))[0];
      await page.goto(address);
      await expect(page.getByText("The room is at").first()).toBeVisible();
      await button(page, "One step").click();
      await passes(page, 1);
      await page.waitForFunction(() => navigator.serviceWorker.controller);

      await button(page, "More").click();
      await page.getByRole("menuitem", { name: "All settings" }).click();
      await page.getByRole("textbox", { name: "stuck" }).fill("0.5");
      await page.keyboard.press("Enter");
      await button(page, "Close").click();
      await button(page, "Play").click();
      await expect(page.getByRole("alert").filter({ hasText: "The run so far is kept" })).toContainText(
        "Training stopped at step 2: act in env.js threw Error: Jammed (at fail.js:2).",
      );
      const [before] = Object.values(await curves(page));
      expect([await shownStep(page), before.length]).toEqual([1, 2]);

      const messages = page.getByRole("region", { name: "Messages" });
      const banner = page.getByRole("alert").filter({ hasText: "Cannot load fail.js, line 1" });
      writeFileSync(`${folder}/fail.js`, "export function fail( {}");
      await expect(banner).toBeVisible();
      await page.reload();
      await expect(banner).toBeVisible();
      await expect(messages).toContainText('needs the environment "thermostat"');

      writeFileSync(`${folder}/fail.js`, "export function fail() {}");
      await expect(messages).toContainText("Your run is back, at step 1");
      await expect(banner).toBeHidden();
      await button(page, "One step").click();
      await passes(page, 2);
      expect(Object.values(await curves(page))[0]).toEqual([...before, expect.any(Number)]);
      expect((await page.request.get(`${address}env.js`)).status()).toBe(404);

      await page.goto(baseURL + new URL(page.url()).hash);
      await ready(page);
      await expect(messages).toContainText(/needs the environment "thermostat".*--env FILE/);
    } finally {
      server.kill();
    }
  });
});

test("a dropped file of prompts trains as on the command line, outlasts a reload, and stays out of the link", async ({
  page,
  browser,
}, info) => {
  const [folder, file] = [info.outputPath("tiny"), info.outputPath("letters.csv")];
  await writeFolder(folder, await tinyModelFolder("llama", { layers: 6 }));
  const rows = Array.from({ length: 20 }, (_, n) => `<b>${n}</b>;/[${n % 2 ? "a-z" : "A-Z"}]/;/1/\n`);
  writeFileSync(file, `prompt;wanted;label\n${rows.join("")}`);
  await open(page);
  const dataTransfer = await page.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "letters.csv"));
      return transfer;
    },
    readFileSync(file, "utf8"),
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
  await expect(page.getByRole("row").nth(1)).toContainText("<b>0</b>/1/");
  await pick(page, "Answer", "wanted");
  await expect(page.getByRole("row").nth(1)).toContainText("<b>0</b>/[A-Z]/");
  await expect(page.getByRole("dialog")).toContainText("The grader is pattern");
  expect(await seriousFaults(page, "[role=dialog]")).toEqual([]);
  await button(page, "See what the model answers").click();
  await page.locator("input[webkitdirectory]").setInputFiles(folder);
  await expect(page.getByRole("radio", { name: /tiny/ })).toBeChecked();
  await button(page, "Start").click();
  await expect(page.getByRole("article").first()).toContainText(/<b>\d+<\/b>.*earns/s);
  const reached = await playPast(page, 1);

  await page.reload();
  await expect.poll(() => shownStep(page)).toBeGreaterThanOrEqual(reached - 1);
  await playPast(page, reached + 1);
  const [inPage] = Object.values(await curves(page));
  const flags = ["--data", file, "--column", "answer=wanted", "--model", folder];
  const lines = train(...flags, "--steps", String(inPage.length - 1));
  expect(inPage).toEqual(lines.map((line) => line["actor/grad_norm"]));
  expect(JSON.stringify(readLink(page.url()))).not.toContain("<b>");

  const elsewhere = await browser.newPage();
  await elsewhere.goto(page.url());
  await button(elsewhere, "Open the file").click();
  await button(elsewhere, "Use an example").click();
  await expect(elsewhere.getByRole("dialog")).toContainText("words.csv has other rows");
  await elsewhere.locator("input[type=file]").first().setInputFiles(file);
  await expect(elsewhere.getByText("letters.csv has the rows that this run names.")).toBeVisible();
  await expect(button(elsewhere, "Open the file")).toBeHidden();
  await elsewhere.close();
});
