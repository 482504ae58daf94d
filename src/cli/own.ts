import { readFile, stat } from "node:fs/promises";
import type { Command } from "commander";
import { printable } from "../analysis/logs/file";
import { InputError } from "../config/errors";
import { armsTask, levelsTask, MAX_TEXT_LENGTH, type OwnTask } from "../config/ownTasks";
import { OWN_PRESET, parsePreset } from "../config/presets";
import { rewardSettings } from "../config/rewards";
import { loadData } from "../node/data";
import { environmentSettings, loadModules, type ModuleFlags } from "../node/modules";
import { addDataFlags, withDataSettings, type DataFlags } from "./dataFlags";
import { modelSettings, type ModelFlags } from "./modelFlags";
import { onFile } from "../node/write";
import { collect, settingsOf, type SpecOptions } from "./spec";

export interface OwnOptions extends SpecOptions, ModuleFlags, ModelFlags, DataFlags {
  readonly levels?: string;
  readonly payoffs?: string;
  readonly resume?: string;
}

/** The flags that say what `train`, `sweep` and `compare` train: settings, and the user's own task, methods and model. */
export function addRunFlags(command: Command): Command {
  return addDataFlags(command)
    .option("--set <path=value>", "change a setting in every run; may be repeated", collect)
    .option("--at <step:path=value>", "change a setting from that step on; may be repeated", collect)
    .option(
      "--ramp <first:last:path=from:to>",
      "move a setting in a straight line between two steps, as in 0:300:entropyCoef=0.025:0.001; may be repeated",
      collect,
    )
    .option(
      "--plugin <file>",
      "load the methods or environments that this module exports; may be repeated",
      collect,
    )
    .option("--env <file>", "train on an environment of your own, which this module exports", collect)
    .option("--openenv <url>", "train on the environment of this OpenEnv server")
    .option(
      "--reward <file[:name]>",
      "train on the reward functions of a JavaScript, TypeScript or Python file; may be repeated",
      collect,
    )
    .option("--levels <file>", "train on your own Sokoban levels, in XSB or in RAGEN's symbols")
    .option("--payoffs <file>", "train on your own bandit: a name, a payoff and its chance on each line")
    .option("--model <name>", "train a pretrained language model: its name on Hugging Face, or its folder")
    .option("--adapter <folder>", "start the language model from this LoRA adapter, as PEFT saves it");
}

const asFlags = (settings: object): string[] => Object.entries(settings).map((setting) => setting.join("="));

/** Reads a file of levels or arms, says what it found, and gives the settings as `--set` takes them. */
async function settingsIn(file: string, read: (text: string) => OwnTask): Promise<string[]> {
  const bytes = await onFile("read", file, async () => {
    if ((await stat(file)).size > MAX_TEXT_LENGTH)
      throw new InputError(`${file} is larger than the limit of ${MAX_TEXT_LENGTH / 1e6} MB.`);
    return readFile(file);
  });
  try {
    const { settings, remarks } = read(new TextDecoder().decode(bytes));
    for (const remark of settings ? remarks : remarks.slice(0, -1)) console.error(remark);
    if (!settings) throw new Error(remarks.at(-1));
    return asFlags(settings);
  } catch (error) {
    throw new InputError(`${file}: ${(error as Error).message}`, { cause: error });
  }
}

/** Loads the user's own task, and gives the same flags with the preset and the settings that choose it. */
export async function withOwnTask<Options extends OwnOptions>(flags: Options): Promise<Options> {
  const options = withDataSettings(flags);
  const { data, testData, levels, payoffs, resume } = options;
  if ([data, options.env, options.openenv, levels, payoffs].filter((flag) => flag !== undefined).length > 1)
    throw new InputError(
      "A run has one task, so give only one of --data, --env, --openenv, --levels and --payoffs.",
    );
  let registry = await loadModules(options);
  let task = resume === undefined ? asFlags(environmentSettings(options, registry)) : [];
  if (levels !== undefined) task = await settingsIn(levels, levelsTask);
  if (payoffs !== undefined) task = await settingsIn(payoffs, armsTask);
  if (data !== undefined && resume === undefined) {
    const loaded = await loadData({ data, testData }, registry, {
      given: settingsOf(options),
      preset: parsePreset(options.preset ?? OWN_PRESET),
      rewarded: options.reward !== undefined,
    });
    for (const remark of loaded.remarks) console.error(printable(remark));
    if (
      loaded.settings["data.solution"] &&
      data !== testData &&
      !("lm.warmStartSteps" in settingsOf(options))
    )
      console.error("To imitate the solutions before RL begins, add --set lm.warmStartSteps=50.");
    [registry, task] = [loaded.registry, asFlags(loaded.settings)];
  }
  const set = [
    ...asFlags(rewardSettings(registry, options.reward)),
    ...(resume === undefined ? asFlags(modelSettings(options)) : []),
    ...(options.set ?? []),
  ];
  if (task.length === 0) return { ...options, registry, set };
  // The algorithm that suits a task gives way to that of a preset or a run file.
  if ((options.preset ?? resume) !== undefined)
    task = task.filter((setting) => !setting.startsWith("algorithm="));
  const preset = options.preset ?? (resume === undefined ? OWN_PRESET : undefined);
  return { ...options, registry, preset, set: [...task, ...set] };
}
