import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Papa from "papaparse";
import { afterAll, beforeAll, expect, it } from "vitest";
import { cli } from "../../scripts/build.mjs";

const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
const SHORT = ["headline-demo", "--seeds", "1", "--steps", "10"];
let program;
const reproduce = (...flags) =>
  spawnSync(process.execPath, [program, "reproduce", ...flags], { cwd: folder, encoding: "utf8" });

beforeAll(async () => (program = await cli()));
afterAll(() => rmSync(folder, { recursive: true }));

it("gives the recorded numbers, but in the arm that was changed, and marks the result as a variant", () => {
  const { status, stdout, stderr } = reproduce(...SHORT, "--set", "top-p:learningRate=0.003");
  expect(status, stderr).toBe(0);
  expect(stdout).toContain("headline-demo: inconclusive (your variant)");
  expect(stderr).toContain("A verdict needs at least 5 seeds");
  const files = readdirSync(join(folder, "reproduced"))
    .filter((name) => name.includes("."))
    .sort();
  expect(files.map((name) => name.replace(/^headline-demo-\w{6}/, ""))).toEqual([
    "-overlay.svg",
    ".csv",
    ".svg",
    ".txt",
  ]);
  const [, csv, svg] = files.map((name) => readFileSync(join(folder, "reproduced", name), "utf8"));
  expect(svg).toContain("read from the figure");
  const { curves } = JSON.parse(readFileSync("public/results/claims/headline-demo.json", "utf8"));
  const rows = Papa.parse(csv, { header: true, dynamicTyping: true }).data.filter(({ step }) => step === 10);
  const same = rows.filter((row) => row["probe/mi"] === curves[row.arm]["probe/mi"][0][1]);
  expect(same.map(({ arm }) => arm)).toEqual(["No filter", "More entropy bonus", "KL"]);
});

it("keeps each run as it ends, and refuses files that were made from other runs", () => {
  const flags = ["echo-trap", "--seeds", "2", "--steps", "20", "--out", "kept"];
  const whole = reproduce(...flags);
  const runs = readdirSync(join(folder, "kept", "runs"));
  rmSync(join(folder, "kept", "runs", runs[0]));
  expect(reproduce(...flags).stderr).toMatch(/^error: "kept" holds echo-trap-\w+\.csv .*--force/);
  const again = reproduce(...flags, "--force");
  expect(again.stderr).toContain(`Runs to train: 1, after ${runs.length - 1} already in kept.`);
  expect(again.stdout).toBe(whole.stdout);
});

it.each([
  [["nothing"], 'There is no claim "nothing"'],
  [[...SHORT, "--set", "Other:groups=4"], 'has no arm "Other"'],
  [["headline-demo", "--steps", "15"], "must be a multiple of 10"],
  [["lm-collapse"], "Add --yes"],
  [["--steps", "10"], "With no claim named, --steps must suit all"],
])("refuses %j before it trains", (flags, cause) => {
  const { status, stderr } = reproduce(...flags);
  expect([status, stderr.trim().split("\n").length]).toEqual([1, 1]);
  expect(stderr).toContain(cause);
});
