import { onWasm, startPlainWasm, startWasm, type Engine } from "../model/engine";
import type { BackendChoice, BackendInfo } from "../schema/report";

export { DeviceLostError, tensorMemory } from "../model/engine";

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
  active = { engine: await startWasm(wasmUrl), wasmUrl };
  return { name: "wasm", reason: choice === "wasm" ? "You chose WASM." : "WebGPU is not available here." };
}

export function activeEngine(): Engine {
  if (!active) throw new Error("No backend has been started.");
  return active.engine;
}

/** Runs a job on WASM, which gives the same bits on every machine. */
export function reproducibly<Result>(job: (engine: Engine) => Promise<Result>): Promise<Result> {
  return onWasm(job, active?.wasmUrl);
}
