import { Option, type Command } from "commander";
import { constants } from "node:os";
import { isMainThread } from "node:worker_threads";
import { SWEEP_METRICS } from "../analysis/sweep/figures";
import { timeLeft, type Progress } from "../analysis/sweep/progress";
import { recordOf } from "../analysis/sweep/record";
import { InputError, quote } from "../schema/errors";
import { describeMetric } from "../schema/metrics";
import { DEFAULT_PRESET, OWN_PRESET } from "../schema/presets";
import {
  jobOf,
  parseSweep,
  planOf,
  runName,
  splitValues,
  type Plan,
  type Sweep,
  type SweepRun,
} from "../schema/sweepPlan";
import { parseWhole } from "../schema/values";
import { addOwnFlags, withOwnTask, type OwnOptions } from "./own";
import { collect, parseAt, parseSet } from "./spec";
import { SweepFolder } from "./sweepFolder";
import { runJobs, serveJobs } from "./sweepPool";
import { writeReport } from "./sweepReport";
import { gather, parseShard, shardOf } from "./sweepShards";

const DEFAULT_OUT = "sweep";
const MAX_JOBS = 1024;
const PROGRESS_EVERY_MS = { terminal: 250, log: 10_000 };

interface SweepOptions extends OwnOptions {
  readonly grid?: readonly string[];
  readonly seeds: string;
  readonly steps: string;
  readonly out?: string;
  readonly jobs?: string;
  readonly metric?: readonly string[];
  readonly shard?: string;
  readonly merge?: readonly string[];
}

function parseGrid(text: string): { path: string; step?: string; values: string[] } {
  const [, step, path, values] = /^(?:([^:=]*):)?([^=]*)=(.*)$/s.exec(text) ?? [];
  if (path === undefined)
    throw new InputError(
      `--grid takes PATH=VALUE,VALUE…, such as entropyCoef=0,0.01,0.025; got ${quote(text)}.`,
    );
  return { path: path.trim(), step, values: splitValues(path.trim(), values) };
}

function sweepOf({
  preset = DEFAULT_PRESET,
  env,
  set = [],
  at = [],
  grid = [],
  seed,
  seeds,
  steps,
}: SweepOptions): Sweep {
  const axes = grid.map(parseGrid);
  // `--env` also chooses its environment, unless the grid does.
  const chosen = env && axes.some(({ path }) => path === "env") ? set.slice(1) : set;
  return parseSweep({
    preset,
    set: Object.fromEntries(chosen.map(parseSet)),
    changes: at.map(parseAt),
    axes,
    seed,
    seeds,
    steps,
  });
}

function parseMetrics(given: readonly string[] = SWEEP_METRICS): string[] {
  const unknown = given.find((key) => describeMetric(key).help === "");
  if (unknown !== undefined)
    throw new InputError(`--metric takes a metric's key, such as probe/mi; got ${quote(unknown)}.`);
  return [...new Set(given)];
}

/** One line that a terminal redraws. A log gets a new one for each run, and now and then between. */
function progressLine(doneBefore: number): { show(progress: Progress): void; clear(): void } {
  const { isTTY } = process.stderr;
  let shown = { at: performance.now(), done: 0 };
  const clear = (): void => void (isTTY && process.stderr.write("\r\x1b[K"));
  return {
    clear,
    show(progress) {
      const { done, total, share } = progress;
      if (done === shown.done && performance.now() - shown.at < PROGRESS_EVERY_MS[isTTY ? "terminal" : "log"])
        return;
      shown = { at: performance.now(), done };
      const percent = Math.floor((100 * (doneBefore + share * total)) / (doneBefore + total));
      const left = done < total ? `, ${timeLeft(progress)}` : "";
      clear();
      process.stderr.write(
        `${doneBefore + done}/${doneBefore + total} runs, ${percent}%${left}${isTTY ? "" : "\n"}`,
      );
    },
  };
}

/** Trains those of `runs` that have no result yet. Gives how many failed, or nothing if it was told to stop. */
async function trainMissing(
  folder: SweepFolder,
  plan: Plan,
  runs: readonly SweepRun[],
  workers?: number,
): Promise<number | undefined> {
  const stored = await folder.stored();
  const waiting = runs.filter(({ index }) => !stored.get(index));
  const done = runs.length - waiting.length;
  console.error(
    `Runs to train: ${waiting.length}${done > 0 ? `, after ${done} already in ${folder.path}` : ""}.`,
  );

  const stopper = new AbortController();
  function stop(signal: NodeJS.Signals): void {
    process.exitCode = 128 + constants.signals[signal];
    stopper.abort();
  }
  process.once("SIGINT", stop).once("SIGTERM", stop);
  const line = progressLine(done);
  let failed = 0;
  try {
    await runJobs(
      waiting.map((run) => jobOf(plan, run)),
      {
        workers,
        signal: stopper.signal,
        onProgress: line.show,
        async onResult(place, result) {
          await folder.save(waiting[place], recordOf(result));
          if (!result.error) return;
          if (result.error.kind === "failed") failed++;
          line.clear();
          console.error(
            `The run ${runName(plan, waiting[place])} ${result.error.kind}. ${result.error.message}`,
          );
        },
      },
      ["sweep"],
    );
  } finally {
    line.clear();
    process.off("SIGINT", stop).off("SIGTERM", stop);
  }
  if (!stopper.signal.aborted) return failed;
  console.error("Stopped. The same command goes on from the runs that have ended.");
  return undefined;
}

function refuseFailures(failed: number, total: number): void {
  if (failed > 0)
    throw new Error(`${failed} of ${total} runs failed. Running the sweep again retries only those.`);
}

async function sweep(flags: SweepOptions): Promise<void> {
  if (!isMainThread) return serveJobs();
  const options = await withOwnTask(flags);
  const folder = new SweepFolder(options.out ?? options.merge?.[0] ?? DEFAULT_OUT);
  const metrics = parseMetrics(options.metric);
  if (options.merge) {
    const digests = await writeReport(folder, await gather(options.merge, folder), metrics);
    return refuseFailures(digests.filter(({ status }) => status === "failed").length, digests.length);
  }

  const workers = options.jobs === undefined ? undefined : parseWhole("--jobs", options.jobs, 1, MAX_JOBS);
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  const plan = planOf(sweepOf(options));
  await folder.claim(plan.sweep);
  if (shard) await folder.noteShards(shard.count);
  const runs = plan.runs.filter((run) => !shard || shardOf(run, shard.count) === shard.number);
  const failed = await trainMissing(folder, plan, runs, workers);
  if (failed === undefined) return;
  if (shard)
    console.error(`Shard ${shard.number} of ${shard.count} has ended. When all have, use sweep --merge.`);
  else await writeReport(folder, plan, metrics);
  refuseFailures(failed, runs.length);
}

export function addSweep(program: Command): void {
  const merge = new Option(
    "--merge <folders...>",
    "train nothing: join the shards in these folders, or name the missing ones",
  );
  addOwnFlags(program.command("sweep"))
    .description(
      "train a grid of settings × seeds on all cores, and write CSV and figures; run it again to resume",
    )
    .option(
      "--preset <name>",
      `where the settings start from (default: ${DEFAULT_PRESET}, or ${OWN_PRESET} for your own task)`,
    )
    .option("--set <path=value>", "change a setting in every run; may be repeated", collect)
    .option(
      "--at <step:path=value>",
      "change a setting in every run from that step on; may be repeated",
      collect,
    )
    .option(
      "--grid <[step:]path=value,value...>",
      "try each value, from the start or from that step; may be repeated",
      collect,
    )
    .option("--seeds <count>", "how many seeds each combination gets", "5")
    .option("--seed <number>", "the first of them", "1")
    .option("--steps <number>", "the last step", "600")
    .option(
      "--out <folder>",
      `where the results go (default: ${DEFAULT_OUT}, or the first folder of --merge)`,
    )
    .option("--jobs <count>", "how many runs train at once (default: one for each core)")
    .option(
      "--metric <key>",
      `a panel of the figures; may be repeated (default: ${SWEEP_METRICS.join(", ")})`,
      collect,
    )
    .option("--shard <i/n>", "train only part I of N, counting from 1")
    .addOption(merge.conflicts(["preset", "set", "at", "grid", "seeds", "seed", "steps", "shard"]))
    .addHelpText("after", "\n`collapse-lab train --help` lists the presets and settings.")
    .action(sweep);
}
