import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { cli } from "../../scripts/build.mjs";
import { History } from "../formats/history";
import { readRunFile, writeRunFile } from "../formats/runFile";

const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
const file = (name) => join(folder, name);
const PPO = [
  "--preset",
  "template-collapse-ppo",
  "--seed",
  "3",
  "--set",
  "groups=8",
  "--set",
  "metrics.informationEvery=3",
];
const AT = ["--at", "4:filter.enabled=true", "--at", "10:entropyCoef=0.01"];
let program;
let whole;

function train(...flags) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, "train", ...flags], {
    encoding: "utf8",
  });
  return { status, stderr, lines: stdout.split("\n").filter(Boolean) };
}

const stored = (name) => readRunFile(readFileSync(file(name), "utf8"));

beforeAll(async () => {
  program = await cli();
  whole = train(...PPO, ...AT, "--steps", "14", "--out", file("whole.json")).lines;
  train(...PPO, AT[0], AT[1], "--steps", "7", "--out", file("half.json"));
});
afterAll(() => rmSync(folder, { recursive: true }));

describe("train --out and --resume", () => {
  it("goes on exactly as the uninterrupted run did, and saves the same file", () => {
    const rest = train(
      "--resume",
      file("half.json"),
      ...PPO,
      ...AT,
      "--steps",
      "14",
      "--out",
      file("joined.json"),
    );
    expect(whole).toHaveLength(15);
    expect(rest.lines).toEqual(whole.slice(8));
    const [joined, unbroken] = ["joined.json", "whole.json"].map((name) =>
      JSON.parse(readFileSync(file(name), "utf8")),
    );
    expect(joined).toEqual(unbroken);
  });

  // On Windows, `kill` ends a process outright, so a test has no way to press Ctrl-C.
  it.skipIf(process.platform === "win32")("saves a run that Ctrl-C ends", async () => {
    const child = spawn(process.execPath, [
      program,
      "train",
      ...PPO,
      ...AT,
      "--steps",
      "5000",
      "--out",
      file("cut.json"),
    ]);
    await once(child.stdout, "data");
    child.stdout.resume();
    child.kill("SIGINT");
    expect((await once(child, "exit"))[0]).toBe(130);
    const { history, checkpoints } = stored("cut.json").recordings.get(0);
    expect(history.head).toBeLessThan(5000);
    expect(checkpoints[0][0].step).toBe(history.head);
  });

  it("saves a diverged run, and lets a change in its past mend it", () => {
    const broken = train(
      ...PPO,
      ...AT,
      "--at",
      "6:learningRate=5",
      "--steps",
      "14",
      "--out",
      file("diverged.json"),
    );
    expect(broken.status).toBe(1);
    expect(broken.stderr).toMatch(/diverged at step 6/);
    expect(stored("diverged.json").recordings.get(0)).toMatchObject({
      ended: "diverged",
      history: { head: 5 },
    });
    const mended = train("--resume", file("diverged.json"), "--at", "6:learningRate=0.001", "--steps", "14");
    expect(mended.lines).toEqual(whole.slice(6));
  });

  it("takes one arm of several, and will not write it over the others", () => {
    const half = stored("half.json");
    const [first] = half.experiment.arms;
    const arms = [first, { id: 1, name: "Other", colour: 1, changes: [] }];
    const recordings = new Map([...half.recordings, [1, { history: new History(1), checkpoints: [] }]]);
    writeFileSync(
      file("two.json"),
      writeRunFile({ ...half, experiment: { ...half.experiment, arms }, recordings }),
    );
    expect(train("--resume", file("two.json"), "--arm", "other", "--steps", "2").lines).toEqual(
      whole.slice(0, 3),
    );
    expect(train("--resume", file("two.json"), "--out", file("two.json")).stderr).toMatch(/would replace/);
  });

  function edited(name, edit) {
    writeFileSync(file(name), edit(readFileSync(file("half.json"), "utf8")));
    return ["--resume", file(name)];
  }

  function oversized() {
    const flags = edited("big.json", (text) => text);
    truncateSync(flags[1], 201e6);
    return flags;
  }

  it.each([
    [() => ["--resume", file("none.json")], /Cannot read .*no such file/],
    [() => edited("short.json", (text) => text.slice(0, 5000)), /cut short/],
    [
      () => edited("base.json", (text) => text.replace(/"baseHash":"\w+"/, '"baseHash":"0"')),
      /another base policy/,
    ],
    [() => ["--resume", "public/results/lm-collapse.json"], /recorded run.*--preset lm-collapse/],
    [oversized, /201 MB; the limit is 200 MB/],
    [() => ["--resume", file("half.json"), "--steps", "3"], /already at step 7/],
    [() => ["--resume", file("half.json"), "--at", "7:klCoef=0.1"], /cannot change step 7/],
    [() => ["--resume", file("half.json"), "--set", "groups=4"], /groups is 8; use --at/],
    [() => ["--resume", file("half.json"), "--arm", "x"], /"Command line"/],
    [() => ["--out", file("no/such/folder.json")], /Cannot write .*no such file/],
    [() => ["--out", folder], /ordinary file/],
  ])("refuses in one line, before any training (%#)", (flags, message) => {
    const { status, stderr, lines } = train(...flags());
    expect(stderr.trim().split("\n")).toEqual([expect.stringMatching(message)]);
    expect([status, lines]).toEqual([1, []]);
  });
});
