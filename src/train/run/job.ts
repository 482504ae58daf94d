import { DivergedError } from "../../config/errors";
import type { StepReport } from "../../messages/report";
import {
  failure,
  measuringAt,
  type Job,
  type JobError,
  type JobMessage,
  type JobResult,
} from "../../messages/job";
import { startBackend } from "./backend";
import type { BaseStore } from "./base";
import { measurePolicy } from "../measure";
import { openRun, type Run } from "./run";

const MESSAGE_EVERY_MS = 250;

export interface JobHost {
  readonly store: BaseStore;
  readonly wasmUrl?: string;
  /** Lets a job outlive its process. It brings a new run to where the job was left, and is told of each later step. */
  keep?(job: Job, run: Run): Promise<{ earlier: StepReport[]; add(report: StepReport): Promise<void> }>;
}

/** An early stop is known only once its step is over. The batch is gone by then, but the policy can be measured. */
async function withPolicyMeasured(run: Run, report: StepReport): Promise<StepReport> {
  run.setChanges(measuringAt(run.spec, report.step));
  const { metrics } = await measurePolicy(run.contextAt(report.step));
  return { ...report, metrics: { ...metrics, ...report.metrics } };
}

/** Trains one job on this thread. It never throws: an error comes back beside the steps before it. */
export async function trainJob(
  job: Job,
  { store, wasmUrl, keep }: JobHost,
  onReport?: (report: StepReport) => void,
  onRestored?: (earlier: readonly StepReport[]) => void,
): Promise<JobResult> {
  const { steps, ...spec } = job;
  let reports: StepReport[] = [];
  let run: Run | undefined;
  try {
    await startBackend("wasm", { wasmUrl });
    run = await openRun(spec, store);
    run.setChanges(measuringAt(spec, steps));
    const kept = await keep?.(job, run);
    reports = kept?.earlier ?? [];
    onRestored?.(reports);
    while (run.step < steps && !reports.at(-1)?.stopped) {
      let report = await run.advance();
      if (report.stopped) report = await withPolicyMeasured(run, report);
      reports.push(report);
      onReport?.(report);
      await kept?.add(report);
    }
    return { reports };
  } catch (cause) {
    const error: JobError =
      cause instanceof DivergedError ? { kind: "diverged", message: cause.message } : failure(cause);
    return { reports, error };
  } finally {
    run?.dispose();
  }
}

/** A worker's side of a job. Steps are sent as they come, so that they outlive a crash. */
export async function answerJob(job: Job, host: JobHost, send: (message: JobMessage) => void): Promise<void> {
  const unsent: StepReport[] = [];
  let sentAt = -Infinity;
  function onReport(report: StepReport): void {
    unsent.push(report);
    if (performance.now() - sentAt < MESSAGE_EVERY_MS) return;
    send({ reports: unsent.splice(0), done: false });
    sentAt = performance.now();
  }
  const onRestored = (reports: readonly StepReport[]): void => send({ reports, restored: true, done: false });
  const { error } = await trainJob(job, host, onReport, onRestored);
  send({ reports: unsent, error, done: true });
}
