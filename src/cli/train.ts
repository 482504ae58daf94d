import { constants } from "node:os";
import { setImmediate } from "node:timers/promises";
import { DIAGNOSIS_KEYS, diagnoseTrends, TrendTracker } from "../analysis/diagnosis";
import { printable } from "../analysis/logs/file";
import { policyOf } from "../schema/config/environment";
import { DivergedError, InputError } from "../schema/errors";
import { pluginSources } from "../schema/plugins/loaded";
import { DEFAULT_PRESET, parsePreset } from "../schema/presets";
import { BACKENDS, type StepReport } from "../schema/messages/report";
import type { Transcript } from "../schema/messages/transcript";
import { MAX_STEPS } from "../schema/formats/run";
import { checkOrigin } from "../schema/formats/runFile";
import { parseChoice, parseWhole } from "../schema/config/values";
import { startBackend } from "../train/run/backend";
import { comingEpisodes } from "../train/run/rollouts";
import { openRun, type Run } from "../train/run/run";
import { openAdapterOut, saveAdapter } from "./adapterOut";
import { baseStore } from "./files";
import { refuseOverwrite } from "./overwrite";
import { withOwnTask, type OwnOptions } from "./own";
import { checkOut, Recorder } from "./recorder";
import { resume, type Resumed, type ResumeOptions } from "./resume";
import { dumpEpisodes, openDump } from "./rolloutDump";
import { specOf, warnOfIdleSettings } from "./spec";

export interface TrainOptions extends ResumeOptions, OwnOptions {
  readonly steps: string;
  readonly backend: string;
  readonly out?: string;
  readonly resume?: string;
  readonly rollouts?: string;
  readonly adapterOut?: string;
}

/** What is kept of a run, beside the lines that it prints. */
interface Outputs {
  readonly recorder?: Recorder;
  readonly rollouts?: string;
  readonly adapterOut?: string;
}

const PROGRESS_EVERY = 50;
const SHOWN_PROBLEM = 60;

/** Waits until the line is written. False means that the reader has gone, as `head` or a closed terminal does. */
function writeLine(line: object): Promise<boolean> {
  return new Promise((resolve, reject) => {
    process.stdout.write(`${JSON.stringify(line)}\n`, (error?: NodeJS.ErrnoException | null) => {
      if (error && error.code !== "EPIPE" && error.code !== "EIO") reject(error);
      else resolve(!error);
    });
  });
}

/** A language model's step takes seconds, so each gets a line, with one of its replies. */
function showReply({ step, metrics }: StepReport, { groups }: Transcript, steps: number): void {
  const { problem, reasoning } = groups[0].episodes[0].turns[0];
  const entropy = metrics["actor/entropy"];
  const figures = `reward ${metrics["reward/mean"]?.toFixed(2)}${entropy ? `  entropy ${entropy.toFixed(2)}` : ""}`;
  const asked = problem.includes("\n") || problem.length > SHOWN_PROBLEM ? "" : `${problem} → `;
  console.error(printable(`step ${step}/${steps}  ${figures}  ${asked}${JSON.stringify(reasoning)}`));
}

function showProgress({ step, metrics, notices }: StepReport, steps: number, isSlow: boolean): void {
  for (const { message } of notices) console.error(`Step ${step}: ${message}`);
  if (isSlow ? !("probe/mi" in metrics) : step % PROGRESS_EVERY !== 0 && step !== steps) return;
  const shown = ["val/success", "probe/mi", "probe/entropy", "reward/mean"].filter((key) => key in metrics);
  console.error(
    `step ${step}/${steps}  ${shown.map((key) => `${key} ${metrics[key]?.toFixed(2) ?? "unavailable"}`).join("  ")}`,
  );
}

/** Turns the first Ctrl-C into a request to stop after the step in hand. A second one ends the program. */
function listenForStop(): { signal?: NodeJS.Signals } {
  const stop: { signal?: NodeJS.Signals } = {};
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.once(signal, () => (stop.signal = signal));
  // A terminal that closes may hang up twice, once itself and once through its shell.
  process.on("SIGHUP", () => (stop.signal = "SIGHUP"));
  return stop;
}

async function trainUntil(
  run: Run,
  steps: number,
  { recorder, rollouts, adapterOut }: Outputs,
  resumed?: Resumed,
): Promise<void> {
  const stop = recorder || adapterOut ? listenForStop() : undefined;
  const isSlow = policyOf(run.spec.config).pretrained === true;
  if (adapterOut && resumed) await saveAdapter(adapterOut, run);
  const tracker = new TrendTracker();
  for (const report of resumed?.history.reports(run.step, DIAGNOSIS_KEYS) ?? []) tracker.add(report);
  while (run.step < steps && !stop?.signal) {
    const episodes = rollouts && (await comingEpisodes(run));
    let transcript: Transcript | undefined;
    const report = await run.advance(undefined, isSlow ? (written) => (transcript = written) : undefined);
    await recorder?.record(report);
    if (adapterOut) await saveAdapter(adapterOut, run);
    if (episodes) await dumpEpisodes(rollouts, report.step, episodes);
    const { diagnosis } = diagnoseTrends(tracker.add(report).trends);
    if (!(await writeLine({ step: report.step, ...report.metrics, diagnosis }))) return;
    if (transcript) showReply(report, transcript, steps);
    showProgress(report, steps, isSlow);
    if (report.stopped) return console.error(`Stopped at step ${report.step}, since earlyStop is on.`);
    // Training never leaves the microtask queue, and signals are heard only outside it.
    if (stop) await setImmediate();
  }
  if (stop?.signal) process.exitCode = 128 + constants.signals[stop.signal];
}

/** Brings a new run to the last step of a stored one. */
async function catchUp(run: Run, { stored, checkpoint, history }: Resumed, backend: string): Promise<void> {
  checkOrigin(stored.origin, run.origin);
  if (checkpoint) run.restore(checkpoint);
  while (run.step < history.head) await run.advance();
  console.error(`Resuming after step ${run.step}.`);
  if (stored.backend !== backend)
    console.error(`The run began on ${stored.backend}, so it goes on closely, not exactly.`);
}

/** The files that bring the user's task, with all that their modules import. */
function inputFiles({ levels, payoffs }: TrainOptions): (string | undefined)[] {
  const modules = pluginSources().flatMap(({ file, places }) => [
    file,
    ...Object.values(places).map((place) => place.replace(/:\d+$/, "")),
  ]);
  return [levels, payoffs, ...modules];
}

/** Writes one JSON object a step to stdout, from step 0 or from a run file's last, and progress to stderr. */
export async function train(flags: TrainOptions): Promise<void> {
  const options = await withOwnTask(flags);
  if (options.arm !== undefined && options.resume === undefined)
    throw new InputError("--arm needs --resume.");
  const resumed = options.resume === undefined ? undefined : await resume(options.resume, options);
  const spec = resumed?.spec ?? specOf(options);
  const steps = parseWhole("--steps", options.steps, 0, MAX_STEPS);
  if (resumed && steps < resumed.history.head) {
    throw new InputError(
      `--steps is the last step, and this run is already at step ${resumed.history.head}; got ${steps}.`,
    );
  }
  if (!resumed) warnOfIdleSettings(spec, options, steps);
  const choice = parseChoice("--backend", options.backend, BACKENDS);
  const out = options.out === undefined ? undefined : await checkOut(options.out, steps, resumed);
  if (out !== undefined) await refuseOverwrite("--out", out, inputFiles(options));
  const { rollouts, adapterOut } = options;
  if (adapterOut !== undefined) await openAdapterOut(adapterOut, spec.config);
  if (rollouts !== undefined) await openDump(rollouts, spec, resumed?.history.head ?? -1, out);

  const backend = await startBackend(choice);
  const run = await openRun(spec, baseStore);
  if (resumed) await catchUp(run, resumed, backend.name);
  console.error(`Training on ${backend.name}. ${backend.reason}`);
  if (out === undefined) return trainUntil(run, steps, { rollouts, adapterOut }, resumed);

  const recorder = new Recorder(
    run,
    { preset: parsePreset(options.preset ?? DEFAULT_PRESET), choice, backend: backend.name },
    resumed,
  );
  try {
    await trainUntil(run, steps, { recorder, rollouts, adapterOut }, resumed);
    await recorder.keepCheckpoint();
  } catch (error) {
    if (error instanceof DivergedError) recorder.ended = "diverged";
    throw error;
  } finally {
    await recorder.save(out);
  }
}
