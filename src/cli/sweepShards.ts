import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { takeOutputs } from "../node/outputs";
import { InputError, quote } from "../config/errors";
import { planOf, type Study } from "../sweeps/plan/study";
import { MAX_RUNS, type Plan, type SweepRun } from "../sweeps/plan/runs";
import { parseWhole } from "../config/values";
import type { Registry } from "../config/registry";
import { RunFolder } from "./runFolder";
import { claimFolder, otherStudy, readManifest, SHARDS, studyOutput, type Manifest } from "./sweepFolder";

/** Part `number` of `count`, from 1. */
export interface Shard {
  readonly number: number;
  readonly count: number;
}

export function parseShard(text: string): Shard {
  const parts = text.split("/");
  if (parts.length !== 2) throw new InputError(`--shard takes I/N, such as 2/8; got ${quote(text)}.`);
  const count = parseWhole("N in --shard I/N", parts[1], 1, MAX_RUNS);
  return { number: parseWhole("I in --shard I/N", parts[0], 1, count), count };
}

/** Runs are dealt out like cards. */
export function shardOf({ index }: SweepRun, count: number): number {
  return (index % count) + 1;
}

/** Ascending numbers as Slurm's `--array` takes them: "2,5-7". */
function ranges(numbers: readonly number[]): string {
  return numbers
    .map((number, place) => {
      if (numbers[place - 1] !== number - 1) return `,${number}`;
      return numbers[place + 1] === number + 1 ? "" : `-${number}`;
    })
    .join("")
    .slice(1);
}

async function describeMissing(missing: readonly SweepRun[], { path, plan }: RunFolder): Promise<string> {
  const lack = `${missing.length} of ${plan.runs.length} runs have no result.`;
  const count = Number(await readFile(join(path, SHARDS), "utf8").catch(() => ""));
  if (!Number.isInteger(count) || count < 1) return `The sweep is unfinished: ${lack} Run it again to go on.`;
  const shards = [...new Set(missing.map((run) => shardOf(run, count)))].sort((a, b) => a - b);
  return `Missing or unfinished: ${shards.length > 1 ? "shards" : "shard"} ${ranges(shards)} of ${count}. ${lack}`;
}

/** Brings every run of the folders into `out`. If any is missing, it names the shards and writes nothing. */
export async function gather(
  paths: readonly string[],
  out: string,
  registry: Registry,
  force?: boolean,
): Promise<RunFolder<Plan<Study>>> {
  const found: (Manifest & { path: string })[] = [];
  for (const path of paths) {
    const manifest = await readManifest(path, registry);
    // A shard that never began has no folder. It is named below, with the other missing ones.
    if (manifest) found.push({ ...manifest, path });
    else console.error(`There is no sweep in ${JSON.stringify(path)}.`);
    const other = manifest && found.map((earlier) => otherStudy(manifest, earlier)).find(Boolean);
    if (other) throw new InputError(`Unlike the folders before it, ${JSON.stringify(path)} holds ${other}.`);
  }
  if (found.length === 0) throw new InputError("There is nothing to merge.");
  const plan = planOf(found[0].sweep);
  const folders = found.map(({ path }) => new RunFolder(path, plan));
  const sources = plan.runs.map(
    (run) => folders.find((each) => each.has(run)) ?? folders.find((each) => each.has(run, "failed")),
  );
  const missing = plan.runs.filter(({ index }) => !sources[index]);
  if (missing.length > 0) throw new InputError(await describeMissing(missing, folders[0]));

  const folder = new RunFolder(out, plan);
  await takeOutputs([studyOutput(out)], []);
  await claimFolder(folder, found.find(({ models }) => models)?.models, force);
  for (const run of plan.runs)
    if (!folder.has(run)) await folder.save(run, (await sources[run.index]!.load(run))!);
  return folder;
}
