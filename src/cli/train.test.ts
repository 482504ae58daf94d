import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mean } from "simple-statistics";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { cli } from "../../scripts/build.mjs";
import { readRunFile } from "../formats/runFile";

const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
const read = (name) => readFileSync(join(folder, name), "utf8");
const parseLines = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
const shown = (name) => readdirSync(join(folder, name)).filter((each) => !each.startsWith("."));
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
    expect(shown("dump/run")).toEqual(["0.jsonl", "2.jsonl", "4.jsonl"]);
    for (const step of [0, 2, 4]) {
      const rows = parseLines(read(`dump/run/${step}.jsonl`));
      expect(new Set(rows.map(({ input }) => input)).size).toBe(4);
      expect(rows[0]).toMatchObject({ step, output: expect.stringMatching(/^<think>.+<\/think><answer>/) });
      expect(mean(rows.map(({ score }) => score))).toBeCloseTo(parseLines(stdout)[step]["reward/score"], 5);
    }
  });

  it("keeps another run out of the folder, resumed or not, and --force leaves none of the first", () => {
    const other = [...SMALL, "--seed", "2", "--steps", "2", "--out", "other.json"];
    train(...other);
    for (const flags of [
      [...SMALL, "--seed", "2"],
      ["--resume", "other.json"],
    ])
      expect(train(...flags, "--rollouts", "dump/run").stderr).toMatch(/holds the rollouts of another run/);
    expect(train(...other, "--rollouts", "new").stderr).toMatch(/rollouts would have to be trained again/);
    writeFileSync(join(folder, "dump/run/notes.txt"), "mine");
    expect(train(...other, "--rollouts", "dump/run", "--force").status).toBe(0);
    expect(shown("dump/run")).toEqual(["0.jsonl", "2.jsonl", "notes.txt"]);
  });

  it("follows a resumed run through a change, but not a second fork of it", () => {
    const resume = ["--resume", "other.json", "--rollouts", "dump/run", "--steps", "4"];
    expect(train(...resume, "--at", "3:klCoef=0.1").status).toBe(0);
    expect(shown("dump/run")).toContain("4.jsonl");
    expect(train(...resume, "--at", "3:klCoef=0.2").stderr).toMatch(/rollouts of another run/);
  });
});

describe("train --out", () => {
  it("goes on from its own run, and refuses anything else unless forced", () => {
    const run = (...flags) => train(...SMALL, "--out", "run.json", ...flags);
    run("--steps", "2");
    const longer = run("--steps", "4");
    expect(longer.stderr).toMatch(/Resuming after step 2/);
    expect(parseLines(longer.stdout)).toEqual(parseLines(train(...SMALL, "--steps", "4").stdout));

    const kept = read("run.json");
    expect(run("--steps", "4", "--seed", "2").stderr).toMatch(/"run.json" holds another run.*--force/);
    expect(run("--steps", "3").stderr).toMatch(/up to step 4, which is past --steps/);
    expect(read("run.json")).toBe(kept);
    expect(run("--steps", "4", "--force").stderr).toMatch(/Resuming after step 4/);
    run("--steps", "0", "--seed", "2", "--force");
    expect(readRunFile(read("run.json")).experiment.seed).toBe(2);

    writeFileSync(join(folder, "run.json"), "my notes");
    expect([run("--steps", "0").status, read("run.json")]).toEqual([1, "my notes"]);
  });

  it("takes an edited plugin for other work", () => {
    const run = (factor, ...flags) => {
      const entry = `defineAdvantage({ name: "mine", estimate: ({ scores }) => scores.map((s) => s * ${factor}) })`;
      const code = `import { defineAdvantage } from "collapse-lab";\nexport default ${entry};`;
      writeFileSync(join(folder, "mine.js"), code);
      return train(...SMALL, "--plugin", "mine.js", "--set", "advantage=mine", "--steps", "1", ...flags);
    };
    expect(run(1, "--out", "mine.json").status).toBe(0);
    expect(run(2, "--out", "mine.json").stderr).toMatch(/holds another run/);
    expect(run(2, "--resume", "mine.json").stderr).toMatch(/warning: .*has been edited since/);
  });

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
