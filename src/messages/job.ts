import type { StepReport } from "./report";
import { configAt, type Change, type RunSpec } from "../config/run";
import type { PluginSource } from "../config/plugins/source";

/**
 * One run to train on WASM, from step 0 to step `steps`. It takes every scheduled measurement at its last step
 * too, which does not change what it learns.
 */
export interface Job extends RunSpec {
  readonly steps: number;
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
  readonly environments: readonly PluginSource[];
}

/** What a worker says about its job: the steps since its last message, until it is done. */
export interface JobMessage extends JobResult {
  readonly done: boolean;
  /** These steps were trained before a restart. */
  readonly restored?: boolean;
}

export function failure(cause: unknown): JobError {
  return { kind: "failed", message: cause instanceof Error ? cause.message : String(cause) };
}

const SCHEDULES = [
  "metrics.probeEvery",
  "metrics.validateEvery",
  "metrics.informationEvery",
  "metrics.gradientsEvery",
] as const;

/** The run's changes, and those that make every measurement that is switched on fall on `step`. */
export function measuringAt(spec: Omit<RunSpec, "seed">, step: number): Change[] {
  const config = configAt(spec, step);
  const missed = SCHEDULES.filter((path) => config[path] > 0 && step % config[path] !== 0);
  return [...spec.changes, ...missed.map((path) => ({ step, path, value: 1 }))];
}
