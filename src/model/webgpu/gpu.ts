import type { WebGPUBackend } from "@tensorflow/tfjs-backend-webgpu";
import * as tf from "@tensorflow/tfjs-core";
import { nextTask } from "../nextTask";
import { DeviceLostError, ErrorWatch } from "./errors";
import { buffersOf, sourceOf, type Shader } from "./shader";

interface Compiled {
  readonly pipeline: GPUComputePipeline;
  readonly layout: GPUBindGroupLayout;
  readonly params: GPUBuffer;
}

async function compile(device: GPUDevice, shader: Shader): Promise<Compiled> {
  const types = buffersOf(shader).map(({ written }) => (written ? "storage" : "read-only-storage"));
  const layout = device.createBindGroupLayout({
    entries: (["uniform", ...types] as const).map((type, binding) => ({
      binding,
      visibility: GPUShaderStage.COMPUTE,
      buffer: { type },
    })),
  });
  const module = device.createShaderModule({ label: shader.name, code: sourceOf(shader) });
  const pipeline = await device.createComputePipelineAsync({
    label: shader.name,
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module, entryPoint: "main" },
  });
  const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
  return { pipeline, layout, params: device.createBuffer({ size: 4 * shader.parameters.length + 4, usage }) };
}

/** Our shaders, dispatched directly on the buffers of the tensors of TensorFlow.js's WebGPU backend. */
export class Gpu {
  readonly device: GPUDevice;
  private readonly errors: ErrorWatch;
  private readonly loss = new AbortController();
  private readonly compiled = new Map<Shader, Compiled>();
  /** The tensors that the next read-back will fetch, and its result. */
  private reading?: { tensors: tf.Tensor[]; values: Promise<Float32Array[]> };
  /** The dispatches of the running kernel, and the buffers to free when it returns. */
  private pending: ((pass: GPUComputePassEncoder) => void)[] = [];
  private temporaries: GPUBuffer[] = [];

  private constructor(readonly backend: WebGPUBackend) {
    this.device = backend.device;
    void this.device.lost.then(({ message }) => this.close(message));
    this.errors = new ErrorWatch(this.device);
  }

  /** Opens a device with the default limits. It leaves the active backend alone. */
  static async open(adapter: GPUAdapter): Promise<Gpu> {
    // The backend without its stock kernels, which no policy calls and which are most of the package's size.
    const { WebGPUBackend } = await import("@tensorflow/tfjs-backend-webgpu/dist/backend_webgpu");
    return new Gpu(new WebGPUBackend(await adapter.requestDevice(), adapter.info));
  }

  async compile(shaders: readonly Shader[]): Promise<void> {
    await Promise.all(shaders.map(async (each) => this.compiled.set(each, await compile(this.device, each))));
  }

  /** Gives up the device. Reads in progress and all later ones fail with a `DeviceLostError`. */
  close(why: string): void {
    this.loss.abort(new DeviceLostError(why));
    this.device.destroy();
  }

  /** A new float tensor for a kernel to return. Its contents are arbitrary. */
  output(shape: number[]): tf.TensorInfo {
    const tensor = this.backend.makeTensorInfo(shape, "float32");
    this.backend.tensorMap.get(tensor.dataId).resource = this.storage(tf.util.sizeFromShape(shape));
    return tensor;
  }

  /** Room for `count` floats, until the kernel returns. Its contents are arbitrary. */
  temporary(count: number, usage?: number): GPUBuffer {
    const buffer = usage ? this.acquire(4 * count, usage) : this.storage(count);
    this.temporaries.push(buffer);
    return buffer;
  }

  /** A buffer that lasts as long as the device. */
  constant(values: Uint32Array<ArrayBuffer>): GPUBuffer {
    const buffer = this.storage(values.length);
    this.device.queue.writeBuffer(buffer, 0, values);
    return buffer;
  }

  /** Adds a dispatch to the running kernel. A shader has one set of parameters, so it can run once in each. */
  dispatch<Buffer extends string, Parameter extends string>(
    shader: Shader<Buffer, Parameter>,
    buffers: Record<NoInfer<Buffer>, tf.TensorInfo | GPUBuffer>,
    parameters: Record<NoInfer<Parameter>, number>,
    ...groups: [x: number, y?: number]
  ): void {
    const { pipeline, layout, params } = this.compiled.get(shader)!;
    const values = Float32Array.from(shader.parameters, (name) => parameters[name]);
    this.device.queue.writeBuffer(params, 0, values);
    const bound = buffersOf(shader).map(({ name }) => this.bufferOf(buffers[name as Buffer]));
    const entries = [params, ...bound].map((buffer, binding) => ({ binding, resource: { buffer } }));
    const bindings = this.device.createBindGroup({ layout, entries });
    this.pending.push((pass) => {
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, bindings);
      pass.dispatchWorkgroups(...groups);
    });
  }

  /**
   * Registers a TensorFlow.js kernel for the WebGPU backend. Its dispatches are submitted as it returns, so
   * they are in the queue before any of its buffers can be freed and written again.
   */
  register<Inputs extends Record<keyof Inputs, tf.TensorInfo>, Attributes = unknown>(
    kernelName: string,
    run: (inputs: Inputs, attributes: Attributes) => tf.TensorInfo | tf.TensorInfo[],
  ): void {
    const kernelFunc: tf.KernelFunc = ({ inputs, attrs }) => {
      try {
        return run(inputs as Inputs, attrs as Attributes);
      } finally {
        if (this.pending.length > 0) this.submitPending();
        for (const buffer of this.temporaries.splice(0)) this.backend.bufferManager.releaseBuffer(buffer);
      }
    };
    if (tf.getKernel(kernelName, "webgpu")) tf.unregisterKernel(kernelName, "webgpu");
    tf.registerKernel({ kernelName, backendName: "webgpu", kernelFunc });
  }

  /**
   * A float tensor's values, or a `DeviceLostError` if they or any work before them cannot be trusted. A read-back
   * costs a wait whatever its size, so all that is asked for before the thread next falls idle shares one.
   */
  async read(tensor: tf.Tensor): Promise<Float32Array> {
    this.reading ??= { tensors: [], values: nextTask().then(() => this.readBack()) };
    const index = this.reading.tensors.push(tensor) - 1;
    return (await this.reading.values)[index];
  }

  private async readBack(): Promise<Float32Array[]> {
    const { tensors } = this.reading!;
    this.reading = undefined;
    const { signal } = this.loss;
    signal.throwIfAborted();
    let bytes = 0;
    const spans = tensors.map(({ size }) => [bytes, (bytes += 4 * size)]);
    const staging = this.acquire(bytes, GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
    const encoder = this.device.createCommandEncoder();
    spans.forEach(([from, to], i) =>
      encoder.copyBufferToBuffer(this.bufferOf(tensors[i]), 0, staging, from, to - from),
    );
    this.device.queue.submit([encoder.finish()]);
    await new Promise<void>((resolve) => {
      const finish = (): void => {
        signal.removeEventListener("abort", finish);
        resolve();
      };
      signal.addEventListener("abort", finish);
      Promise.all([staging.mapAsync(GPUMapMode.READ, 0, bytes), this.errors.check()])
        .catch((error: Error) => this.close(error.message))
        .finally(finish);
    });
    signal.throwIfAborted();
    const mapped = staging.getMappedRange(0, bytes);
    const values = spans.map(([from, to]) => new Float32Array(mapped.slice(from, to)));
    staging.unmap();
    this.backend.bufferManager.releaseBuffer(staging);
    return values;
  }

  private submitPending(): void {
    const encoder = this.device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    for (const record of this.pending.splice(0)) record(pass);
    pass.end();
    this.device.queue.submit([encoder.finish()]);
  }

  /** Uploads a tensor on its first use. */
  bufferOf(source: tf.TensorInfo | GPUBuffer): GPUBuffer {
    if (!("dataId" in source)) return source;
    const data = this.backend.tensorMap.get(source.dataId);
    if (!data.resource) {
      const values = data.values as Float32Array<ArrayBuffer> | Int32Array<ArrayBuffer>;
      const resource = this.storage(values.length);
      this.device.queue.writeBuffer(resource, 0, values);
      Object.assign(data, { resource, values: null });
    }
    return data.resource as GPUBuffer;
  }

  private storage(count: number): GPUBuffer {
    return this.acquire(
      4 * count,
      GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
    );
  }

  /**
   * The backend's pool keeps a buffer of every size that it has ever seen, and the number of rows differs from
   * step to step. Powers of two keep the pool from growing for as long as a run lasts.
   */
  private acquire(bytes: number, usage: number): GPUBuffer {
    return this.backend.bufferManager.acquireBuffer(2 ** Math.ceil(Math.log2(Math.max(bytes, 256))), usage);
  }
}
