// Measures the built page in Chromium: `node scripts/bench-page.mjs [--long]`. `--long` goes on to 20,000 steps.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { quantile } from "simple-statistics";
import { BUILT_PAGE, host } from "../e2e/support/host.mjs";
import { findBrowser } from "./browser.mjs";
import { page as buildPage } from "./build.mjs";

const { long } = parseArgs({ options: { long: { type: "boolean" } } }).values;
if (!process.env.LAB_DIST) await buildPage();
const server = await host();
const browser = await chromium.launch({ executablePath: await findBrowser() });
const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
page.setDefaultTimeout(120_000);
const button = (name) => page.getByRole("button", { name, exact: true });
const shownStep = async () => Number((await page.getByTestId("step").textContent()).replace(/\D/g, ""));
const megabytes = (bytes, digits = 0) => `${(bytes / 1e6).toFixed(digits)} MB`;
const row = (measure, result, limit = "") =>
  console.log(`| ${measure.padEnd(52)} | ${result.padEnd(26)} | ${limit.padEnd(10)} |`);

/** Runs in the page before its own code. */
function instrument() {
  window.Worker = class extends Worker {
    constructor(url, options) {
      super(url, options);
      if (String(url).includes("/arm-")) window.firstArm ??= this;
    }
  };
}

/** Calls the first training worker's `memory`, in Comlink's own terms. */
function tensorMemory() {
  return new Promise((resolve) => {
    window.firstArm.addEventListener("message", ({ data }) => data.id === "bench" && resolve(data.value));
    window.firstArm.postMessage({ id: "bench", type: "APPLY", path: ["memory"], argumentList: [] });
  });
}

/** Gives the events that Chromium traced in `category` while `action` ran. */
async function traced(category, action) {
  const session = await browser.newBrowserCDPSession();
  const events = [];
  session.on("Tracing.dataCollected", ({ value }) => events.push(value));
  await session.send("Tracing.start", {
    traceConfig: { includedCategories: [`disabled-by-default-${category}`], excludedCategories: ["*"] },
  });
  await action(session);
  await Promise.all([once(session, "Tracing.tracingComplete"), session.send("Tracing.end")]);
  return events.flat();
}

/** The tab's memory footprint, workers included, as Chromium's task manager shows it. No collection is forced. */
async function tabBytes() {
  const events = await traced("memory-infra", (session) =>
    session.send("Tracing.requestMemoryDump", { levelOfDetail: "light" }),
  );
  const renderers = events.filter(({ name, args }) => name === "process_name" && args.name === "Renderer");
  const totals = events.filter(
    ({ pid, args }) => args.dumps?.process_totals && renderers.some((process) => process.pid === pid),
  );
  return Math.max(
    ...totals.map(({ args }) => parseInt(args.dumps.process_totals.private_footprint_bytes, 16)),
  );
}

/** Plays until `step` is passed, and gives steps a second. */
async function playPast(step) {
  const [from, began] = [await shownStep(), performance.now()];
  await button("Play").click();
  while ((await shownStep()) < step) await sleep(500);
  const rate = (1000 * ((await shownStep()) - from)) / (performance.now() - began);
  await button("Pause").click();
  await button("Play").waitFor();
  return rate;
}

async function measureLoad() {
  await page.addInitScript(instrument);
  await page.goto(server.address);
  // The service worker is asked for just after step 0 is shown.
  while (!server.requested.includes("/sw.js")) await sleep(100);
  const paths = new Set(server.requested.slice(0, server.requested.indexOf("/sw.js")));
  const files = [...paths]
    .map((path) => join(BUILT_PAGE, path === "/" ? "index.html" : path))
    .filter(existsSync);
  row(
    "Loaded before the first step, gzipped",
    megabytes(
      files.reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0),
      2,
    ),
    "1.5 MB",
  );
  await page.waitForFunction(() => navigator.serviceWorker.controller);
}

async function measureOneArm() {
  await page.getByRole("combobox", { name: "Speed" }).click();
  await page.getByRole("option", { name: "Flat out" }).click();
  await playPast(200);
  const before = { ...(await page.evaluate(tensorMemory)), tab: await tabBytes() };
  const rate = await playPast(2200);
  const after = { ...(await page.evaluate(tensorMemory)), tab: await tabBytes() };
  const backend = await page.getByRole("button", { name: /^Live/ }).textContent();
  row(`Steps a second, one arm (${backend})`, rate.toFixed(1), "5 or more");
  row("Tensors, over 2,000 steps", `${before.tensors} → ${after.tensors}`, "flat");
  row(
    "Tensors' memory, over 2,000 steps",
    `${megabytes(before.bytes, 2)} → ${megabytes(after.bytes, 2)}`,
    "flat",
  );
  row("The tab's memory, over 2,000 steps", `${megabytes(before.tab)} → ${megabytes(after.tab)}`);
}

function mainThreadTasks(events) {
  const threads = events.filter(({ name, args }) => name === "thread_name" && args.name === "CrRendererMain");
  return events.filter(
    ({ name, pid, tid }) =>
      name === "RunTask" && threads.some((main) => main.pid === pid && main.tid === tid),
  );
}

async function changeSettings(values) {
  await button("More").click();
  await page.getByRole("menuitem", { name: "All settings" }).click();
  for (const [name, value] of Object.entries(values)) {
    const field = page.getByRole("textbox", { name, exact: true });
    await field.fill(String(value));
    await field.press("Enter");
  }
  await button("Close").click();
}

/** Gets to `step` on tiny batches. They record as many metrics and checkpoints as full ones, but sooner. */
async function skipAhead(step) {
  await changeSettings({ "Prompts a step": 1, "Validation problems": 1 });
  await playPast(step);
  await changeSettings({ "Prompts a step": 32, "Validation problems": 256 });
}

async function measureFourArms() {
  await page.getByRole("switch", { name: "Filter" }).click();
  for (const name of ["Random control", "Fork here"]) await button(name).click();
  await playPast((await shownStep()) + 100);
  row(`The tab's memory, 4 arms at step ${await shownStep()}`, megabytes(await tabBytes()), "500 MB");
  let rate;
  const events = await traced(
    "devtools.timeline",
    async () => (rate = await playPast((await shownStep()) + 200)),
  );
  const tasks = mainThreadTasks(events);
  // With fewer cores than workers, a task's length by the clock includes its waits for a core.
  const longest = (key) =>
    `${(tasks.reduce((most, task) => Math.max(most, task[key] ?? 0), 0) / 1000).toFixed(0)} ms`;
  row("Steps a second, each of 4 arms", rate.toFixed(1));
  row("Longest main-thread task, 4 arms: by the clock", longest("dur"), "50 ms");
  row("Longest main-thread task, 4 arms: processor time", longest("tdur"), "50 ms");
}

/** Drags the time cursor back over the run, a move a frame, and notes the time between frames. */
async function measureFrames() {
  const thumb = await page.getByRole("slider", { name: "Time cursor" }).boundingBox();
  const y = thumb.y + thumb.height / 2;
  await page.mouse.move(thumb.x + thumb.width / 2, y);
  await page.mouse.down();
  const stamps = await page.evaluateHandle(() => {
    const times = [];
    const note = (time) => times.push(time) && requestAnimationFrame(note);
    requestAnimationFrame(note);
    return times;
  });
  await page.mouse.move((await page.locator(".transport_timeline").boundingBox()).x + 20, y, { steps: 200 });
  await page.mouse.up();
  const times = await stamps.jsonValue();
  const frames = times.slice(1).map((time, index) => time - times[index]);
  row(
    "Frames while dragging the cursor: median, 95%",
    [0.5, 0.95].map((share) => `${quantile(frames, share).toFixed(0)} ms`).join(", "),
  );
}

try {
  console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}\n`);
  row("Measure", "Result", "Limit");
  row("-".repeat(52), "-".repeat(26), "-".repeat(10));
  await measureLoad();
  await measureOneArm();
  if (long) await skipAhead(20_000);
  await measureFourArms();
  if (long) await measureFrames();
} finally {
  await browser.close();
  server.close();
}
