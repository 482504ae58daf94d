// Trains on WebGPU beside WASM in Chromium, and prints Markdown. Without a graphics card it uses the software adapter.
/* global harness */
import { chromium } from "@playwright/test";
import { Command, InvalidArgumentError, Option } from "commander";
import { max, median } from "simple-statistics";
import { hostHarness, SOFTWARE_ADAPTER } from "../e2e/webgpu/launch.mjs";
import { findBrowser } from "./browser.mjs";

const HARDWARE_ADAPTER = [
  "--enable-unsafe-webgpu",
  "--enable-gpu",
  ...(process.platform === "linux" ? ["--enable-features=Vulkan"] : []),
];
const [PRESET, SEED] = ["template-collapse", 101];
const BACKENDS = { webgpu: "WebGPU", wasm: "WASM" };
const SHOWN = {
  "probe/mi": "MI",
  "probe/entropy": "Entropy",
  "probe/generic": "Generic",
  "val/success": "Success",
};
/** The default transformer is shipped. A wide one is warm-started on the spot, briefly, since only its speed matters. */
const POLICIES = {
  compact: { title: "The compact policy", episodes: [128, 256, 512, 1024, 2048, 4096], settings: {} },
  transformer: {
    title: "The transformer",
    episodes: [32, 128, 512, 2048],
    settings: { policy: "transformer" },
  },
  wide: {
    title: "The transformer at width 256",
    episodes: [32, 128, 512],
    settings: { policy: "transformer", "transformer.width": 256, "transformer.warmStartSteps": 10 },
  },
};
const [GROUP_SIZE, WARM_UP, TIMED] = [4, 2, 9];

function multipleOf(unit, most) {
  return (text) => {
    const value = Number(text);
    if (value > 0 && value <= most && value % unit === 0) return value;
    throw new InvalidArgumentError(`It must be a multiple of ${unit}, up to ${most}.`);
  };
}

const options = new Command("bench-webgpu")
  .option("--steps <n>", "steps of each arm", multipleOf(2, 10_000), 100)
  .option(
    "--episodes <n...>",
    "batch sizes to time (default: a range for each policy on a graphics card, and none in software)",
    (text, sizes = []) => [...sizes, multipleOf(GROUP_SIZE, 4096)(text)],
  )
  .addOption(
    new Option("--policies <name...>", "policies to time")
      .choices(Object.keys(POLICIES))
      .default(Object.keys(POLICIES)),
  )
  .parse()
  .opts();

function table(header, rows) {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function train(worker, backend, overrides, steps, measureEvery) {
  const schedule = {
    "metrics.probeEvery": measureEvery,
    "metrics.validateEvery": measureEvery,
    "metrics.informationEvery": 0,
  };
  return worker.evaluate(
    ([backend, ...args]) => harness[backend === "wasm" ? "trainOnWasm" : "train"](...args),
    [backend, PRESET, { ...overrides, ...schedule }, steps, SEED],
  );
}

/** Both arms on both backends, measured at the start, the middle and the end. */
async function compareArms(worker, steps) {
  const [results, costs] = [[], []];
  for (const [arm, enabled] of Object.entries({ Off: false, On: true })) {
    const runs = [];
    for (const [backend, name] of Object.entries(BACKENDS)) {
      console.error(`Filter ${arm.toLowerCase()}, on ${name}…`);
      runs.push({
        name,
        reports: await train(worker, backend, { "filter.enabled": enabled }, steps, steps / 2),
      });
    }
    for (const step of [0, steps / 2, steps]) {
      for (const { name, reports } of runs) {
        const values = Object.keys(SHOWN).map(
          (key) => reports[step].metrics[key]?.toFixed(3) ?? "unavailable",
        );
        results.push([arm, step, name, ...values]);
      }
    }
    for (const measured of [false, true]) {
      const reports = runs[0].reports.filter(
        ({ step, metrics }) => step > 0 && "probe/mi" in metrics === measured,
      );
      if (reports.length === 0) continue;
      const most = (key) => max(reports.map((report) => report[key]));
      const kind = measured ? "With the probe and validation" : "Training alone";
      costs.push([arm, kind, most("dispatches"), most("readBacks"), (most("bytesRead") / 1000).toFixed(0)]);
    }
  }
  return [
    table(["Filter", "Step", "Backend", ...Object.values(SHOWN)], results),
    "The most that any one step asked of WebGPU:",
    table(["Filter", "Kind of step", "Dispatches", "Read-backs", "kB read"], costs),
  ];
}

/** The median time of a whole training step, and the batch size from which WebGPU stays ahead. */
async function timeSizes(worker, { title, settings }, sizes) {
  const rows = [];
  for (const episodes of sizes.toSorted((a, b) => a - b)) {
    console.error(`${title}, on ${episodes} episodes…`);
    const row = { episodes };
    for (const backend of Object.keys(BACKENDS)) {
      const batch = { ...settings, groups: episodes / GROUP_SIZE, groupSize: GROUP_SIZE };
      const reports = await train(worker, backend, batch, WARM_UP + TIMED, 0);
      row[backend] = median(reports.slice(-TIMED).map(({ ms }) => ms));
    }
    rows.push(row);
  }
  const crossover = rows[rows.findLastIndex(({ webgpu, wasm }) => wasm <= webgpu) + 1];
  return [
    `${title}:`,
    table(
      ["Episodes a step", "WebGPU, ms", "WASM, ms", "WASM / WebGPU"],
      rows.map(({ episodes, webgpu, wasm }) => [
        episodes,
        webgpu.toFixed(1),
        wasm.toFixed(1),
        (wasm / webgpu).toFixed(2),
      ]),
    ),
    crossover
      ? `WebGPU is faster from ${crossover.episodes} episodes a step.`
      : "There is no crossover: WASM is faster at the largest size.",
  ];
}

/** The report, from a browser with these flags. Returns nothing if they give no adapter, or an unwanted one. */
async function inBrowser(site, args, allowSoftware) {
  const browser = await chromium.launch({ executablePath: await findBrowser(), args });
  try {
    const page = await browser.newPage();
    page.on("console", (message) => message.type() === "debug" && console.error(`  ${message.text()}`));
    const worker = await site.open(page);
    const adapter = await worker.evaluate(() => harness.adapter());
    if (!adapter || (adapter.software && !allowSoftware)) return undefined;
    await worker.evaluate(() => harness.startGpu());
    const report = [
      `\`${PRESET}\`, seed ${SEED}, in Chromium ${browser.version()} on the ${adapter.software ? "software" : "hardware"} adapter "${adapter.name}".`,
      ...(await compareArms(worker, options.steps)),
    ];
    for (const policy of options.policies.map((name) => POLICIES[name])) {
      const sizes = options.episodes ?? (adapter.software ? [] : policy.episodes);
      if (sizes.length > 0) report.push(...(await timeSizes(worker, policy, sizes)));
    }
    return adapter.software ? [...report, "Speed on a graphics card is unmeasured."] : report;
  } finally {
    await browser.close();
  }
}

const site = await hostHarness();
try {
  const report =
    (await inBrowser(site, HARDWARE_ADAPTER, false)) ?? (await inBrowser(site, SOFTWARE_ADAPTER, true));
  if (!report) throw new Error("This browser offers no WebGPU adapter, not even in software.");
  console.log(report.join("\n\n"));
} finally {
  await site.close();
}
