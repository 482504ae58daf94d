import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mean } from "simple-statistics";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { cli } from "../../scripts/build.mjs";
import { readRunFile } from "../schema/formats/runFile";

const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
const read = (name) => readFileSync(join(folder, name), "utf8");
const parseLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const SMALL = ["--set", "groups=4", "--set", "metrics.probeEvery=2", "--set", "metrics.validateEvery=0"];
let program;

const train = (...flags) =>
  spawnSync(process.execPath, [program, "train", ...flags], { encoding: "utf8", cwd: folder });

beforeAll(async () => {
  program = await cli();
});
afterAll(() => rmSync(folder, { recursive: true }));

describe("train --rollouts", () => {
  it("writes the very batches that it trains on, and leaves training as it was", () => {
    const { stdout } = train(...SMALL, "--steps", "4", "--rollouts", "dump/run");
    expect(stdout).toBe(train(...SMALL, "--steps", "4").stdout);
    expect(readdirSync(join(folder, "dump/run"))).toEqual(["0.jsonl", "2.jsonl", "4.jsonl"]);
    for (const step of [0, 2, 4]) {
      const rows = parseLines(read(`dump/run/${step}.jsonl`));
      expect(new Set(rows.map(({ input }) => input)).size).toBe(4);
      expect(rows[0]).toMatchObject({ step, output: expect.stringMatching(/^<think>.+<\/think><answer>/) });
      expect(mean(rows.map(({ score }) => score))).toBeCloseTo(parseLines(stdout)[step]["reward/score"], 5);
    }
    expect(train(...SMALL, "--seed", "2", "--rollouts", "dump/run").stderr).toMatch(/already holds rollouts/);
  });
});

describe("train --out", () => {
  it("will not overwrite the levels, under any of their names", () => {
    const levels = readFileSync(new URL("../../examples/levels.xsb", import.meta.url), "utf8");
    writeFileSync(join(folder, "my.xsb"), levels);
    symlinkSync("my.xsb", join(folder, "link.json"));
    const { status, stderr } = train("--levels", "my.xsb", "--steps", "0", "--out", "./link.json");
    expect([status, read("my.xsb")]).toEqual([1, levels]);
    expect(stderr).toMatch(/--out would overwrite "my.xsb"/);
  });

  it("will not overwrite what an environment imports", () => {
    const example = readFileSync(new URL("../../examples/thermostat.js", import.meta.url), "utf8");
    writeFileSync(join(folder, "data.json"), '{ "rooms": 3 }');
    writeFileSync(
      join(folder, "env.js"),
      `import data from "./data.json";\nglobalThis.data = data;\n${example}`,
    );
    expect(train("--env", "env.js", "--steps", "0", "--out", "data.json").stderr).toMatch(
      /--out would overwrite "data.json"/,
    );
  });

  it("saves a run whose terminal closes", async () => {
    const child = spawn(
      process.execPath,
      [program, "train", ...SMALL, "--steps", "5000", "--out", "cut.json"],
      { cwd: folder },
    );
    await once(child.stdout, "data");
    child.stdout.resume();
    child.kill("SIGHUP");
    expect((await once(child, "exit"))[0]).toBe(129);
    const { history, checkpoints } = readRunFile(read("cut.json")).recordings.get(0);
    expect(checkpoints[0][0].step).toBe(history.head);
  });
});
