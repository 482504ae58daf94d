import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import type { LoggedRun } from "../analysis/logs/entries";
import { checkLogSize, refusal } from "../analysis/logs/file";
import { describeSpan, findingsOf } from "../analysis/logs/findings";
import { isOurs } from "../analysis/logs/keys";
import { readLog, type Log } from "../analysis/logs/read";
import { InputError } from "../schema/errors";
import { onFile } from "./resume";

const WRITE_LENGTH = 2 ** 16;

function open(file: string): Promise<Log> {
  return onFile("read", file, async () => {
    try {
      if (file === "-") return await readLog(process.stdin, "stdin");
      checkLogSize((await stat(file)).size);
      return await readLog(createReadStream(file), basename(file));
    } catch (error) {
      throw error instanceof InputError
        ? new InputError(refusal(file, error.message), { cause: error })
        : error;
    }
  });
}

/** Writing a number takes longer than all else, and a log that is rounded to 3 decimals repeats them. */
const THOUSANDTHS = new Array<string | undefined>(2 ** 16);

function written(value: number): string {
  const count = Math.round(1000 * value);
  if (count / 1000 !== value || Math.abs(count) >= 2 ** 15) return String(value);
  return (THOUSANDTHS[count + 2 ** 15] ??= String(value));
}

/** A run's steps as the items of a JSON array, in pieces: together they can be far larger than the log. */
function* stepsAsJson(run: LoggedRun): Generator<string> {
  const ours = run.keys.flatMap((key, place) => (isOurs(key) ? [{ place, label: `,"${key}":` }] : []));
  let [text, opening] = ["", '\n{"step":'];
  for (const { step, values } of run.rows()) {
    text += opening + step;
    for (const { place, label } of ours)
      if (!Number.isNaN(values[place])) text += label + written(values[place]);
    text += "}";
    opening = ',\n{"step":';
    if (text.length < WRITE_LENGTH) continue;
    yield text;
    text = "";
  }
  yield text;
}

function* asJson({ runs }: Log): Generator<string> {
  yield '{"runs":[';
  for (const [index, run] of runs.entries()) {
    const { name, diagnosis, evidence, missing, keysToLog, sources, caveats } = findingsOf(run);
    const head = JSON.stringify({ name, diagnosis, evidence, missing, keysToLog, sources, caveats });
    yield `${index > 0 ? "," : ""}\n${head.slice(0, -1)},"steps":[`;
    yield* stepsAsJson(run);
    yield "]}";
  }
  yield "\n]}\n";
}

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`  ${title}`, ...lines.map((line) => `    ${line}`)] : [];
}

function* asReport({ format, runs }: Log): Generator<string> {
  yield `Read ${runs.length === 1 ? "one run" : `${runs.length} runs`} from ${format}.\n`;
  for (const run of runs) {
    const found = findingsOf(run);
    const sources = Object.entries(found.sources).map(([ours, theirs]) => `${ours} is ${theirs.join(", ")}`);
    const lines = [
      `${found.name} (${describeSpan(found)})`,
      ...section(`Diagnosis: ${found.title} (${found.diagnosis})`, found.evidence),
      ...section("What to try", found.remedy ? [found.remedy.advice] : []),
      ...section("Keys to log, for a surer verdict", found.keysToLog),
      ...section("How the log was read", [...found.caveats, ...sources]),
    ];
    yield `\n${lines.join("\n")}\n`;
  }
}

async function diagnose(file: string, { json }: { json?: boolean }): Promise<void> {
  const log = await open(file);
  for (const note of log.notes) console.error(`warning: ${note}`);
  try {
    await pipeline(json ? asJson(log) : asReport(log), process.stdout);
  } catch (error) {
    // The reader has gone, as `head` does.
    if ((error as NodeJS.ErrnoException).code !== "EPIPE") throw error;
  }
}

export function addDiagnose(program: Command): void {
  program
    .command("diagnose")
    .description("diagnose a training log of RAGEN, verl, Weights & Biases or this program")
    .argument("<file>", "console output, JSON lines or CSV, up to 1 GB; - reads standard input")
    .option("--json", "print each run's diagnosis and steps as JSON")
    .action(diagnose);
}
