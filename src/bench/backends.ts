/** Checks WebGPU against WASM, and times a step of all three policies on both. It needs no download. */
import type { BenchTable } from "../analysis/benchTables";
import type { Trial } from "../messages/backend";
import { compareRandomModel } from "../model/webgpu/check";
import { findGraphics, NoGpuError } from "../model/webgpu/start";
import type { BaseStore } from "../train/run/base";
import type { Clock } from "./timing";
import { timeBackends } from "./trial";
import { episodesOf, trainingSpec } from "./workload";

/** Times the preset's batch. A software adapter is far slower, and shows only that all of this runs. */
const SCALES = { compact: [1, 8, 32], transformer: [1, 8] };
const SOFTWARE_SCALE = 1 / 16;
const PATIENCE_MS = 60_000;

export interface BackendRow extends Omit<Trial, "device"> {
  readonly policy: string;
  readonly episodes: number;
}

export interface BackendsReport {
  readonly device: string;
  readonly software: boolean;
  readonly rows: readonly BackendRow[];
  /** ‖WebGPU − WASM‖ / ‖WASM‖, for the language model. */
  readonly differences: Readonly<Record<"logProbs" | "gradient", number>>;
}

export async function benchBackends(host: {
  readonly store: BaseStore;
  readonly now: Clock;
  onProgress(task: string): void;
}): Promise<BackendsReport> {
  const { device, software } = await findGraphics(AbortSignal.timeout(PATIENCE_MS)).catch((error: Error) => {
    throw error instanceof NoGpuError ? new Error(`WebGPU cannot be timed, since ${error.message}.`) : error;
  });
  const rows: BackendRow[] = [];
  for (const [policy, scales] of Object.entries(SCALES)) {
    for (const scale of software ? [SOFTWARE_SCALE] : scales) {
      const spec = trainingSpec({ policy }, scale);
      host.onProgress(`Timing ${episodesOf(spec)} episodes of policy=${policy}`);
      const { wasmMs, webgpuMs, obstacle } = await timeBackends(spec, host);
      rows.push({ policy, episodes: episodesOf(spec), wasmMs, webgpuMs, obstacle });
    }
  }
  host.onProgress("Timing a language model");
  const { differences, ...row } = await compareRandomModel(software);
  return { device, software, rows: [...rows, { policy: "language-model", ...row }], differences };
}

export function backendsTable({ device, software, rows, differences }: BackendsReport): BenchTable {
  const [logProbs, gradient] = Object.values(differences).map((share) => `${(100 * share).toFixed(3)}%`);
  const faults = rows.flatMap(({ policy, obstacle }) =>
    obstacle ? `${policy} failed, since ${obstacle}.` : [],
  );
  return {
    title: `Milliseconds a step, on ${device.trim()}`,
    header: ["Policy", "Episodes", "WASM", "WebGPU", "WASM / WebGPU"],
    rows: rows.map(({ policy, episodes, wasmMs, webgpuMs }) => [
      policy,
      String(episodes),
      wasmMs.toFixed(1),
      ...(webgpuMs ? [webgpuMs.toFixed(1), (wasmMs / webgpuMs).toPrecision(2)] : ["failed", ""]),
    ]),
    note: [
      ...(faults.length > 0 ? new Set(faults) : ["WebGPU's numbers agree with WASM's."]),
      `The language model's log-probabilities differ by ${logProbs}, and its gradient by ${gradient}.`,
      software
        ? "This adapter is software, so the work was cut down, and the times say nothing of a graphics card."
        : "That model has random weights in the shape of SmolLM2-135M, and uses every core on WASM.",
    ].join(" "),
  };
}
