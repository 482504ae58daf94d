/** TensorFlow.js's WebGPU backend, which holds the small policies' tensors, over our runtime. */
import * as tf from "@tensorflow/tfjs-core";
import { FUSED_SHADERS, fusedCompact, MAX_TOKENS } from "../compact/webgpu/network";
import { pooledSize } from "../device/device";
import { registerKernel, registerPrograms, type TensorBackend } from "../device/program";
import { CALLED_BY } from "../device/routines";
import type { Network } from "../network";
import { build, type ByNetwork } from "../networks";
import type { PolicyFactory, PolicyShape } from "../policy";
import { TensorPolicy } from "../tensorPolicy";
import { floatsARow, tunedTransformer } from "../transformer/tuned";
import { GpuDevice } from "./device";
import { shadersOf } from "./routines";
import { byThread, shader, type Shader } from "./shader";

/** What a piece of the transformer's may take, with the weights and their gradient. It fixes the order of the sums. */
const PIECE_FLOATS = 2 ** 25 - 2 ** 19;

/** The only stock kernels that a policy calls: to sum the gradients of a batch's pieces, and for a temperature. */
const ELEMENTWISE = Object.entries({ [tf.Add]: "+", [tf.Multiply]: "*" }).map(([name, operator]) =>
  shader(name, "out *out, *a, *b", byThread(1, `out[i] = a[i] ${operator} b[i];`)),
);

interface OnGpu {
  readonly shaders: readonly Shader[];
  network(device: GpuDevice): Network;
  /** Why the shaders cannot run it, as a clause. */
  readonly limit: string | false;
}

const ON_GPU: ByNetwork<OnGpu> = {
  compact(layout) {
    const widest = Math.max(...layout.places.map(({ size }) => size));
    return {
      shaders: [...FUSED_SHADERS, ...shadersOf(["adam"])],
      network: (device) => fusedCompact(device, layout),
      limit:
        widest > MAX_TOKENS &&
        `WebGPU allows ${MAX_TOKENS} tokens at one place of a reply, and this environment has ${widest}`,
    };
  },
  transformer(layout) {
    const rows = Math.floor((PIECE_FLOATS - 2 * layout.size) / floatsARow(layout));
    return {
      shaders: shadersOf(CALLED_BY.small),
      network: () => tunedTransformer(layout, rows),
      limit: rows < 1 && "one turn of this transformer needs more memory than a WebGPU buffer holds",
    };
  },
};

export function limitPassedBy(shape: PolicyShape): string | false {
  return build(ON_GPU, shape).limit;
}

/** Opens a device, ready for policies of these shapes. It leaves the active backend alone. */
export function openGpu(adapter: GPUAdapter, shapes: readonly PolicyShape[]): Promise<GpuDevice> {
  return GpuDevice.open(adapter, [
    ...shapes.flatMap((shape) => build(ON_GPU, shape).shaders),
    ...ELEMENTWISE,
  ]);
}

async function startTensorBackend(device: GpuDevice): Promise<TensorBackend> {
  // The backend without its stock kernels, which no policy calls and which are most of the package's size.
  const { WebGPUBackend } = await import("@tensorflow/tfjs-backend-webgpu/dist/backend_webgpu");
  const backend = new WebGPUBackend(device.gpu, device.gpu.adapterInfo);
  if (tf.findBackendFactory("webgpu")) tf.removeBackend("webgpu");
  tf.registerBackend("webgpu", () => backend);
  await tf.setBackend("webgpu");
  const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
  return {
    device,
    output: (shape) => backend.makeTensorInfo(shape, "float32"),
    /** A tensor gets its buffer, and any values that it was made from, on its first use. */
    pointerTo({ dataId, shape }) {
      const data = backend.tensorMap.get(dataId);
      // The backend's pool keeps a buffer of every size that it has ever seen.
      data.resource ??= backend.bufferManager.acquireBuffer(
        4 * pooledSize(tf.util.sizeFromShape(shape)),
        usage,
      );
      const pointer = device.pointerTo(data.resource as GPUBuffer);
      if (data.values) device.write(pointer, data.values as Float32Array);
      Object.assign(data, { values: null });
      return pointer;
    },
  };
}

/** Makes this device TensorFlow.js's active backend, in place of any earlier one. */
export async function activateGpu(device: GpuDevice): Promise<PolicyFactory> {
  const backend = await startTensorBackend(device);
  registerPrograms("webgpu", backend);
  for (const each of ELEMENTWISE) {
    const kernelFunc: tf.KernelFunc = ({ inputs: { a, b } }) => {
      tf.util.assertShapesMatch(a!.shape, b!.shape, `${each.name} does not broadcast on WebGPU:`);
      const out = backend.output(a!.shape);
      device.dispatch(each, tf.util.sizeFromShape(out.shape), [out, a!, b!].map(backend.pointerTo));
      return out;
    };
    registerKernel({ kernelName: each.name, backendName: "webgpu", kernelFunc });
  }

  // Policies of one shape share a network, so that its tables go to the GPU once.
  const networks = new Map<string, Network>();
  const read = (tensor: tf.Tensor): Promise<Float32Array> =>
    device.read(backend.pointerTo(tensor), tensor.size);
  return (shape, state, options) => {
    const key = JSON.stringify(shape);
    if (!networks.has(key)) networks.set(key, build(ON_GPU, shape).network(device));
    return new TensorPolicy(networks.get(key)!, state, options, read);
  };
}
