#!/usr/bin/env node
import { Command, Option } from "commander";
import { description, version } from "../../package.json";
import { FORCE_HELP } from "../node/outputs";
import { allowWideVectors } from "../node/wideVectors";
import { InputError, quote } from "../config/errors";
import { DEFAULT_PRESET, OWN_PRESET } from "../config/presets";
import { BACKENDS } from "../messages/report";
import { bench } from "./bench";
import { addCheck } from "./check";
import { addDiagnose } from "./diagnose";
import { addEval } from "./eval";
import { addExport } from "./export";
import { settingsHelp } from "./help";
import { addRunFlags } from "./own";
import { addReproduce } from "./reproduce";
import { DEFAULT_PORT, serve } from "./serve";
import { collect } from "./spec";
import { addSweep } from "./sweep";
import { addCompare } from "./sweepCompare";
import { train } from "./train";

/** An error may quote the user's text, in which a control character must not reach the terminal. */
const oneLine = (text: string): string =>
  text
    .trim()
    .replace(/\s*[\n\t]\s*/g, " ")
    .replace(/\p{Cc}/gu, "\uFFFD");

const program = new Command("collapse-lab")
  .description(description)
  .version(version)
  .configureOutput({ outputError: (text, write) => write(`${oneLine(text)}\n`) });

program
  .command("serve", { isDefault: true })
  .description("serve the lab on localhost")
  .option("--port <number>", "the port; 0 takes any free one", String(DEFAULT_PORT))
  .option("--env <file>", "put an environment of your own in the page; may be repeated", collect)
  .option(
    "--plugin <file>",
    "put the methods or environments that this module exports in the page; may be repeated",
    collect,
  )
  .allowExcessArguments()
  .action((options, { args }: Command) => {
    if (args.length === 0) return serve(options);
    const commands = program.commands.map((command) => command.name()).join(", ");
    throw new InputError(`Unknown command ${quote(args[0])}. The commands are ${commands}.`);
  });

/** A command that works on one run, which its flags describe. */
function runCommand(name: string): Command {
  return addRunFlags(program.command(name))
    .option(
      "--preset <name>",
      `where the settings start from (default: ${DEFAULT_PRESET}, or ${OWN_PRESET} for your own task)`,
    )
    .option("--seed <number>", "the seed of all chance in the run (default: 1)");
}

runCommand("train")
  .description("train, and write one JSON object a step to stdout")
  .option("--steps <number>", "the last step", "600")
  .option("--backend <name>", BACKENDS.join(", "), "auto")
  .option("--out <file>", "keep a run file, which the page opens too; the same command goes on from it")
  .option("--rollouts <folder>", "write the episodes of each step that probes as text, for diagnose to read")
  .option("--adapter-out <folder>", "save a language model's adapter after each step, as PEFT loads it")
  .option("--force", FORCE_HELP)
  .option("--resume <file>", "go on from a run file, and print the steps after its last")
  .option("--arm <name>", "with --resume, which arm of a file from the page (default: the selected one)")
  .addHelpText("after", settingsHelp)
  .action(train);

addCheck(runCommand("check"));
addEval(runCommand("eval"));
addExport(program);
addSweep(program);
addCompare(program);
addReproduce(program);
addDiagnose(program);

program
  .command("bench")
  .description("time training against plain TensorFlow.js and jax-js; about a minute")
  .option("--backend <name>", "wasm, or webgpu to check a graphics card and time all three policies on it")
  .option("--model <name>", "time a step of this language model by phase instead")
  .option("--json", "print the report as JSON")
  .addOption(new Option("--memory-at <scale>", "how the benchmark asks a fresh process").hideHelp())
  .action(bench);

// A write to a closed pipe is answered where it is made. Unheard, the stream's own event would crash us.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

let runsOwnCode = false;
program.hook("preAction", (_, { options }) => {
  runsOwnCode = options.some(({ long }) => long === "--reward");
});

allowWideVectors();
try {
  await program.parseAsync();
} catch (error) {
  console.error(`error: ${oneLine(error instanceof Error ? error.message : String(error))}`);
  if (process.env.COLLAPSE_LAB_DEBUG) console.error(error);
  process.exitCode = 1;
}

// The user's code may have left a timer or a socket behind, which would keep a finished command alive.
if (runsOwnCode) process.stdout.write("", () => process.stderr.write("", () => process.exit()));
