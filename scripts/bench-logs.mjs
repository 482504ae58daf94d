// Reads large logs on the command line and in the built page: `node scripts/bench-logs.mjs`.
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

const FEW = [
  "val-env/Sokoban/success",
  "train/Sokoban/episodic_return",
  "collapse_first_turn_sample/mi_seq_estimate",
  "collapse_first_turn_sample/conditional_entropy_est",
];
const SAMPLED = ["mi_estimate", "mi_zscore", "mi_zscore_ema", "marginal_std", "retrieval_accuracy"];
const GRADIENTS = ["task", "entropy", "kl", "regulariser", "signal", "noise", "snr"];
/** 300 keys, of which 56 are read. */
const MANY = [
  ...FEW,
  ...["first_turn", "trajectory"].flatMap((from) => SAMPLED.map((key) => `collapse_${from}_sample/${key}`)),
  ...[1, 2, 3, 4, 5, 6].flatMap((bucket) => GRADIENTS.map((key) => `grad_norm/bucket_${bucket}/${key}`)),
  ...Array.from({ length: 244 }, (_, index) => `timing_s/part_${index}`),
];
const READ = MANY.slice(0, 56);
const PANEL = [1, 2, 3].flatMap((run) => FEW.map((key) => `run ${run} - ${key}`));

const long = (step, column) => 0.5 + 0.4 * Math.sin(step * (column + 1));
const short = (step, column) => long(step, column).toFixed(3);
const pairs = (keys, step) => Object.fromEntries(keys.map((key, column) => [key, long(step, column)]));
const cells = (keys, step, write = short) => keys.map((_, column) => write(step, column));
const printed = (keys, step) =>
  `\x1b[36m(TaskRunner pid=1)\x1b[0m step:${step} - ${keys.map((key, column) => `${key}:${short(step, column)}`).join(" - ")}\n`;
const quoted = (row) => `"${row.join('","')}"\n`;
const CHATTER = "(WorkerDict pid=2) <think>My next step is to push the box.</think>\nProgress: 5%|#  |\r";

/** Each log's first lines, and then its text for a step. */
const LOGS = {
  "console, mostly other text": ["", (step) => CHATTER.repeat(300) + printed(MANY, step)],
  "console, 4 keys a step": ["", (step) => printed(FEW, step)],
  "console, 300 keys a step": ["", (step) => printed(MANY, step)],
  "console, one huge line": [printed(FEW, 0), () => "x".repeat(1e5)],
  "JSON lines, 4 keys a step": ["", (step) => `${JSON.stringify({ step, data: pairs(FEW, step) })}\n`],
  "JSON lines, 300 keys a step": ["", (step) => `${JSON.stringify({ step, data: pairs(MANY, step) })}\n`],
  "W&B panel, 3 runs": [
    quoted(["Step", ...PANEL.flatMap((name) => [name, `${name}__MIN`, `${name}__MAX`])]),
    (step) => quoted([step, ...cells(PANEL, step).flatMap((cell) => [cell, cell, cell])]),
  ],
  "W&B history, 1 key a step": [`_step,${FEW[2]}\n`, (step) => `${step},${short(step, 0)}\n`],
  "W&B history, 4 keys a step": [`_step,${FEW}\n`, (step) => `${step},${cells(FEW, step)}\n`],
  "W&B history, 56 keys, all read": [`_step,${READ}\n`, (step) => `${step},${cells(READ, step)}\n`],
  "sweep, 600 steps a run": [
    `arm,seed,step,${READ}\n`,
    (row) => `arm ${Math.floor(row / 600)},1,${row % 600},${cells(READ, row, long)}\n`,
  ],
};

function generate(path, [head, textAt]) {
  const file = openSync(path, "w");
  for (let written = writeSync(file, head), step = 0; written < BYTES;) {
    let text = "";
    while (text.length < 1e5) text += textAt(step++);
    written += writeSync(file, text);
  }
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
    await page.locator(".log-chart canvas").first().waitFor();
    const [time, memory] = [seconds(began), stopWatching()];
    const longest = await page.evaluate(() => window.longest);
    return [time, memory, longest > 0 ? `${Math.round(longest)} ms` : "under 50 ms"];
  } finally {
    await browser.close();
  }
}

const row = (name, figures) =>
  console.log(`| ${name.padEnd(32)} | ${figures.map((text) => text.padEnd(12)).join(" | ")} |`);

const program = await cli();
if (!options["no-page"] && !process.env.LAB_DIST) await buildPage();
const server = options["no-page"] ? undefined : await host();
const folder = mkdtempSync(join(tmpdir(), "bench-logs-"));
try {
  const path = join(folder, "log");
  console.log(
    `${options.megabytes} MB logs on ${cpus().length} × ${cpus()[0].model}. Limits: 10 s and 300 MB.`,
  );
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
  for (const [name, log] of Object.entries(LOGS).filter(([name]) => name.includes(options.only))) {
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
