import { setWasmPaths, type BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import { tunedCompact } from "../compact/tuned";
import { registerPrograms } from "../device/program";
import type { Pointer } from "../device/routines";
import type { Network } from "../network";
import { build, type ByNetwork } from "../networks";
import type { PolicyFactory } from "../policy";
import { TensorPolicy } from "../tensorPolicy";
import { floatsARow, tunedTransformer } from "../transformer/tuned";
import { openOnHeap, type Heap } from "./device";

/** A piece this large keeps each layer's working set in a CPU's second-level cache. */
const CPU_ROWS = 384;
/**
 * A piece of the transformer's takes about this many floats at most, and far fewer where its turns share tokens.
 * The pieces fix the order in which a gradient is summed, so stored runs replay exactly only while they stay.
 */
const CPU_FLOATS = 8 * 2 ** 20;

const TUNED: ByNetwork<Network> = {
  compact: (layout) => tunedCompact(layout, CPU_ROWS),
  transformer: (layout) => tunedTransformer(layout, Math.ceil(CPU_FLOATS / floatsARow(layout))),
};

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
    const backend = tf.backend() as BackendWasm;
    registerPrograms("wasm", {
      device: await openOnHeap(backend.wasm as unknown as Heap),
      pointerTo: ({ dataId }) => backend.getMemoryOffset(dataId) as Pointer,
      output: (shape) => backend.makeOutput(shape, "float32"),
    });
  })();
  await wasmStarted;
  if (tf.getBackend() !== "wasm") await tf.setBackend("wasm");
}

/** TensorFlow.js's WASM backend with our SIMD routines. In a browser, the first call needs `wasmUrl`, its binary. */
export async function startWasm(wasmUrl?: string): Promise<PolicyFactory> {
  await activateWasm(wasmUrl);
  return (shape, ...rest) => new TensorPolicy(build(TUNED, shape), ...rest);
}

/** The same backend with stock ops alone, and any change to their networks. */
export async function startPlainWasm(
  wasmUrl?: string,
  changed = (plain: Network) => plain,
): Promise<PolicyFactory> {
  await activateWasm(wasmUrl);
  const { PLAIN } = await import("../plain");
  return (shape, ...rest) => new TensorPolicy(changed(build(PLAIN, shape)), ...rest);
}

/** Runs a job on WASM whatever the active backend, for results that must be the same everywhere. */
export async function onWasm<Result>(job: (factory: PolicyFactory) => Promise<Result>): Promise<Result> {
  const active = tf.getBackend();
  try {
    return await job(await startWasm());
  } finally {
    if (active && active !== "wasm") await tf.setBackend(active);
  }
}

export function tensorMemory(): { tensors: number; bytes: number } {
  const { numTensors, numBytes } = tf.memory();
  return { tensors: numTensors, bytes: numBytes };
}
