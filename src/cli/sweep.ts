import type { Command } from "commander";
import { isMainThread } from "node:worker_threads";
import { SWEEP_METRICS } from "../analysis/sweep/figures";
import { InputError, quote } from "../schema/errors";
import { DEFAULT_PRESET, OWN_PRESET } from "../schema/presets";
import { parseSweep, splitValues, type Sweep } from "../schema/sweeps/plan";
import { addOwnFlags } from "./own";
import { changesOf, collect, parseSet, rampOption } from "./spec";
import { serveJobs } from "./sweepPool";
import { addStudyFlags, runStudy, type StudyOptions } from "./sweepRun";

const DEFAULT_OUT = "sweep";

interface SweepOptions extends StudyOptions {
  readonly grid?: readonly string[];
}

function parseGrid(text: string): { path: string; step?: string; values: string[] } {
  const [, step, path, values] = /^(?:([^:=]*):)?([^=]*)=(.*)$/s.exec(text) ?? [];
  if (path === undefined)
    throw new InputError(
      `--grid takes PATH=VALUE,VALUE…, such as entropyCoef=0,0.01,0.025; got ${quote(text)}.`,
    );
  return { path: path.trim(), step, values: splitValues(path.trim(), values) };
}

function sweepOf(options: SweepOptions): Sweep {
  const { preset = DEFAULT_PRESET, env, set = [], grid = [], seed, seeds, steps } = options;
  const axes = grid.map(parseGrid);
  // `--env` also chooses its environment, unless the grid does.
  const chosen = env && axes.some(({ path }) => path === "env") ? set.slice(1) : set;
  return parseSweep(
    {
      preset,
      set: Object.fromEntries(chosen.map(parseSet)),
      changes: changesOf(options),
      axes,
      seed,
      seeds,
      steps,
    },
    options.registry,
  );
}

export function addSweep(program: Command): void {
  const command = addOwnFlags(program.command("sweep"))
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
    .addOption(rampOption())
    .option(
      "--grid <[step:]path=value,value...>",
      "try each value, from the start or from that step; may be repeated",
      collect,
    )
    .option("--seeds <count>", "how many seeds each combination gets", "5")
    .option("--seed <number>", "the first of them", "1")
    .option("--steps <number>", "the last step", "600")
    .option(
      "--metric <key>",
      `a panel of the figures; may be repeated (default: ${SWEEP_METRICS.join(", ")})`,
      collect,
    );
  addStudyFlags(command, DEFAULT_OUT, ["grid"])
    // The threads that train are started as this command.
    .action((flags: SweepOptions) => (isMainThread ? runStudy(flags, DEFAULT_OUT, sweepOf) : serveJobs()));
}
