// Times `diagnose` on large made-up files, on the command line and in the built page, for the two benchmarks.
// `--megabytes N` sets their size, `--only TEXT` picks some by name, and `--no-page` leaves out the browser.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync, truncateSync, writeSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { chromium } from "@playwright/test";
import { host } from "../e2e/support/host.mjs";
import { findBrowser } from "./browser.mjs";
import { cli, page as buildPage } from "./build.mjs";

const { values: options } = parseArgs({
  options: {
    megabytes: { type: "string", default: "100" },
    only: { type: "string", default: "" },
    "no-page": { type: "boolean" },
  },
});
const BYTES = Number(options.megabytes) * 1e6;

function generate(path, [head, textAt, tail = ""]) {
  const file = openSync(path, "w");
  for (let written = writeSync(file, head), step = 0; written < BYTES;) {
    let text = "";
    while (text.length < 1e5) text += textAt(step++);
    written += writeSync(file, text);
  }
  writeSync(file, tail);
  closeSync(file);
}

const REPORT_USAGE = `data:text/javascript,process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())))`;
const seconds = (since) => `${((performance.now() - since) / 1000).toFixed(1)} s`;

/** Runs `diagnose --json` into a pipe that is read and thrown away. */
async function onCommandLine(program, path, status = 0) {
  const began = performance.now();
  // A process starts with its parent's peak memory as its own, so a small shell stands between the two.
  const command = [process.execPath, "--import", REPORT_USAGE, program, "diagnose", path, "--json"];
  const child = spawn("sh", ["-c", '"$@"; exit $?', "sh", ...command]);
  child.stdout.resume();
  const [errors, [code]] = await Promise.all([textOf(child.stderr), once(child, "close")]);
  if (code !== status) throw new Error(errors);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(errors.trim().split("\n").at(-1));
  const cpu = ((userCPUTime + systemCPUTime) / 1e6).toFixed(1);
  return [seconds(began), `${cpu} s`, `${Math.round((maxRSS * 1024) / 1e6)} MB`];
}

/**
 * Samples the tab's private memory, workers included, which is what Chromium's task manager shows. It gives a
 * function that stops, and says what that was at first and at most. Linux only.
 */
async function watchMemory(browser) {
  if (process.platform !== "linux") return () => "not measured";
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const bytesOf = ({ id }) => /RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1] * 1024;
  const tab = processInfo
    .filter(({ type }) => type === "renderer")
    .sort((a, b) => bytesOf(b) - bytesOf(a))[0];
  const samples = [bytesOf(tab)];
  const timer = setInterval(() => samples.push(bytesOf(tab)), 20);
  return () => {
    clearInterval(timer);
    return `${Math.round(samples[0] / 1e6)} → ${Math.round(Math.max(...samples) / 1e6)} MB`;
  };
}

/** From choosing the file to the charts, in a fresh browser. */
async function inPage(address, path) {
  const browser = await chromium.launch({ executablePath: await findBrowser() });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, serviceWorkers: "block" });
    page.setDefaultTimeout(120_000);
    await page.goto(address);
    await page.getByRole("button", { name: /^Live/ }).waitFor();
    await page.getByRole("button", { name: "Research" }).click();
    await page.getByRole("menuitem", { name: /log/ }).click();
    await page.getByRole("button", { name: "Choose a log" }).waitFor();
    await page.evaluate(() => {
      window.longest = 0;
      new PerformanceObserver((tasks) => {
        window.longest = Math.max(window.longest, ...tasks.getEntries().map(({ duration }) => duration));
      }).observe({ type: "longtask" });
    });
    const [stopWatching, began] = [await watchMemory(browser), performance.now()];
    await page.locator("input[type=file]").setInputFiles(path);
    await page.locator(".logs_chart canvas").first().waitFor();
    const [time, memory] = [seconds(began), stopWatching()];
    const longest = await page.evaluate(() => window.longest);
    return [time, memory, longest > 0 ? `${Math.round(longest)} ms` : "under 50 ms"];
  } finally {
    await browser.close();
  }
}

const row = (name, figures) =>
  console.log(`| ${name.padEnd(32)} | ${figures.map((text) => text.padEnd(12)).join(" | ")} |`);

/**
 * Prints a row for each of `logs`, which gives by name a file's first lines, its text for a step, and how it ends.
 */
export async function benchReading(logs, limits) {
  const program = await cli();
  if (!options["no-page"] && !process.env.LAB_DIST) await buildPage();
  const server = options["no-page"] ? undefined : await host();
  const folder = mkdtempSync(join(tmpdir(), "bench-logs-"));
  try {
    const path = join(folder, "log");
    console.log(`${options.megabytes} MB logs on ${cpus().length} × ${cpus()[0].model}. Limits: ${limits}.`);
    console.log("The tab's memory is given before the file is chosen, and at its peak.\n");
    const titles = [
      "CLI time",
      "CPU time",
      "Peak memory",
      ...(server ? ["Page time", "Tab memory", "Longest task"] : []),
    ];
    row("Log", titles);
    row(
      "---",
      titles.map(() => "---"),
    );
    for (const [name, log] of Object.entries(logs).filter(([name]) => name.includes(options.only))) {
      generate(path, log);
      row(name, [
        ...(await onCommandLine(program, path)),
        ...(server ? await inPage(server.address, path) : []),
      ]);
    }
    truncateSync(path, 1e9 + 1);
    row("over 1 GB, refused", await onCommandLine(program, path, 1));
  } finally {
    server?.close();
    rmSync(folder, { recursive: true });
  }
}
