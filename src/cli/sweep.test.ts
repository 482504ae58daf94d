import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import Papa from "papaparse";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { cli } from "../../scripts/build.mjs";
import { writeFolder } from "../hub/node";
import { TINY_RUN, tinyModelFolder } from "../hub/testing";

const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
const at = (...names) => join(folder, ...names);
const SMALL = [
  "--set",
  "groups=8",
  "--set",
  "metrics.validationSize=16",
  "--set",
  "metrics.informationEvery=0",
  "--steps",
  "4",
];
const SWEEP = [...SMALL, "--grid", "filter.enabled=false,true", "--seeds", "2"];
let program;

const run = (args, node = []) =>
  spawnSync(process.execPath, [...node, program, ...args], {
    cwd: folder,
    encoding: "utf8",
    env: { ...process.env, COLLAPSE_LAB_CACHE: at("cache") },
  });
const sweep = (...flags) => run(["sweep", ...flags]);
const table = (...names) =>
  Papa.parse(readFileSync(at(...names), "utf8"), { header: true, dynamicTyping: true, skipEmptyLines: true })
    .data;

function contents(name) {
  const files = readdirSync(at(name), { recursive: true }).filter(
    (file) => file !== "shards.txt" && statSync(at(name, file)).isFile(),
  );
  return Object.fromEntries(files.map((file) => [file, readFileSync(at(name, file), "latin1")]));
}

/** Node's flags for making the worker that gets the filtered run of seed 1 do this first. */
function sabotage(action) {
  const hook = `const { parentPort: port } = require("node:worker_threads");
    if (port) port.on = (name, hear) => Object.getPrototypeOf(port).on.call(port, name, (job) => {
      if (job.seed === 1 && job.config["filter.enabled"]) { ${action} }
      hear(job);
    });`;
  writeFileSync(at("hook.cjs"), hook);
  return ["--require", at("hook.cjs")];
}

beforeAll(async () => {
  program = await cli();
  expect(sweep(...SWEEP, "--out", "whole").status).toBe(0);
});
afterAll(() => rmSync(folder, { recursive: true }));

describe("a sweep", () => {
  it("has a row for each run and step, with the very numbers of train", () => {
    const rows = table("whole", "steps.csv");
    expect(rows).toHaveLength(4 * 5);
    const lines = run(["train", ...SMALL, "--seed", "2", "--set", "filter.enabled=true"])
      .stdout.trim()
      .split("\n");
    lines.forEach((line, step) => {
      const metrics = JSON.parse(line);
      delete metrics.diagnosis;
      expect(rows[15 + step]).toMatchObject({ "filter.enabled": true, seed: 2, ...metrics });
    });
    expect(lines).toHaveLength(5);
    expect(rows[19]["probe/mi"]).not.toBe(rows[15]["probe/mi"]);
    expect(table("whole", "runs.csv")[3]["probe/mi"]).toBe(rows[19]["probe/mi"]);
    expect(Object.keys(contents("whole"))).toEqual(
      expect.arrayContaining([join("figures", "curves.svg"), join("figures", "finals.svg")]),
    );
  });

  it("resumes after SIGKILL, and trains only what had not ended", async () => {
    const child = spawn(
      process.execPath,
      [...sabotage("return;"), program, "sweep", ...SWEEP, "--jobs", "1", "--out", "killed"],
      { cwd: folder },
    );
    for await (const said of child.stderr) if (String(said).includes("1/4 runs")) break;
    child.kill("SIGKILL");
    await once(child, "exit");
    writeFileSync(at("killed", `.${crypto.randomUUID()}.partial`), "half a file");
    utimesSync(at("killed", ".collapse-lab.lock"), 0, 0);
    const first = statSync(at("killed", "runs", "0000.json.gz"));

    expect(sweep(...SWEEP, "--out", "killed").stderr).toContain(
      "Runs to train: 3, after 1 already in killed.",
    );
    expect(statSync(at("killed", "runs", "0000.json.gz")).mtimeMs).toBe(first.mtimeMs);
    expect(contents("killed")).toEqual(contents("whole"));
  });

  it("goes on in the middle of a run after Ctrl-C, and ends with the same files", async () => {
    const flags = [...SMALL, "--seeds", "1", "--steps", "30", "--out"];
    // The worker's clock jumps, so that it saves at each step. It stalls once it has.
    const hurry = `let now = 0; performance.now = () => (now += 5000);
      const post = port.postMessage; port.postMessage = (message) => {
        post.call(port, message);
        if (message.reports.at(-1)?.step >= 10) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
      };`;
    const filtered = ["--set", "filter.enabled=true", ...flags];
    const child = spawn(process.execPath, [...sabotage(hurry), program, "sweep", ...filtered, "cut"], {
      cwd: folder,
    });
    while (
      !existsSync(at("cut", "unfinished")) ||
      readdirSync(at("cut", "unfinished")).every((name) => name.startsWith("."))
    )
      await setTimeout(50);
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([130, null]);

    const tell = `const post = port.postMessage; port.postMessage = (message) => {
        if (message.restored) require("node:fs").writeFileSync("restored", String(message.reports.length));
        post.call(port, message);
      };`;
    run(["sweep", ...filtered, "cut"], sabotage(tell));
    expect(Number(readFileSync(at("restored"), "utf8"))).toBeGreaterThan(0);
    sweep(...filtered, "uncut");
    expect(contents("cut")).toEqual(contents("uncut"));
  });

  it("names a full disk, and goes on from what it had stored", () => {
    const hook = `const fs = require("node:fs/promises"), { writeFile } = fs;
      const full = Object.assign(new Error(), { errno: -require("node:os").constants.errno.ENOSPC });
      fs.writeFile = (path, ...rest) =>
        path.includes(".0002.") ? writeFile(path, "half").then(() => Promise.reject(full)) : writeFile(path, ...rest);
      require("node:module").syncBuiltinESMExports();`;
    writeFileSync(at("full.cjs"), hook);
    const { status, stderr } = run(
      ["sweep", ...SWEEP, "--jobs", "1", "--out", "full"],
      ["--require", at("full.cjs")],
    );
    expect([status, stderr]).toEqual([1, expect.stringMatching(/0002.json.gz": no space left/)]);
    expect(sweep(...SWEEP, "--out", "full").stderr).toContain("Runs to train: 2, after 2");
    expect(contents("full")).toEqual(contents("whole"));
  });

  it("goes on after a worker crashes, and retries that run next time", () => {
    const { status, stderr } = run(
      ["sweep", ...SWEEP, "--jobs", "1", "--out", "crashed"],
      sabotage("process.exit(7);"),
    );
    expect(status).toBe(1);
    expect(stderr).toContain(
      "The run filter.enabled=true, seed 1 failed. Its worker crashed: it exited with code 7.",
    );
    expect(table("crashed", "runs.csv").map((row) => row.status)).toEqual([
      "finished",
      "finished",
      "failed",
      "finished",
    ]);
    expect(sweep(...SWEEP, "--out", "crashed").stderr).toContain("Runs to train: 1,");
    expect(contents("crashed")).toEqual(contents("whole"));
  });

  it("keeps the steps of a run that diverges, as its result", () => {
    const flags = [
      ...SMALL,
      "--grid",
      "3:learningRate=1",
      "--seeds",
      "1",
      "--steps",
      "40",
      "--out",
      "diverged",
    ];
    expect(sweep(...flags).status).toBe(0);
    const [{ status, last_step: last, error }] = table("diverged", "runs.csv");
    expect([status, error]).toEqual(["diverged", expect.stringContaining(`diverged at step ${last + 1}`)]);
    expect(last).toBeGreaterThanOrEqual(2);
    expect(table("diverged", "steps.csv")).toHaveLength(last + 1);
  });

  it("gives the same bytes in shards, and its merge names the missing ones", () => {
    const merge = ["--merge", "s1", "s2", "s3", "--out", "merged"];
    sweep(...SWEEP, "--shard", "1/3", "--out", "s1");
    expect(sweep(...merge)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("shards 2-3 of 3. 2 of 4 runs have no result."),
    });
    expect(existsSync(at("merged"))).toBe(false);
    for (const shard of [2, 3]) sweep(...SWEEP, "--shard", `${shard}/3`, "--out", `s${shard}`);
    expect(sweep(...merge).status).toBe(0);
    expect(contents("merged")).toEqual(contents("whole"));
  });

  it("trains on a module of the user's, warm-starts it once, and notices an edit", () => {
    const module = readFileSync("examples/thermostat.js", "utf8").replace(
      'name: "thermostat",',
      "$& warmStartSteps: 5,",
    );
    const flags = [...SMALL, "--env", "mine.js", "--seeds", "2", "--jobs", "2", "--out", "own"];
    writeFileSync(at("mine.js"), module);
    expect(sweep(...flags).stderr.match(/Warm-starting/g)).toHaveLength(1);
    expect(table("own", "runs.csv").map((row) => row.status)).toEqual(["finished", "finished"]);
    writeFileSync(at("mine.js"), module.replace("warmStartSteps: 5", "warmStartSteps: 6"));
    expect(sweep(...flags).stderr).toContain("another version of its task or of your module");
  });

  it("refuses a folder that is not its own, and names a damaged file", () => {
    const before = contents("whole");
    expect(sweep(...SWEEP, "--seed", "2", "--out", "whole").stderr).toMatch(
      /^error: "whole" holds a different sweep.*--seeds 2 --steps 4\).*--force.*\n$/,
    );
    expect(contents("whole")).toEqual(before);

    mkdirSync(at("mine"));
    writeFileSync(at("mine", "runs.csv"), "mine");
    expect(sweep(...SWEEP, "--out", "mine").stderr).toContain('holds "runs.csv", but is no sweep\'s folder');
    expect(contents("mine")).toEqual({ "runs.csv": "mine" });

    cpSync(at("whole"), at("damaged"), { recursive: true });
    writeFileSync(at("damaged", "runs", "0002.json.gz"), "");
    expect(sweep("--merge", "damaged").stderr).toContain('0002.json.gz" cannot be used.');
  });

  it("replaces only its own kind of files with --force, and never an input", () => {
    cpSync(at("whole"), at("forced"), { recursive: true });
    writeFileSync(at("forced", "runs", "notes.txt"), "mine");
    const other = [...SMALL, "--seeds", "1", "--force", "--out", "forced"];
    expect(sweep(...other).stderr).toContain("Runs to train: 1.");
    expect(readdirSync(at("forced", "runs"))).toEqual(["0000.json.gz", "notes.txt"]);
    expect(sweep(...other).stderr).toContain("Runs to train: 0,");
    expect(sweep(...other, "--shard", "1/2").stderr).toContain("cannot be used with");
    cpSync("examples/payoffs.csv", at("forced", "runs.csv"));
    expect(sweep(...other, "--payoffs", "forced/runs.csv").stderr).toContain("which this command reads");
  });

  it("says how long a language model takes, and never reports the runs of a model that has changed", async () => {
    await writeFolder(at("tiny"), await tinyModelFolder("llama"));
    const set = Object.entries(TINY_RUN).flatMap(([path, value]) => ["--set", `${path}=${value}`]);
    const flags = [
      "--preset",
      "lm-unstaged",
      "--model",
      "tiny",
      ...set,
      "--seeds",
      "1",
      "--steps",
      "1",
      "--out",
      "lm",
    ];
    expect(sweep(...flags)).toMatchObject({ status: 0, stderr: expect.stringContaining("That takes about") });
    const config = JSON.parse(readFileSync(at("tiny", "config.json"), "utf8"));
    writeFileSync(at("tiny", "config.json"), JSON.stringify({ ...config, rope_theta: 123 }));
    expect(sweep(...flags)).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("a change to the model's config"),
    });
  });
});

describe("a plugin's advantage", () => {
  const MINE = `import { groupAdvantages } from "collapse-lab/maths";
    export default [{ name: "mine", estimate: ({ scores }) => groupAdvantages(scores, "dr-grpo") }];`;
  beforeAll(() => writeFileSync(at("plugin.js"), MINE));

  it("trains in a sweep as ours does, under a ramp", () => {
    const grid = ["--grid", "advantage=dr-grpo,mine", "--ramp", "0:4:entropyCoef=0.04:0", "--seeds", "1"];
    expect(sweep(...SMALL, "--plugin", "plugin.js", ...grid, "--jobs", "1", "--out", "plugged").status).toBe(
      0,
    );
    const rows = table("plugged", "steps.csv");
    const norms = rows.map((row) => row["actor/grad_norm"]);
    expect(norms.slice(5)).toEqual(norms.slice(0, 5));
    expect(rows[7]["setting/entropyCoef"]).toBe(0.02);
  });
});
