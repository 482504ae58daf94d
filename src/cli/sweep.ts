import type { Command } from "commander";
import { isMainThread } from "node:worker_threads";
import { SWEEP_METRICS } from "../sweeps/results/figures";
import { DEFAULT_PRESET, OWN_PRESET } from "../config/presets";
import { parseSweep, splitValues, type Sweep } from "../sweeps/plan/plan";
import { addRunFlags } from "./own";
import { changesOf, collect, partsOf, settingsOf } from "./spec";
import { serveJobs } from "./sweepPool";
import { addStudyFlags, runStudy, type StudyOptions } from "./sweepRun";

const DEFAULT_OUT = "sweep";

interface SweepOptions extends StudyOptions {
  readonly grid?: readonly string[];
}

function parseGrid(text: string): { path: string; step?: string; values: string[] } {
  const form = "--grid takes PATH=VALUE,VALUE…, such as entropyCoef=0,0.01,0.025";
  const [step, path, values] = partsOf(text, /^(?:([^:=]*):)?([^=]*)=(.*)$/s, form);
  return { path: path.trim(), step, values: splitValues(path.trim(), values) };
}

function sweepOf(options: SweepOptions): Sweep {
  const { preset = DEFAULT_PRESET, env, set = [], grid = [], seed, seeds, steps } = options;
  const axes = grid.map(parseGrid);
  // `--env` also chooses its environment, unless the grid does.
  const chosen = env && axes.some(({ path }) => path === "env") ? set.slice(1) : set;
  const shared = { preset, set: settingsOf({ set: chosen }), changes: changesOf(options) };
  return parseSweep({ ...shared, axes, seed, seeds, steps }, options.registry);
}

export function addSweep(program: Command): void {
  const command = addRunFlags(program.command("sweep"))
    .description(
      "train a grid of settings × seeds on all cores, and write CSV and figures; run it again to resume",
    )
    .option(
      "--preset <name>",
      `where the settings start from (default: ${DEFAULT_PRESET}, or ${OWN_PRESET} for your own task)`,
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
      "--metric <key>",
      `a panel of the figures; may be repeated (default: ${SWEEP_METRICS.join(", ")})`,
      collect,
    );
  addStudyFlags(command, DEFAULT_OUT, ["grid"])
    // The threads that train are started as this command.
    .action((flags: SweepOptions) => (isMainThread ? runStudy(flags, DEFAULT_OUT, sweepOf) : serveJobs()));
}
