import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import Papa from "papaparse";
import { mean } from "simple-statistics";
import { expect, it, onTestFinished } from "vitest";
import { cli } from "../../scripts/build.mjs";

const MINE = `import { groupAdvantages } from "collapse-lab/maths";
  export default [{ name: "mine", estimate: ({ scores }) => groupAdvantages(scores, "dr-grpo") }];`;

it("compares a plugin's advantage in shards, which merge to an answer only with the plugin", async () => {
  const folder = mkdtempSync(join(tmpdir(), "collapse-lab-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "plugin.js"), MINE);
  const program = await cli();
  const run = (...flags) =>
    spawnSync(process.execPath, [program, "compare", ...flags], { cwd: folder, encoding: "utf8" });
  const compare = (...flags) => run("--plugin", "plugin.js", "--jobs", "1", ...flags);
  const table = (name) =>
    Papa.parse(readFileSync(join(folder, "compare", name), "utf8"), {
      header: true,
      dynamicTyping: true,
      skipEmptyLines: true,
    }).data;

  const flags = ["--task", "lock-in", "--set", "groups=8", "--set", "metrics.probeEvery=0", "--seeds", "3"];
  const arms = ["--arm", "Mine:advantage=mine", "--arm", "Idle:lambda=0.5"];
  expect(compare(...flags, ...arms, "--shard", "2/2").stderr).toContain("In “Idle”, lambda has no effect");
  expect(compare(...flags, ...arms, "--shard", "1/2").status).toBe(0);
  expect(run("--merge", "compare").stderr).toContain("--plugin FILE");
  const { differences, command } = JSON.parse(compare("--merge", "compare", "--json").stdout);
  expect(command).toContain("compare --plugin plugin.js --task lock-in");

  const steps = table("steps.csv");
  const success = (step, keep) =>
    mean(steps.filter((row) => row.step === step && keep(row)).map((row) => row["val/success"]));
  const rates = [0.0005, 0.001, 0.002];
  const ends = rates.map((rate) => success(20, (row) => row.arm === "Mine" && row.learningRate === rate));
  const [before, best] = [success(0, () => true), Math.max(...ends)].map((value) =>
    expect.closeTo(value, 12),
  );
  expect(differences).toMatchObject([
    { arm: "Mine", before, mean: best, learning_rate: rates[ends.indexOf(Math.max(...ends))] },
    { arm: "Idle", baseline_mean: before, baseline_learning_rate: 0, difference: 0, verdict: "tie" },
  ]);
  expect(table("differences.csv")).toEqual(differences);
  expect(existsSync(join(folder, "compare", "figures", "differences.svg"))).toBe(true);
});
