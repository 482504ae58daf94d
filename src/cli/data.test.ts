import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { cli } from "../../scripts/build.mjs";
import { writeFolder } from "../hub/node";
import { TINY_RUN, tinyModelFolder } from "../hub/testing";

const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
const at = (name) => join(folder, name);
const TINY = [
  "--model",
  at("tiny"),
  ...Object.entries(TINY_RUN).flatMap((setting) => ["--set", setting.join("=")]),
];
/** A random model matches these about half of the time, so its rewards vary. */
const ROWS = `prompt,answer\n${Array.from({ length: 40 }, (_, n) => `Row ${n},/[${n % 2 ? "a-z" : "A-Z"}]/\n`).join("")}`;
let program;

function run(args, status = 0) {
  const env = { ...process.env, COLLAPSE_LAB_THREADS: "1" };
  const done = spawnSync(process.execPath, [program, ...args], { cwd: folder, encoding: "utf8", env });
  expect(done.status, done.stderr).toBe(status);
  return status === 0 ? done.stdout.trim().split("\n") : done.stderr;
}

beforeAll(async () => {
  program = await cli();
  await writeFolder(at("tiny"), await tinyModelFolder());
  writeFileSync(at("rows.csv"), ROWS);
});
afterAll(() => rmSync(folder, { recursive: true }));

it("a sweep's thread trains on the file as train does, and a resumed run finds it or says what changed", () => {
  const whole = run(["train", "--data", "rows.csv", ...TINY, "--steps", "2"]).map((line) => JSON.parse(line));
  const norms = whole.map((line) => line["actor/grad_norm"]);
  expect(whole[1]["reward/mean"]).toBeGreaterThan(0);
  run(["sweep", "--data", "rows.csv", ...TINY, "--steps", "2", "--seeds", "1"]);
  expect(readFileSync(at("sweep/steps.csv"), "utf8")).toContain(String(norms[2]));

  mkdirSync(at("moved"));
  writeFileSync(at("first.csv"), ROWS);
  run(["train", "--data", "first.csv", ...TINY, "--steps", "1", "--out", "moved/run.json"]);
  const resume = ["train", "--resume", "moved/run.json", "--steps", "2"];
  writeFileSync(at("first.csv"), ROWS.replace("Row 7", "Row seven"));
  expect(run(resume, 1)).toContain("first.csv is not the file that this run began with: it has as many rows");
  renameSync(at("first.csv"), at("edited.csv"));
  expect(run(resume, 1)).toContain("first.csv, which is not there. Say where it is with --data.");
  expect(run([...resume, "--data", "rows.csv"]).map((line) => JSON.parse(line))).toEqual(whole.slice(2));
  writeFileSync(at("moved/first.csv"), ROWS);
  expect(run(resume).map((line) => JSON.parse(line))).toEqual(whole.slice(2));
});

it("names the row whose prompt is too long, and writes over no data", () => {
  writeFileSync(at("long.csv"), ROWS.replace("Row 30", "word ".repeat(2000)));
  expect(run(["train", "--data", "long.csv", ...TINY], 1)).toMatch(/row 32 of long\.csv.* too long/);
  expect(run(["train", "--data", "rows.csv", ...TINY, "--out", "rows.csv", "--force"], 1)).toContain(
    "rows.csv",
  );
  expect(readFileSync(at("rows.csv"), "utf8")).toBe(ROWS);
});
