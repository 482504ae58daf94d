import { DivergedError } from "../schema/errors";
import type { StepReport } from "../schema/report";
import { failure, type Job, type JobError, type JobMessage, type JobResult } from "../schema/sweep";
import { startBackend } from "./backend";
import type { BaseStore } from "./base";
import { openRun, type Run } from "./run";

const MESSAGE_EVERY_MS = 250;

export interface JobHost {
  readonly store: BaseStore;
  readonly wasmUrl?: string;
}

/** Trains one job on this thread. It never throws: an error comes back beside the steps before it. */
export async function trainJob(
  { steps, ...spec }: Job,
  { store, wasmUrl }: JobHost,
  onReport?: (report: StepReport) => void,
): Promise<JobResult> {
  const reports: StepReport[] = [];
  let run: Run | undefined;
  try {
    await startBackend("wasm", { wasmUrl });
    run = await openRun(spec, store);
    while (run.step < steps && !reports.at(-1)?.stopped) {
      const report = await run.advance();
      reports.push(report);
      onReport?.(report);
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
  const { error } = await trainJob(job, host, (report) => {
    unsent.push(report);
    if (performance.now() - sentAt < MESSAGE_EVERY_MS) return;
    send({ reports: unsent.splice(0), done: false });
    sentAt = performance.now();
  });
  send({ reports: unsent, error, done: true });
}
