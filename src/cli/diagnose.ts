import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import { drawnOf, isLogFigure, logFigure } from "../analysis/logs/figure";
import { describeSkipped, printable } from "../analysis/logs/file";
import { readLog, UnmatchedError, type Log, type ReadOptions } from "../analysis/logs/folder";
import { parseMapping } from "../analysis/logs/keys";
import { reportOn } from "../analysis/logs/report";
import type { Source } from "../analysis/read/input";
import { FORCE_HELP, otherWork, takeOutputs } from "../node/outputs";
import { writeWhole } from "../node/write";
import { InputError } from "../schema/errors";
import { headOf, sourcesAt } from "./diagnoseFiles";
import { withModel } from "./diagnoseModel";
import { asJson, asReport, MAP_HINT } from "./diagnoseOutput";
import type { ModelFlags } from "./modelFlags";
import { collect } from "./spec";

interface Options extends ModelFlags {
  readonly json?: boolean;
  readonly map?: string[];
  readonly figure?: string;
  readonly force?: boolean;
}

const FIGURE_RUNS = 50;
/** Progress is shown once reading has taken this long. */
const PATIENCE_MS = 500;

/** Rewrites one line of the terminal, or prints each quarter where stderr is none. */
function progressLine(): { show(share: number): void; clear(): void } {
  const { stderr } = process;
  const began = performance.now();
  const grain = stderr.isTTY ? 1 : 25;
  let shown = 0;
  return {
    show(share) {
      const percent = grain * Math.floor((100 * share) / grain);
      if (percent <= shown || performance.now() - began < (stderr.isTTY ? 1 : 4) * PATIENCE_MS) return;
      stderr.write(stderr.isTTY ? `\rReading… ${percent}%` : `Reading… ${percent}%\n`);
      shown = percent;
    },
    clear: () => void (stderr.isTTY && shown > 0 && stderr.write("\r\x1b[K")),
  };
}

async function open(sources: readonly Source[], map: readonly string[], options?: ReadOptions): Promise<Log> {
  const progress = progressLine();
  try {
    const mapping = parseMapping(map);
    return await readLog(sources, { mapping, onProgress: progress.show, ...options });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const hint = error instanceof UnmatchedError ? ` ${MAP_HINT}` : "";
    throw new InputError(printable(error.message) + hint, { cause: error });
  } finally {
    progress.clear();
  }
}

/** Finds out before any reading that the figure can be written, and replaces nothing but an earlier one. */
async function takeFigure(
  path: string,
  inputs: readonly string[],
  { force, model, adapter }: Options,
): Promise<string> {
  const output = { flag: "--figure", path };
  const held = await headOf(path);
  const isOther = held !== "" && !isLogFigure(held);
  // An earlier figure may lie in the run's folder, and a file that is new can be none of the logs.
  const { paths } = await takeOutputs([output], [...(isOther ? inputs : []), model, adapter]);
  if (isOther && !force) throw otherWork(output, "another file");
  return paths[0];
}

async function diagnose(paths: string[], options: Options): Promise<void> {
  const { json, map = [] } = options;
  const sources = await sourcesAt(paths);
  const inputs = sources.map(({ name }) => name);
  const figure = options.figure === undefined ? undefined : await takeFigure(options.figure, inputs, options);
  const log = await withModel(options, (more) => open(sources, map, more));
  for (const note of [...describeSkipped(log.skipped), ...log.notes])
    console.error(`warning: ${printable(note)}`);
  const reports = log.runs.map(reportOn);
  if (figure !== undefined) {
    if (reports.length > FIGURE_RUNS)
      console.error(`warning: The figure holds the first ${FIGURE_RUNS} runs.`);
    const drawn = log.runs.slice(0, FIGURE_RUNS).map((run, index) => drawnOf(run, reports[index]));
    await writeWhole(figure, `${logFigure(drawn)}\n`);
  }
  try {
    await pipeline((json ? asJson : asReport)(log, reports), process.stdout);
  } catch (error) {
    // The reader has gone, as `head` does.
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw error;
  }
}

export function addDiagnose(program: Command): void {
  program
    .command("diagnose")
    .description("say what happened in a real training run, from its logs and rollouts")
    .argument(
      "<path...>",
      "a run's folder, or its files, gzipped or not, up to 1 GB each; - reads standard input",
    )
    .option("--map <key=column>", "say what a column is, as in reward/mean=score; may be repeated", collect)
    .option(
      "--model <name>",
      "also measure the rollouts' MI under this model: a Hugging Face name or a folder",
    )
    .option("--adapter <folder>", "with --model, a LoRA adapter to put on it")
    .option("--figure <file>", "write the curves and findings as SVG")
    .option("--force", FORCE_HELP)
    .option("--json", "print each run's outcome, findings and steps as JSON")
    .action(diagnose);
}
