import { setImmediate } from "node:timers/promises";
import { DIAGNOSIS_KEYS, diagnoseTrends, TrendTracker } from "../analysis/diagnosis";
import { printable } from "../analysis/logs/file";
import { Recorder } from "../node/recorder";
import { stopSignal } from "../node/stop";
import { ownTitle, policyOf } from "../config/environment";
import { DivergedError, InputError } from "../config/errors";
import { DEFAULT_PRESET, parsePreset, PRESETS } from "../config/presets";
import { BACKENDS, type StepReport } from "../messages/report";
import type { StepRecord } from "../messages/views";
import { configAt, MAX_STEPS } from "../config/run";
import { checkOrigin, pluginNotices } from "../formats/runFile";
import { parseChoice, parseWhole } from "../config/values";
import { startCommandBackend } from "../node/backend";
import type { EpisodeText } from "../train/run/rollouts";
import { openRun, type Run } from "../train/run/run";
import { baseStore } from "../node/files";
import { withOwnTask, type OwnOptions } from "./own";
import { resume, type Resumed, type ResumeOptions } from "./resume";
import { specOf, warnOfIdleSettings } from "./spec";
import { TrainOutputs, type OutputFlags } from "./trainOutputs";

export interface TrainOptions extends ResumeOptions, OwnOptions, OutputFlags {
  readonly steps: string;
  readonly backend: string;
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
function showReply({ step, metrics }: StepReport, { groups }: StepRecord, steps: number): void {
  const { problem, reasoning } = groups[0].episodes[0].turns[0];
  const entropy = metrics["actor/entropy"];
  const figures = `reward ${metrics["reward/mean"]?.toFixed(2)}${entropy ? `  entropy ${entropy.toFixed(2)}` : ""}`;
  const asked = problem.includes("\n") || problem.length > SHOWN_PROBLEM ? "" : `${problem} → `;
  console.error(printable(`step ${step}/${steps}  ${figures}  ${asked}${JSON.stringify(reasoning)}`));
}

function showProgress({ step, metrics, notices, stopped }: StepReport, steps: number, isSlow: boolean): void {
  for (const { message } of notices) console.error(`Step ${step}: ${message}`);
  if (stopped) console.error(`Stopped at step ${step}, since earlyStop is on.`);
  if (isSlow ? !("probe/mi" in metrics) : step % PROGRESS_EVERY !== 0 && step !== steps) return;
  const terms = Object.keys(metrics).filter((key) => key.startsWith("reward/term/"));
  const shown = ["val/success", "probe/mi", "probe/entropy", "reward/mean", ...terms].filter(
    (key) => key in metrics,
  );
  console.error(
    `step ${step}/${steps}  ${shown.map((key) => `${key} ${metrics[key]?.toFixed(2) ?? "unavailable"}`).join("  ")}`,
  );
}

/** Trains up to `steps`, and prints the line of every step after `printed`. */
async function trainUntil(
  run: Run,
  recorder: Recorder,
  outputs: TrainOutputs | undefined,
  { printed, steps }: { printed: number; steps: number },
): Promise<void> {
  const isSlow = !policyOf(run.spec.config).can.replay;
  const tracker = new TrendTracker();
  function print(report: StepReport): Promise<boolean> {
    const { diagnosis } = diagnoseTrends(tracker.add(report).trends);
    return writeLine({ step: report.step, ...report.metrics, diagnosis });
  }
  // A command that is run again prints the lines of its earlier tries too, so `> FILE` ends up whole.
  for (const report of recorder.history.reports(run.step, run.step > printed ? undefined : DIAGNOSIS_KEYS))
    await (report.step > printed ? print(report) : tracker.add(report));

  const stop = outputs && stopSignal();
  let [goesOn, isDue] = [!recorder.ended, run.step >= 0];
  while (goesOn && run.step < steps && !stop?.aborted) {
    if (isDue) await outputs?.save(run, recorder);
    try {
      let episodes: EpisodeText[] | undefined;
      let record: StepRecord | undefined;
      const report = await run.advance(
        undefined,
        isSlow ? (written) => (record = written) : undefined,
        outputs?.flags.rollouts ? (played) => (episodes = played) : undefined,
      );
      // The line comes first, so that no saved step lacks one.
      goesOn = (await print(report)) && !report.stopped;
      if (record) showReply(report, record, steps);
      showProgress(report, steps, isSlow);
      if (episodes) outputs!.addRollouts(report.step, episodes);
      if (outputs) isDue = recorder.record(report, record) || isSlow;
    } catch (error) {
      if (error instanceof DivergedError) recorder.ended = "diverged";
      await outputs
        ?.finish(run, recorder, true)
        .catch(({ message }: Error) => console.error(`error: ${message}`));
      throw error;
    }
    // Training never leaves the microtask queue, and signals and the locks' timers are heard only outside it.
    if (outputs) await setImmediate();
  }
  await outputs?.finish(run, recorder);
}

function checkGoesOn({ stored, arm, spec, history: { head } }: Resumed, steps: number): void {
  if (steps < head)
    throw new InputError(`--steps is the last step, and this run is already at step ${head}; got ${steps}.`);
  if (
    steps > head &&
    stored.recordings.get(arm.id)!.ended === "stopped" &&
    configAt(spec, head + 1).earlyStop
  )
    throw new InputError(
      `This run stopped early at step ${head}. To go on, add --at ${head + 1}:earlyStop=false.`,
    );
}

/** Writes one JSON object a step to stdout, from step 0 or from a run file's last, and progress to stderr. */
export async function train(flags: TrainOptions): Promise<void> {
  const options = await withOwnTask(flags);
  if (options.arm !== undefined && options.resume === undefined)
    throw new InputError("--arm needs --resume.");
  const resumed = options.resume === undefined ? undefined : await resume(options.resume, options);
  const spec = resumed?.spec ?? specOf(options);
  const steps = parseWhole("--steps", options.steps, 0, MAX_STEPS);
  if (resumed) checkGoesOn(resumed, steps);
  else warnOfIdleSettings(spec, options, steps);
  const choice = parseChoice("--backend", options.backend, BACKENDS);
  const outputs = await TrainOutputs.take(options, spec, resumed);

  const { name: backend, reason } = await startCommandBackend(choice, spec.config);
  const run = await openRun(spec, baseStore);
  if (resumed) {
    checkOrigin(resumed.stored.origin, run.origin);
    for (const notice of pluginNotices(resumed.stored)) console.error(`warning: ${notice}`);
    if (resumed.stored.backend !== backend)
      console.error(`The run began on ${resumed.stored.backend}, so it goes on closely, not exactly.`);
  }
  const preset = parsePreset(options.preset ?? DEFAULT_PRESET);
  const title = ownTitle(spec.config) ?? PRESETS[preset].title;
  const experiment = { title, preset, ...resumed?.stored.experiment, backend: choice };
  const recorder = new Recorder(run, { ...resumed?.stored, experiment, arm: resumed?.arm, backend });

  const furthest = outputs ? await outputs.check(run, recorder, steps) : resumed;
  if (furthest) {
    await recorder.goOnFrom(furthest);
    console.error(`Resuming after step ${run.step}.`);
  }
  console.error(`Training on ${backend}. ${reason}`);
  await trainUntil(run, recorder, outputs, { printed: resumed?.history.head ?? -1, steps });
}
