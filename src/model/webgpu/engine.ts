import * as tf from "@tensorflow/tfjs-core";
import { fusedCompact } from "../compact/fused";
import { compactLayout, type CompactLayout } from "../compact/layout";
import type { Engine } from "../engine";
import type { Network } from "../network";
import type { PolicyShape } from "../policy";
import { TensorPolicy } from "../tensorPolicy";
import { transformerLayout } from "../transformer/layout";
import { floatsARow, tunedTransformer } from "../transformer/tuned";
import { ADAM_SHADERS, registerAdam } from "./adam";
import { Gpu } from "./gpu";
import { COMPACT_SHADERS, registerAdd, registerCompact } from "./kernels";
import { MACHINE_FLOATS, registerMachine } from "./machine";
import { planOf } from "./plan";

/** A piece of a batch has at most this many rows, and its record takes at most half of the default limit on a buffer. */
const MAX_ROWS = 4096;
const MAX_RECORD_BYTES = 64 * 2 ** 20;

export function openGpu(adapter: GPUAdapter): Promise<Gpu> {
  return Gpu.open(adapter, [...COMPACT_SHADERS, ...ADAM_SHADERS]);
}

/** Makes this device TensorFlow.js's active backend, in place of any earlier one. */
export async function activateGpu(gpu: Gpu): Promise<Engine> {
  if (tf.findBackendFactory("webgpu")) tf.removeBackend("webgpu");
  tf.registerBackend("webgpu", () => gpu.backend);
  registerCompact(gpu);
  registerAdam(gpu);
  registerAdd(gpu);
  registerMachine(gpu);
  await tf.setBackend("webgpu");

  // Policies of one shape share a layout, so that its tables go to the GPU once.
  const layouts = new Map<string, CompactLayout>();
  function networkOf(shape: PolicyShape): Network {
    if (shape.transformer) {
      const layout = transformerLayout(shape, shape.transformer);
      // The weights and their gradient share the machine's memory with the rows.
      const rows = Math.floor((MACHINE_FLOATS - 2 * layout.size) / floatsARow(layout));
      return tunedTransformer(layout, Math.max(1, rows));
    }
    const key = JSON.stringify(shape);
    const layout = layouts.get(key) ?? compactLayout(shape);
    layouts.set(key, layout);
    return fusedCompact(
      layout,
      Math.min(MAX_ROWS, 4 * Math.floor(MAX_RECORD_BYTES / 16 / planOf(layout).record)),
    );
  }
  return (shape, state) => new TensorPolicy(networkOf(shape), state, (tensor) => gpu.read(tensor));
}
