import * as tf from "@tensorflow/tfjs-core";
import { fusedCompact } from "../compact/fused";
import type { Network } from "../network";
import { build, type ByNetwork } from "../networks";
import type { PolicyFactory, PolicyShape } from "../policy";
import { TensorPolicy } from "../tensorPolicy";
import { floatsARow, tunedTransformer } from "../transformer/tuned";
import { registerAdam } from "./adam";
import { registerElementwise } from "./elementwise";
import { Gpu } from "./gpu";
import { registerCompact } from "./kernels";
import { MACHINE_FLOATS, registerMachine } from "./machine";
import { MAX_TOKENS, planOf } from "./plan";

export { agreesWithWasm } from "./check";

/** A piece of a batch has at most this many rows, and its record takes at most half of the default limit on a buffer. */
const MAX_ROWS = 4096;
const MAX_RECORD_BYTES = 64 * 2 ** 20;

interface OnGpu {
  readonly network: Network;
  /** Compiles the network's shaders, and registers its kernels. */
  register(gpu: Gpu): Promise<void>;
  /** Why the shaders cannot run it, as a clause. */
  readonly limit: string | false;
}

const ON_GPU: ByNetwork<OnGpu> = {
  compact(layout) {
    const rows = Math.min(MAX_ROWS, 4 * Math.floor(MAX_RECORD_BYTES / 16 / planOf(layout).record));
    const widest = Math.max(...layout.places.map(({ size }) => size));
    return {
      network: fusedCompact(layout, rows),
      register: registerCompact,
      limit:
        widest > MAX_TOKENS &&
        `WebGPU allows ${MAX_TOKENS} tokens at one place of a reply, and this environment has ${widest}`,
    };
  },
  transformer(layout) {
    // The weights and their gradient share the machine's memory with the rows.
    const rows = Math.floor((MACHINE_FLOATS - 2 * layout.size) / floatsARow(layout));
    return {
      network: tunedTransformer(layout, rows),
      register: registerMachine,
      limit: rows < 1 && "one turn of this transformer needs more memory than a WebGPU buffer holds",
    };
  },
};

export function limitPassedBy(shape: PolicyShape): string | false {
  return build(ON_GPU, shape).limit;
}

/** Opens a device, ready for policies of these shapes. It leaves the active backend alone. */
export async function openGpu(adapter: GPUAdapter, shapes: readonly PolicyShape[]): Promise<Gpu> {
  const gpu = await Gpu.open(adapter);
  const needed = new Set(shapes.map((shape) => build(ON_GPU, shape).register));
  await Promise.all([...needed, registerAdam, registerElementwise].map((register) => register(gpu)));
  return gpu;
}

/** Makes this device TensorFlow.js's active backend, in place of any earlier one. */
export async function activateGpu(gpu: Gpu): Promise<PolicyFactory> {
  if (tf.findBackendFactory("webgpu")) tf.removeBackend("webgpu");
  tf.registerBackend("webgpu", () => gpu.backend);
  await tf.setBackend("webgpu");

  // Policies of one shape share a network, so that its tables go to the GPU once.
  const networks = new Map<string, Network>();
  return (shape, state, options) => {
    const key = JSON.stringify(shape);
    if (!networks.has(key)) networks.set(key, build(ON_GPU, shape).network);
    return new TensorPolicy(networks.get(key)!, state, options, (tensor) => gpu.read(tensor));
  };
}
