import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import type { Random } from "../rl/random";
import { fusedCompact } from "./compact/fused";
import { compactLayout } from "./compact/layout";
import { registerCompact } from "./compact/simdKernels";
import { randomWeights } from "./layout";
import type { Policy, PolicyShape, PolicyState } from "./policy";
import { registerAdam } from "./simd/adam";
import { Heap } from "./simd/heap";
import { TensorPolicy } from "./tensorPolicy";

/** Makes policies on one backend. They work while that backend is TensorFlow.js's active one. */
export type Engine = (shape: PolicyShape, state: PolicyState) => Policy;

/** The GPU is gone, and with it every tensor. Training can go on from a checkpoint, on WASM. */
export class DeviceLostError extends Error {
  override name = "DeviceLostError";
}

/** A piece this large keeps each layer's working set in a CPU's second-level cache. */
const CPU_ROWS = 384;

let wasmStarted: Promise<void> | undefined;

async function activateWasm(wasmUrl?: string): Promise<void> {
  wasmStarted ??= (async () => {
    // The threaded build crashes when minified, and each run has a worker of its own anyway.
    tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false);
    if (wasmUrl) {
      const files = ["", "-simd", "-threaded-simd"].map((build) => [
        `tfjs-backend-wasm${build}.wasm`,
        wasmUrl,
      ]);
      setWasmPaths(Object.fromEntries(files));
    }
    if (!(await tf.setBackend("wasm"))) throw new Error("WebAssembly with SIMD could not be started here.");
    const heap = await Heap.attach();
    registerCompact(heap);
    registerAdam(heap);
  })();
  await wasmStarted;
  if (tf.getBackend() !== "wasm") await tf.setBackend("wasm");
}

/** TensorFlow.js's WASM backend with our SIMD kernels. In a browser, `wasmUrl` locates its binary. */
export async function startWasm(wasmUrl?: string): Promise<Engine> {
  await activateWasm(wasmUrl);
  return (shape, state) => new TensorPolicy(fusedCompact(compactLayout(shape), CPU_ROWS), state);
}

/** The same backend with stock ops alone. */
export async function startPlainWasm(wasmUrl?: string): Promise<Engine> {
  await activateWasm(wasmUrl);
  const { plainCompact } = await import("./compact/plain");
  return (shape, state) => new TensorPolicy(plainCompact(compactLayout(shape)), state);
}

/** Runs a job on WASM whatever the active backend, for results that must be the same everywhere. */
export async function onWasm<Result>(
  job: (engine: Engine) => Promise<Result>,
  wasmUrl?: string,
): Promise<Result> {
  const active = tf.getBackend();
  try {
    return await job(await startWasm(wasmUrl));
  } finally {
    if (active && active !== "wasm") await tf.setBackend(active);
  }
}

export function initialWeights(shape: PolicyShape, random: Random): Float32Array {
  return randomWeights(compactLayout(shape), random);
}

export function tensorMemory(): { tensors: number; bytes: number } {
  const { numTensors, numBytes } = tf.memory();
  return { tensors: numTensors, bytes: numBytes };
}
