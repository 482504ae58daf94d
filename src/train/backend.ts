import { onWasm, startPlainWasm, startWasm, type Engine } from "../model/engine";
import { attemptWebGpu } from "../model/webgpu/start";
import type { BackendChoice, BackendInfo } from "../schema/report";
import { decideBackend } from "./backendChoice";

export { DeviceLostError, tensorMemory } from "../model/engine";

/** How long WebGPU may take to start. Whoever asks for it by name is willing to wait. */
const START_SECONDS = { auto: 5, webgpu: 120 };

let active: { engine: Engine; wasmUrl?: string } | undefined;

/** Chooses the backend of every run opened from now on. One thread has one backend at a time. */
export async function startBackend(
  choice: BackendChoice,
  { wasmUrl }: { wasmUrl?: string } = {},
): Promise<BackendInfo> {
  if (choice === "wasm-plain") {
    active = { engine: await startPlainWasm(wasmUrl), wasmUrl };
    return { name: choice, reason: "You chose the slow reference, which uses stock TensorFlow.js ops." };
  }
  // WASM comes first in any case: it is the fallback, the check's reference, and what warm starts run on.
  active = { engine: await startWasm(wasmUrl), wasmUrl };
  if (choice === "wasm") return { name: choice, reason: "You chose WASM." };

  const { finding, engine, close } = await attemptWebGpu(choice === "auto", START_SECONDS[choice], wasmUrl);
  const decision = decideBackend(choice, finding);
  if (decision.name === "wasm") close();
  active = { engine: decision.name === "webgpu" ? engine! : await startWasm(wasmUrl), wasmUrl };
  return decision;
}

export function activeEngine(): Engine {
  if (!active) throw new Error("No backend has been started.");
  return active.engine;
}

/** Runs a job on WASM, which gives the same bits on every machine. */
export function reproducibly<Result>(job: (engine: Engine) => Promise<Result>): Promise<Result> {
  return onWasm(job, active?.wasmUrl);
}
