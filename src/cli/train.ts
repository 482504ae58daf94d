import { BACKENDS, type BackendChoice, type StepReport } from "../schema/report";
import { MAX_STEPS } from "../schema/run";
import { parseValue, parseWhole } from "../schema/values";
import { startBackend } from "../train/backend";
import { openRun } from "../train/run";
import { baseStore } from "./files";
import { specOf, type SpecOptions } from "./spec";

export interface TrainOptions extends SpecOptions {
  readonly steps: string;
  readonly backend: string;
}

const PROGRESS_EVERY = 50;

function parseBackend(given: string): BackendChoice {
  const about = { default: "auto", label: "Backend", help: "", live: false };
  return parseValue("--backend", { type: "choice", choices: BACKENDS, ...about }, given) as BackendChoice;
}

/** Waits until the line is written. False means that the reader has gone, as `head` does. */
function writeLine(line: object): Promise<boolean> {
  return new Promise((resolve, reject) => {
    process.stdout.write(`${JSON.stringify(line)}\n`, (error?: NodeJS.ErrnoException | null) => {
      if (error && error.code !== "EPIPE") reject(error);
      else resolve(!error);
    });
  });
}

function showProgress({ step, metrics, notices }: StepReport, steps: number): void {
  for (const { message } of notices) console.error(`Step ${step}: ${message}`);
  if (step % PROGRESS_EVERY !== 0 && step !== steps) return;
  const shown = ["val/success", "probe/mi", "probe/entropy", "reward/mean"].filter((key) => key in metrics);
  console.error(
    `step ${step}/${steps}  ${shown.map((key) => `${key} ${metrics[key]?.toFixed(2) ?? "unavailable"}`).join("  ")}`,
  );
}

/** Writes one JSON object a step to stdout, from step 0, and progress to stderr. */
export async function train(options: TrainOptions): Promise<void> {
  const spec = specOf(options);
  const steps = parseWhole("--steps", options.steps, 0, MAX_STEPS);
  const backend = await startBackend(parseBackend(options.backend));
  console.error(`Training on ${backend.name}. ${backend.reason}`);
  const run = await openRun(spec, baseStore);
  while (run.step < steps) {
    const report = await run.advance();
    if (!(await writeLine({ step: report.step, ...report.metrics }))) return;
    showProgress(report, steps);
    if (report.stopped) return console.error(`Stopped at step ${report.step}, since earlyStop is on.`);
  }
}
