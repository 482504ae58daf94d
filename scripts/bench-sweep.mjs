// Times a sweep of the command line on one core and on two: `node scripts/bench-sweep.mjs [--steps N] [--repeats N]`.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { median } from "simple-statistics";
import { cli } from "./build.mjs";

const options = { steps: { type: "string", default: "600" }, repeats: { type: "string", default: "5" } };
const { steps, repeats } = parseArgs({ options }).values;
const SWEEP = ["sweep", "--grid", "filter.enabled=false,true", "--seeds", "5", "--steps", steps];
const program = await cli();

// One job still collects garbage and compiles on every core, unless it is held to one.
const pinned = spawnSync("taskset", ["-c", "0,1", "true"]).status === 0;
const onCores = (count) => (pinned ? ["taskset", "-c", `0-${count - 1}`] : []);

/** The whole command, from the start of Node to the last figure. */
function seconds(flags, cores, status = 0) {
  const out = mkdtempSync(join(tmpdir(), "collapse-lab-"));
  const began = performance.now();
  const [command, ...args] = [...onCores(cores), process.execPath, program, ...flags, "--out", out];
  const ran = spawnSync(command, args, { encoding: "utf8" });
  const elapsed = (performance.now() - began) / 1000;
  rmSync(out, { recursive: true });
  if (ran.status !== status) throw new Error(ran.stderr);
  return elapsed;
}

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.versions.node}`);
console.log(`collapse-lab ${SWEEP.join(" ")}, ${pinned ? "held to" : "free to use more than"} a core a job`);
const ratios = Array.from({ length: Number(repeats) }, () => {
  const [one, two] = [1, 2].map((jobs) => seconds([...SWEEP, "--jobs", String(jobs)], jobs));
  console.log(
    `--jobs 1: ${one.toFixed(1)} s   --jobs 2: ${two.toFixed(1)} s   ${(one / two).toFixed(2)} times`,
  );
  return one / two;
});
console.log(`Two cores against one, median: ${median(ratios).toFixed(2)} times as fast (target: 1.7)`);
console.log(`Refusing 10,001 runs: ${seconds(["sweep", "--seeds", "10001"], 2, 1).toFixed(2)} s`);
