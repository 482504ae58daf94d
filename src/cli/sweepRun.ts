/** What `sweep` and `compare` do alike: train what a folder lacks, in one piece or in shards, and report. */
import { Option, type Command } from "commander";
import { constants } from "node:os";
import { defaultMetrics } from "../analysis/sweep/outputs";
import { recordOf } from "../analysis/sweep/record";
import { InputError, quote } from "../schema/errors";
import { describeMetric } from "../schema/metrics";
import { unusedPlugins } from "../schema/plugins/use";
import { isComparison, planOf, type Study } from "../schema/sweeps/study";
import { namedIn } from "../schema/sweeps/modules";
import { jobOf, runName, type Plan, type SweepRun } from "../schema/sweeps/runs";
import { warningsOf } from "../schema/sweeps/warnings";
import { withOwnTask, type OwnOptions } from "./own";
import { progressLine } from "./progress";
import { SweepFolder } from "./sweepFolder";
import { parseJobs, runJobs } from "./sweepPool";
import { printReport, writeReport } from "./sweepReport";
import { gather, parseShard, shardOf } from "./sweepShards";

export interface StudyOptions extends OwnOptions {
  readonly seeds: string;
  readonly steps?: string;
  readonly out?: string;
  readonly jobs?: string;
  readonly metric?: readonly string[];
  readonly shard?: string;
  readonly merge?: readonly string[];
  readonly json?: boolean;
}

function parseMetrics(given: readonly string[] = []): string[] {
  const unknown = given.find((key) => describeMetric(key).help === "");
  if (unknown !== undefined)
    throw new InputError(`--metric takes a metric's key, such as probe/mi; got ${quote(unknown)}.`);
  return [...new Set(given)];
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
  // A terminal that closes may hang up twice.
  process.once("SIGINT", stop).once("SIGTERM", stop).on("SIGHUP", stop);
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
    process.off("SIGINT", stop).off("SIGTERM", stop).off("SIGHUP", stop);
  }
  if (!stopper.signal.aborted) return failed;
  console.error("Stopped. The same command goes on from the runs that have ended.");
  return undefined;
}

function refuseFailures(failed: number, total: number): void {
  if (failed > 0)
    throw new Error(`${failed} of ${total} runs failed. Running the command again retries only those.`);
}

/** `studyOf` gets the flags once the user's modules are loaded. `out` is the folder if the flags name none. */
export async function runStudy<Options extends StudyOptions>(
  flags: Options,
  out: string,
  studyOf: (options: Options) => Study,
): Promise<void> {
  const options = await withOwnTask(flags);
  const folder = new SweepFolder(options.out ?? options.merge?.[0] ?? out);
  const chosen = parseMetrics(options.metric);

  /** Gives how many runs failed. */
  async function report(plan: Plan<Study>): Promise<number> {
    const results = await writeReport(folder, plan, chosen.length > 0 ? chosen : defaultMetrics(plan.sweep));
    printReport(results, options.json);
    return results.digests.filter((digest) => digest?.status === "failed").length;
  }

  if (options.merge) {
    const plan = await gather(options.merge, folder);
    return refuseFailures(await report(plan), plan.runs.length);
  }

  const workers = parseJobs(options.jobs);
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  const plan = planOf(studyOf(options));
  await folder.claim(plan.sweep);
  const named = plan.arms.flatMap(({ config, changes }) => namedIn({ set: config, changes }));
  for (const warning of [...warningsOf(plan), ...unusedPlugins(named)]) console.error(`warning: ${warning}`);
  if (shard) await folder.noteShards(shard.count);
  const runs = plan.runs.filter((run) => !shard || shardOf(run, shard.count) === shard.number);
  const failed = await trainMissing(folder, plan, runs, workers);
  if (failed === undefined) return;
  const command = isComparison(plan.sweep) ? "compare" : "sweep";
  if (shard)
    console.error(
      `Shard ${shard.number} of ${shard.count} has ended. When all have, use ${command} --merge.`,
    );
  else await report(plan);
  refuseFailures(failed, runs.length);
}

/** `defining` are the command's own flags that say what to train, which a merge reads from its folders. */
export function addStudyFlags(command: Command, out: string, defining: readonly string[]): Command {
  const merge = new Option(
    "--merge <folders...>",
    "train nothing: join the shards in these folders, or name the missing ones",
  );
  return command
    .option("--out <folder>", `where the results go (default: ${out}, or the first folder of --merge)`)
    .option(
      "--jobs <count>",
      "how many runs train at once (default: one for each core, or one language model on all cores)",
    )
    .option("--shard <i/n>", "train only part I of N, counting from 1")
    .addOption(
      merge.conflicts([...defining, "preset", "set", "at", "ramp", "seeds", "seed", "steps", "shard"]),
    )
    .addHelpText("after", "\n`collapse-lab train --help` lists the presets and settings.");
}
