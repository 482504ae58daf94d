import { setWasmPaths } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import type { Random } from "../rl/random";
import { fusedCompact } from "./compact/fused";
import { compactLayout, type CompactLayout } from "./compact/layout";
import { registerCompact } from "./compact/simdKernels";
import { randomWeights } from "./layout";
import type { Network } from "./network";
import type { Policy, PolicyShape, PolicyState } from "./policy";
import { registerAdam } from "./simd/adam";
import { Heap } from "./simd/heap";
import { registerMachine } from "./simd/machine";
import { TensorPolicy } from "./tensorPolicy";
import { transformerLayout, type TransformerLayout } from "./transformer/layout";
import { floatsARow, tunedTransformer } from "./transformer/tuned";

/** Makes policies on one backend. They work while that backend is TensorFlow.js's active one. */
export type Engine = (shape: PolicyShape, state: PolicyState) => Policy;

/** The GPU is gone, and with it every tensor. Training can go on from a checkpoint, on WASM. */
export class DeviceLostError extends Error {
  override name = "DeviceLostError";
}

/** A piece this large keeps each layer's working set in a CPU's second-level cache. */
const CPU_ROWS = 384;
/**
 * A piece of the transformer's takes about this many floats at most, and far fewer where its turns share tokens.
 * The pieces fix the order in which a gradient is summed, so stored runs replay exactly only while they stay.
 */
const CPU_FLOATS = 8 * 2 ** 20;

function tunedNetwork(shape: PolicyShape): Network {
  if (!shape.transformer) return fusedCompact(compactLayout(shape), CPU_ROWS);
  const layout = transformerLayout(shape, shape.transformer);
  return tunedTransformer(layout, Math.ceil(CPU_FLOATS / floatsARow(layout)));
}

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
    registerMachine(heap);
    registerAdam(heap);
  })();
  await wasmStarted;
  if (tf.getBackend() !== "wasm") await tf.setBackend("wasm");
}

/** TensorFlow.js's WASM backend with our SIMD kernels. In a browser, `wasmUrl` locates its binary. */
export async function startWasm(wasmUrl?: string): Promise<Engine> {
  await activateWasm(wasmUrl);
  return (shape, state) => new TensorPolicy(tunedNetwork(shape), state);
}

/** The same backend with stock ops alone. */
export async function startPlainWasm(wasmUrl?: string): Promise<Engine> {
  await activateWasm(wasmUrl);
  const { plainNetwork } = await import("./plain");
  return (shape, state) => new TensorPolicy(plainNetwork(shape), state);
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

export function layoutOf(shape: PolicyShape): CompactLayout | TransformerLayout {
  return shape.transformer ? transformerLayout(shape, shape.transformer) : compactLayout(shape);
}

export function initialWeights(shape: PolicyShape, random: Random): Float32Array {
  return randomWeights(layoutOf(shape), random);
}

export function tensorMemory(): { tensors: number; bytes: number } {
  const { numTensors, numBytes } = tf.memory();
  return { tensors: numTensors, bytes: numBytes };
}
