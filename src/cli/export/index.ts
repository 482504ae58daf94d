/** `collapse-lab export`: writes what another trainer needs to train as a run of the lab did. */
import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Option, type Command } from "commander";
import { Prompter } from "../../agents/language/prompt";
import { printable } from "../../analysis/logs/file";
import { adapterShapeOf, dataSettingsOf, setupOf } from "../../config/environment";
import { InputError, quote } from "../../config/errors";
import { BUILT_IN_REWARD, splitRewardFlag } from "../../config/rewards";
import { configAt } from "../../config/run";
import { adapterFolder } from "../../hub/card";
import { offeredModel, splitName } from "../../hub/catalogue";
import { languageHost } from "../../node/languageHost";
import { FORCE_HELP } from "../../node/outputs";
import { loadModules, rewardDigest } from "../../node/modules";
import { stream } from "../../rl/random";
import { inputsOf } from "../inputs";
import { resume, type Resumed, type ResumeOptions } from "../resume";
import { collect } from "../spec";
import { writeExport } from "./folder";
import { notCarriedOver, type Files, type Plan } from "./plan";
import { rewardFiles } from "./rewards";
import { trl } from "./trl";
import { verl } from "./verl";

const TARGETS = { trl, verl };

interface ExportOptions extends ResumeOptions {
  readonly to: keyof typeof TARGETS;
  readonly out?: string;
  readonly force?: boolean;
  readonly reward?: readonly string[];
  readonly plugin?: readonly string[];
}

/** It reads the model's settings and tokenizer, and never its weights. Also gives the adapter as far as it has come. */
async function planOf({ spec, history, checkpoints }: Resumed): Promise<{ plan: Plan; trained: Files }> {
  const config = configAt(spec, 1);
  const [name, from] = [config["lm.model"], config["lm.adapter"]];
  const host = languageHost();
  const { architecture, tokenizer } = await host.findModel(name);
  const shape = from
    ? (await host.readAdapter(from, architecture, stream(0, "adapter"))).shape
    : adapterShapeOf(config);
  const setup = setupOf(config);
  const prompter = new Prompter(setup, tokenizer);
  const lengths = setup.env.briefing!.longest!().map(
    (state) => prompter.promptFor(setup.env, { state, earlier: [] }).ids.length,
  );
  const { repository, revision } = existsSync(name)
    ? { repository: resolve(name), revision: undefined }
    : splitName(name);
  const plan = {
    ...spec,
    config,
    steps: Math.max(1, history.head),
    model: repository,
    revision: offeredModel(name)?.revision ?? revision,
    layers: architecture.layers,
    shape,
    adapter: from ? resolve(from) : undefined,
    longestPrompt: Math.max(...lengths),
  };
  const [checkpoint] = checkpoints.at(-1) ?? [];
  if (!checkpoint) return { plan, trained: {} };
  const run = { ...spec, step: checkpoint.step, reports: history.reports(checkpoint.step) };
  const files = Object.entries(adapterFolder(run, architecture, { shape, weights: checkpoint.weights }));
  return { plan, trained: Object.fromEntries(files.map(([file, bytes]) => [`adapter/${file}`, bytes])) };
}

/** The run's own `--reward` flags, unless others say where its files lie now. Each is looked for beside the run too. */
function rewardFlags({ stored, spec, path }: Resumed, { reward, plugin = [] }: ExportOptions): string[] {
  if (!spec.config["reward.functions"]) return [];
  const given = reward ?? stored.plugins?.map(({ file }) => file) ?? [];
  return given
    .filter((flag) => flag !== BUILT_IN_REWARD && !plugin.includes(flag))
    .map((flag) => {
      const found = ["", dirname(path)].find((folder) =>
        existsSync(resolve(folder, splitRewardFlag(flag).file)),
      );
      if (found !== undefined) return resolve(found, flag);
      throw new InputError(
        `This run is paid by ${quote(flag)}, which is not there. Say where it is with --reward.`,
      );
    });
}

async function exportRun(file: string, options: ExportOptions): Promise<void> {
  const { to, out = to, force } = options;
  const notOnData = new InputError(
    `export takes a run on --data. The problems and rewards of this one come from code, which ${to} cannot run. Its adapter comes from train --resume with --adapter-out.`,
  );
  const registry = await loadModules({ plugin: options.plugin });
  const resumed = await resume(file, { ...options, registry }).catch((error: Error) => {
    // Loading the user's environment would not help.
    throw error.message.includes("needs the environment") ? notOnData : error;
  });
  const { config } = resumed.spec;
  if (!dataSettingsOf(config)) throw notOnData;
  const target = TARGETS[to];
  const { plan, trained } = await planOf(resumed);
  const rewards = rewardFlags(resumed, options);
  const lost = notCarriedOver(plan, target);
  const files = {
    ...(await target.files(plan, lost)),
    ...(await rewardFiles(plan.config, rewards)),
    ...trained,
  };
  for (const flag of rewards) {
    const digest = await rewardDigest(flag);
    if (!resumed.stored.plugins?.some((used) => used.digest === digest))
      console.error(
        printable(`warning: ${flag} has been edited since the run. It is exported as it is now.`),
      );
  }
  const inputs = [file, ...rewards.map((flag) => splitRewardFlag(flag).file), ...inputsOf({}, [config])];
  await writeExport({ out, force }, files, resumed.work, inputs);

  const [program, script] = target.command;
  console.log(
    printable(
      `Wrote ${[...new Set(Object.keys(files).map((name) => name.replace(/\/.*/, "/")))].join(", ")} in ${out}.`,
    ),
  );
  console.log(
    lost.length > 0 ? ["Not carried over:", ...lost].join("\n  ") : "Every setting is carried over.",
  );
  if (files["reward.mjs"]) console.log("The rewards in JavaScript need Node where it trains.");
  console.log(printable(`To train: ${program} ${join(out, script)}`));
}

export function addExport(program: Command): void {
  program
    .command("export <run>")
    .description("write a script, data and reward with which TRL or verl trains as a run on --data did")
    .addOption(new Option("--to <trainer>", "the trainer").choices(Object.keys(TARGETS)).default("trl"))
    .option("--out <folder>", "where to write (default: the trainer's name)")
    .option("--force", FORCE_HELP)
    .option("--arm <name>", "which arm of a file from the page (default: the selected one)")
    .option("--plugin <file>", "a module that the run used; may be repeated", collect)
    .option("--data <file>", "where the run's data lies now, if it has moved")
    .option("--test-data <file>", "the same for its test data")
    .option("--reward <file[:name]>", "the same for its rewards; may be repeated", collect)
    .option("--model <name>", "the same for its model")
    .option("--adapter <folder>", "the same for the adapter that it began from")
    .action(exportRun);
}
