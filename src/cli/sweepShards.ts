import { InputError, quote } from "../schema/errors";
import { commandOf, planOf, type Study } from "../schema/sweeps/study";
import { MAX_RUNS, type Plan, type SweepRun } from "../schema/sweeps/runs";
import { parseWhole } from "../schema/config/values";
import { SweepFolder } from "./sweepFolder";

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

function describeMissing(missing: readonly SweepRun[], total: number, count: number | undefined): string {
  const lack = `${missing.length} of ${total} runs have no result.`;
  if (count === undefined) return `The sweep is unfinished: ${lack} Run it again to go on.`;
  const shards = [...new Set(missing.map((run) => shardOf(run, count)))].sort((a, b) => a - b);
  return `Missing or unfinished: ${shards.length > 1 ? "shards" : "shard"} ${ranges(shards)} of ${count}. ${lack}`;
}

/** Brings every run of the folders into `out`. If any is missing, it names the shards and writes nothing. */
export async function gather(paths: readonly string[], out: SweepFolder): Promise<Plan<Study>> {
  const sources = new Map<number, SweepFolder>();
  let plan: Plan<Study> | undefined;
  let shards: number | undefined;
  for (const path of paths) {
    const folder = path === out.path ? out : new SweepFolder(path);
    const sweep = await folder.sweep();
    // A shard that never began has no folder. It is named below, with the other missing ones.
    if (!sweep) {
      console.error(`There is no sweep in ${JSON.stringify(path)}.`);
      continue;
    }
    plan ??= planOf(sweep);
    if (JSON.stringify(sweep) !== JSON.stringify(plan.sweep)) {
      throw new InputError(
        `${JSON.stringify(path)} holds a different sweep from the folders before it: ${commandOf(sweep)}`,
      );
    }
    shards ??= await folder.shards();
    for (const [index, settled] of await folder.stored())
      if (settled || !sources.has(index)) sources.set(index, folder);
  }
  if (!plan) throw new InputError("There is nothing to merge.");
  const missing = plan.runs.filter(({ index }) => !sources.has(index));
  if (missing.length > 0) throw new InputError(describeMissing(missing, plan.runs.length, shards));

  await out.claim(plan.sweep);
  const present = await out.stored();
  for (const run of plan.runs) {
    const source = sources.get(run.index)!;
    if (source !== out && !present.get(run.index)) await out.save(run, await source.load(plan, run));
  }
  return plan;
}
