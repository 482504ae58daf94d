/** What `sweep` and `compare` do alike: train what a folder lacks, in one piece or in shards, and report. */
import { Option, type Command } from "commander";
import { FORCE_HELP, takeOutputs } from "../node/outputs";
import { stopSignal } from "../node/stop";
import { InputError, quote } from "../config/errors";
import { describeMetric } from "../messages/metrics";
import { unusedPlugins } from "../config/plugins/use";
import { namedIn } from "../sweeps/plan/modules";
import { isComparison, planOf, resumed, type Study } from "../sweeps/plan/study";
import { warningsOf } from "../sweeps/plan/warnings";
import { BUILT_IN_REGISTRY } from "../config/registry";
import { inputsOf } from "./inputs";
import { withOwnTask, type OwnOptions } from "./own";
import { modelsOf, parseJobs, refuseFailures, RunFolder } from "./runFolder";
import { claimFolder, readManifest, SHARDS, studyOutput } from "./sweepFolder";
import { report } from "./sweepReport";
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
  readonly force?: boolean;
}

function parseMetrics({ metric: given = [], registry }: StudyOptions): string[] {
  const unknown = given.find((key) => describeMetric(key, registry).help === "");
  if (unknown !== undefined)
    throw new InputError(`--metric takes a metric's key, such as probe/mi; got ${quote(unknown)}.`);
  return [...new Set(given)];
}

/** `studyOf` gets the flags once the user's modules are loaded. `out` is the folder if the flags name none. */
export async function runStudy<Options extends StudyOptions>(
  flags: Options,
  out: string,
  studyOf: (options: Options) => Study,
): Promise<void> {
  const options = await withOwnTask(flags);
  const { merge, force, json, registry = BUILT_IN_REGISTRY } = options;
  const path = options.out ?? merge?.[0] ?? out;
  const metrics = parseMetrics(options);
  if (merge) return report(await gather(merge, path, registry, force), metrics, json);

  const workers = parseJobs(options.jobs);
  const shard = options.shard === undefined ? undefined : parseShard(options.shard);
  const asked = studyOf(options);
  const plan = planOf(force ? asked : resumed(asked, [(await readManifest(path, registry))?.sweep]));
  const folder = new RunFolder(path, plan);
  const models = [...new Set(await modelsOf(plan))].filter(Boolean);
  const configs = plan.arms.map(({ config }) => config);
  const share = shard && `shard-${shard.number}-of-${shard.count}`;
  await takeOutputs([{ ...studyOutput(path), share }], inputsOf(options, configs));
  await claimFolder(folder, models.length > 0 ? models : undefined, force);
  const named = plan.arms.flatMap(({ config, changes }) => namedIn({ set: config, changes }));
  for (const warning of [...warningsOf(plan), ...unusedPlugins(named, registry)])
    console.error(`warning: ${warning}`);
  if (shard) await folder.put({ [SHARDS]: `${shard.count}\n` });

  const runs = plan.runs.filter((run) => !shard || shardOf(run, shard.count) === shard.number);
  const signal = stopSignal();
  const failed = await folder.train(runs, { workers, signal });
  if (signal.aborted) return;
  if (!shard) return report(folder, metrics, json);
  const command = isComparison(plan.sweep) ? "compare" : "sweep";
  console.error(`Shard ${shard.number} of ${shard.count} has ended. When all have, use ${command} --merge.`);
  refuseFailures(failed, runs.length);
}

/** `defining` are the command's own flags that say what to train, which a merge reads from its folders. */
export function addStudyFlags(command: Command, out: string, defining: readonly string[]): Command {
  const merge = new Option(
    "--merge <folders...>",
    "train nothing: join the shards in these folders, or name the missing ones",
  );
  return (
    command
      .option("--out <folder>", `where the results go (default: ${out}, or the first folder of --merge)`)
      .option(
        "--jobs <count>",
        "how many runs train at once (default: one for each core, or one language model on all cores)",
      )
      // A shard could not keep out the old sweep's other shards, whose runs would then pass as the new one's.
      .addOption(new Option("--force", FORCE_HELP).conflicts("shard"))
      .option("--shard <i/n>", "train only part I of N, counting from 1")
      .addOption(
        merge.conflicts([...defining, "preset", "set", "at", "ramp", "seeds", "seed", "steps", "shard"]),
      )
      .addHelpText("after", "\n`collapse-lab train --help` lists the presets and settings.")
  );
}
