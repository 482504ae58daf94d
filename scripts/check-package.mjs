// Packs the package, installs it in a temporary folder, and uses it there as the guide says: `npm run test:package`.
import assert from "node:assert/strict";
import { execFileSync, execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, expect } from "@playwright/test";
import { findBrowser } from "./browser.mjs";
import { ROOT } from "./build.mjs";

const folder = mkdtempSync(join(tmpdir(), "collapse-lab-user-"));
const installed = join(folder, "node_modules/collapse-lab");
const cli = join(folder, "node_modules/.bin/collapse-lab");
const there = {
  cwd: folder,
  env: { ...process.env, COLLAPSE_LAB_CACHE: join(folder, "cache") },
  encoding: "utf8",
  stdio: ["ignore", "pipe", "inherit"],
};
const node = (...given) => execFileSync(process.execPath, given, there).trim();
const passed = (what) => console.log(`ok: ${what}`);

function install() {
  execSync(`npm pack --loglevel=error --pack-destination "${folder}"`, { ...there, cwd: ROOT });
  const [tarball] = readdirSync(folder);
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  execSync(`npm install --loglevel=error --no-audit --no-fund ./${tarball}`, there);
  copyFileSync(join(installed, "examples/thermostat.js"), join(folder, "thermostat.js"));
  passed(`${tarball} installs`);
}

function trainByCommand() {
  const lines = node(cli, "train", "--env", "thermostat.js", "--steps", "30").split("\n");
  const [first, last] = [lines[0], lines.at(-1)].map((line) => JSON.parse(line)["val/success"]);
  assert(first < 0.75 && last > 0.95, `success went from ${first} to ${last}`);
  passed(`the command trains the example: success ${first.toFixed(2)} to ${last.toFixed(2)}`);
}

function trainByApi() {
  const guide = readFileSync(join(installed, "docs/api.md"), "utf8");
  writeFileSync(join(folder, "guide.js"), /```js\n(.*?)```/s.exec(guide)[1]);
  const [step, success, term] = node("guide.js").split("\n").at(-1).split(" ").map(Number);
  assert(step === 30 && success > 0.95 && term > 0, `the last line was ${[step, success, term]}`);
  passed(`the guide's filter and reward term train through the API: success ${success.toFixed(2)}`);
}

/** Does what the guide says, in a folder that holds nothing else: saves each file that it shows, and runs each command. */
function followGuide() {
  const guide = readFileSync(join(installed, "docs/guide.md"), "utf8");
  for (const [, language, text] of guide.matchAll(/```(js|sh)\n(.*?)```/gs)) {
    if (language === "js") writeFileSync(join(folder, "mine.js"), text);
    const commands = language === "sh" ? text.replaceAll("\\\n", "").split("\n") : [];
    // The package is installed already, and the page is tried apart.
    for (const command of commands.filter((line) => /^npx collapse-lab (?!serve)/.test(line)))
      execSync(command, there);
  }
  assert.match(readFileSync(join(folder, "compare/figures/differences.svg"), "utf8"), />Mine</);
  passed("the guide leads from an empty folder to the figure");
}

function reproduce() {
  const verdict = node(cli, "reproduce", "headline-demo", "--seeds", "2", "--steps", "10");
  assert.match(verdict, /^headline-demo: inconclusive/);
  assert.equal(readdirSync(join(folder, "reproduced")).length, 4);
  passed("reproduce writes a claim's figures and verdict");
}

function useTypes() {
  copyFileSync(join(ROOT, "tests/package/user.ts"), join(folder, "user.ts"));
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  const flags = "--strict --module nodenext --target es2023 --outDir out user.ts".split(" ");
  execFileSync(process.execPath, [tsc, ...flags], { ...there, stdio: "inherit" });
  assert.equal(node("out/user.js"), "0 1 2");
  passed("a TypeScript user compiles against the shipped types, and runs");
  node("-e", 'for (const path of ["dist/cli.js", "package.json"]) require.resolve(`collapse-lab/${path}`)');
  passed("deep paths resolve");
}

async function trainInPage() {
  const server = spawn(process.execPath, [cli, "serve", "--port", "0", "--env", "thermostat.js"], there);
  let browser;
  try {
    const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
    browser = await chromium.launch({ executablePath: await findBrowser() });
    const page = await browser.newPage();
    await page.goto(/http\S+/.exec(line)[0]);
    await page.getByText("The room is at").first().waitFor({ timeout: 120_000 });
    await page.getByRole("button", { name: "Play", exact: true }).click();
    await expect(page.getByTestId("step")).toHaveText(/\d\d/, { timeout: 120_000 });
    passed("serve --env trains the example in the page");
  } finally {
    await browser?.close();
    server.kill();
  }
}

try {
  for (const check of [install, trainByCommand, trainByApi, reproduce, useTypes, trainInPage, followGuide])
    await check();
} finally {
  rmSync(folder, { recursive: true });
}
