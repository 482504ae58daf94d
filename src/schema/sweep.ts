import type { EnvironmentSource } from "./own";
import type { StepReport } from "./report";
import type { RunSpec } from "./run";

/** One run to train, from step 0 to step `steps`. Jobs always train on WASM, never on a GPU. */
export interface Job extends RunSpec {
  readonly steps: number;
  /** Takes every scheduled measurement at the run's last step too, which does not change what it learns. */
  readonly measureAtEnd?: boolean;
}

export interface JobError {
  /** A run that diverged will do so again. One that failed, as when its worker crashed, is worth another try. */
  readonly kind: "diverged" | "failed";
  readonly message: string;
}

export interface JobResult {
  /** From step 0. They end early after an error, or where `earlyStop` ended the run. */
  readonly reports: readonly StepReport[];
  readonly error?: JobError;
}

/** What the page sends to a worker. */
export interface JobRequest {
  readonly job: Job;
  /** The folder of the shipped base policies. */
  readonly baseUrl: string;
  readonly environments: readonly EnvironmentSource[];
}

/** What a worker says about its job: the steps since its last message, until it is done. */
export interface JobMessage extends JobResult {
  readonly done: boolean;
}

export function failure(cause: unknown): JobError {
  return { kind: "failed", message: cause instanceof Error ? cause.message : String(cause) };
}
