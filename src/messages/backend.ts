/** How `auto` learns which backend is the faster on a device. */
import { z } from "zod";
import type { Config } from "../config";
import { baseName } from "../config/environment";
import type { BackendInfo } from "./report";
import type { PluginSource } from "../config/plugins/source";

const trial = z.object({
  /** The graphics card and browser that it holds for. It is empty if WebGPU did not start. */
  device: z.string(),
  /** The mean time of a training step. */
  wasmMs: z.number(),
  webgpuMs: z.number().optional(),
  /** Why WebGPU has no time, as a clause. */
  obstacle: z.string().optional(),
});

/** Both backends, timed on one workload. WebGPU has a time only if its numbers agreed with WASM's. */
export type Trial = z.infer<typeof trial>;

/** By workload. */
export const trialsSchema = z.record(z.string(), trial);
export type Trials = Readonly<Record<string, Trial>>;

/** `device` and `obstacle` are given where WebGPU was asked for by name. */
export interface StartedBackend extends BackendInfo, Partial<Pick<Trial, "device" | "obstacle">> {
  /** `auto` took WASM for want of a trial. */
  readonly untimed?: boolean;
  /** WebGPU was to run and cannot, which the user has to be told. */
  readonly fellBack?: boolean;
}

export interface TrialWorker {
  trial(config: Config, baseUrl: string, environments: readonly PluginSource[]): Promise<Trial>;
}

/** Names the policy and the size of its steps. Runs that share it share a trial. */
export function workloadOf(config: Config): string {
  const { groups, groupSize, minibatchSize, epochs, rolloutReuse } = config;
  return [baseName(config), groups * groupSize, minibatchSize, epochs * rolloutReuse].join(" ");
}

export function favoursWebGpu({ wasmMs, webgpuMs = Infinity }: Trial): boolean {
  return webgpuMs < wasmMs;
}

export function stepTime(ms: number): string {
  return `${ms.toFixed(ms < 10 ? 1 : 0)} ms a step`;
}
