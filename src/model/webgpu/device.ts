/** The one WebGPU runtime. Work is recorded as it is asked for, and sent when its result or its memory is needed. */
import { Device, pooledSize, roundUp, type Matrix } from "../device/device";
import { CALLED_BY, routinesBy, type Pointer } from "../device/routines";
import type { Dtype } from "../device/stored";
import { nextTask } from "../nextTask";
import { MATRIX_SHADERS, ShardedMatrix } from "./matrix";
import { ROUTINES, shadersOf } from "./routines";
import { GRID, type Dispatcher, type Shader } from "./shader";

/** A pointer is the number of its buffer times this, plus a number of bytes. */
const BUFFER_SPAN = 2 ** 32;
/** Each dispatch that waits has so many bytes for its arguments, as WebGPU asks of dynamic offsets. */
const SLOT_BYTES = 256;
const SLOTS = 512;
const MOST_BIND_GROUPS = 2 ** 14;
const ERROR_KINDS = ["validation", "out-of-memory", "internal"] as const;

const bufferOf = (pointer: number): number => Math.floor(pointer / BUFFER_SPAN);

/** The GPU is gone, and with it every tensor. Training can go on from a checkpoint, on WASM. */
class DeviceLostError extends Error {
  override name = "DeviceLostError";

  constructor(why: string) {
    super(`The GPU device was lost. ${why}`.trim());
  }
}

export class GpuDevice extends Device implements Dispatcher {
  /** A weak card does so many in a few tenths of a second, which is far from any driver's watchdog. */
  readonly backlog = 2e10;
  readonly copiesCheaply = false;
  readonly run = routinesBy((name, items, args) => ROUTINES[name].call(this, items, args));
  private readonly compiled = new Map<Shader, { pipeline: GPUComputePipeline; layout: GPUBindGroupLayout }>();
  private readonly bindGroups = new Map<string, GPUBindGroup>();
  /** The first two stand in for null, where it is read and where it is written. */
  private readonly buffers: GPUBuffer[] = [];
  private readonly pointers = new Map<GPUBuffer, Pointer>();
  private readonly spareStaging: GPUBuffer[] = [];
  private readonly numbers = new DataView(new ArrayBuffer(SLOTS * SLOT_BYTES));
  private readonly uniforms: GPUBuffer;
  private readonly loss = new AbortController();
  private encoder?: GPUCommandEncoder;
  private pass?: GPUComputePassEncoder;
  private slots = 0;
  /** The buffers of the work that has not been sent. A write would overtake that work. */
  private readonly inUse = new Set<number>();
  /** What the next read-back will fetch, and its result. */
  private reading?: { parts: [Pointer, bytes: number][]; values: Promise<Float32Array[]> };

  private constructor(
    readonly gpu: GPUDevice,
    private readonly shardBytes: number,
  ) {
    super();
    void gpu.lost.then(({ message }) => this.dispose(message));
    for (const kind of ERROR_KINDS) gpu.pushErrorScope(kind);
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    this.uniforms = gpu.createBuffer({ size: SLOTS * SLOT_BYTES, usage });
    for (let i = 0; i < 2; i++) this.allocate(16);
  }

  /** With these shaders compiled. A matrix is split by rows where it is larger than a binding, or `shardBytes`. */
  static async open(
    adapter: GPUAdapter,
    shaders: readonly Shader[],
    shardBytes?: number,
  ): Promise<GpuDevice> {
    const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
    const gpu = await adapter.requestDevice({
      requiredLimits: { maxBufferSize, maxStorageBufferBindingSize },
    });
    const device = new GpuDevice(
      gpu,
      shardBytes ?? Math.min(maxBufferSize, maxStorageBufferBindingSize, 2 ** 29),
    );
    await Promise.all([...new Set(shaders)].map((shader) => device.compile(shader)));
    return device;
  }

  allocate(count: number): Pointer {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    return this.pointerTo(this.gpu.createBuffer({ size: roundUp(4 * count, 16), usage }));
  }

  /** The buffer may be somebody else's, and must then last as long as the device. */
  pointerTo(buffer: GPUBuffer): Pointer {
    if (!this.pointers.has(buffer))
      this.pointers.set(buffer, (BUFFER_SPAN * (this.buffers.push(buffer) - 1)) as Pointer);
    return this.pointers.get(buffer)!;
  }

  matrix(outputs: number, inputs: number, dtype: Dtype): Matrix {
    return new ShardedMatrix(this, outputs, inputs, dtype, this.shardBytes);
  }

  write(to: Pointer, values: Float32Array | Int32Array | Uint8Array): void {
    if (this.inUse.has(bufferOf(to))) this.send();
    this.gpu.queue.writeBuffer(
      this.buffers[bufferOf(to)],
      to % BUFFER_SPAN,
      values as Uint8Array<ArrayBuffer>,
    );
  }

  clear(to: Pointer, count: number): void {
    this.betweenPasses().clearBuffer(...this.use(to), 4 * count);
  }

  copy(to: Pointer, from: Pointer, count: number): void {
    this.betweenPasses().copyBufferToBuffer(...this.use(from), ...this.use(to), 4 * count);
  }

  dispatch(shader: Shader, items: number, given: readonly number[]): void {
    const { name, parameters, derived = {} } = shader;
    const named = Object.fromEntries(given.map((value, i) => [parameters[i].name, value]));
    const args = [...given, ...Object.values(derived).map((derive) => derive(named))];
    const groups = shader.groups?.(items, named) ?? items;
    if (groups === 0) return;
    if (this.slots === SLOTS) this.send();
    const offset = SLOT_BYTES * this.slots++;
    this.numbers.setInt32(offset, groups, true);
    this.numbers.setInt32(offset + 4, items, true);
    const bound: number[] = [];
    parameters.forEach(({ type, access }, i) => {
      if (access) bound.push(args[i] ? bufferOf(args[i]) : Number(access !== "read"));
      const value = !access ? args[i] : args[i] ? (args[i] % BUFFER_SPAN) / 4 : -1;
      this.numbers[access || type === "i32" ? "setInt32" : "setFloat32"](offset + 8 + 4 * i, value, true);
    });
    for (const buffer of bound) this.inUse.add(buffer);
    const { pipeline, layout } = this.compiled.get(shader)!;
    this.pass ??= this.betweenPasses().beginComputePass();
    this.pass.setPipeline(pipeline);
    this.pass.setBindGroup(0, this.bindGroup(`${name} ${bound}`, layout, bound), [offset]);
    this.pass.dispatchWorkgroups(Math.min(groups, GRID), Math.ceil(groups / GRID));
  }

  /**
   * Fails with a `DeviceLostError` if the values or any work before them cannot be trusted. A read-back costs a wait
   * whatever its size, so all that is asked for before the thread next falls idle shares one.
   */
  async read(from: Pointer, count: number): Promise<Float32Array> {
    this.reading ??= { parts: [], values: nextTask().then(() => this.readBack()) };
    const index = this.reading.parts.push([from, 4 * count]) - 1;
    return (await this.reading.values)[index];
  }

  settle(): Promise<void> {
    return this.finish(() => this.gpu.queue.onSubmittedWorkDone());
  }

  /** Gives up the device. Reads in progress and all later ones fail. */
  dispose(why = "It was given up."): void {
    this.loss.abort(new DeviceLostError(why));
    this.gpu.destroy();
  }

  private async compile(shader: Shader): Promise<void> {
    const { gpu } = this;
    const { name: label, parameters, code } = shader;
    const bindings: GPUBufferBindingLayout[] = [{ type: "uniform", hasDynamicOffset: true }];
    for (const { access } of parameters)
      if (access) bindings.push({ type: access === "read" ? "read-only-storage" : "storage" });
    const layout = gpu.createBindGroupLayout({
      entries: bindings.map((buffer, binding) => ({ binding, visibility: GPUShaderStage.COMPUTE, buffer })),
    });
    const pipeline = await gpu.createComputePipelineAsync({
      label,
      layout: gpu.createPipelineLayout({ bindGroupLayouts: [layout] }),
      compute: { module: gpu.createShaderModule({ label, code }), entryPoint: "main" },
    });
    this.compiled.set(shader, { pipeline, layout });
  }

  /** Temporaries are taken and given back in a fixed order, so the same work soon finds all its groups here. */
  private bindGroup(key: string, layout: GPUBindGroupLayout, bound: readonly number[]): GPUBindGroup {
    if (!this.bindGroups.has(key)) {
      if (this.bindGroups.size === MOST_BIND_GROUPS) this.bindGroups.clear();
      const resources = [
        { buffer: this.uniforms, size: SLOT_BYTES },
        ...bound.map((i) => ({ buffer: this.buffers[i] })),
      ];
      const entries = resources.map((resource, binding) => ({ binding, resource }));
      this.bindGroups.set(key, this.gpu.createBindGroup({ layout, entries }));
    }
    return this.bindGroups.get(key)!;
  }

  private use(pointer: Pointer): [GPUBuffer, offset: number] {
    this.inUse.add(bufferOf(pointer));
    return [this.buffers[bufferOf(pointer)], pointer % BUFFER_SPAN];
  }

  private betweenPasses(): GPUCommandEncoder {
    this.pass?.end();
    this.pass = undefined;
    return (this.encoder ??= this.gpu.createCommandEncoder());
  }

  private send(): void {
    this.gpu.queue.writeBuffer(
      this.uniforms,
      0,
      new Uint8Array(this.numbers.buffer, 0, SLOT_BYTES * this.slots),
    );
    this.gpu.queue.submit([this.betweenPasses().finish()]);
    this.encoder = undefined;
    this.slots = 0;
    this.inUse.clear();
  }

  private async readBack(): Promise<Float32Array[]> {
    const { parts } = this.reading!;
    this.reading = undefined;
    let bytes = 0;
    const spans = parts.map(([, length]) => [bytes, (bytes += length)]);
    const [size, usage] = [4 * pooledSize(bytes / 4), GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST];
    const spare = this.spareStaging.findIndex((buffer) => buffer.size === size);
    const staging =
      spare < 0 ? this.gpu.createBuffer({ size, usage }) : this.spareStaging.splice(spare, 1)[0];
    parts.forEach(([from, length], i) =>
      this.betweenPasses().copyBufferToBuffer(...this.use(from), staging, spans[i][0], length),
    );
    await this.finish(() => staging.mapAsync(GPUMapMode.READ, 0, bytes));
    const mapped = staging.getMappedRange(0, bytes);
    const values = spans.map(([from, to]) => new Float32Array(mapped.slice(from, to)));
    staging.unmap();
    this.spareStaging.push(staging);
    return values;
  }

  /** WebGPU skips a command that fails, as when memory runs out, and leaves stale numbers in its outputs. */
  private async checkErrors(): Promise<void> {
    const errors = ERROR_KINDS.map(() => this.gpu.popErrorScope());
    for (const kind of ERROR_KINDS) this.gpu.pushErrorScope(kind);
    const error = (await Promise.all(errors)).find(Boolean);
    if (error) throw new Error(error.message);
  }

  /** Sends the work and waits, though not past a loss. Once anything has failed, no number can be trusted. */
  private async finish(wait: () => Promise<unknown>): Promise<void> {
    const { signal } = this.loss;
    signal.throwIfAborted();
    this.send();
    await new Promise<void>((resolve) => {
      const done = (): void => resolve(signal.removeEventListener("abort", done));
      signal.addEventListener("abort", done);
      Promise.all([wait(), this.checkErrors()])
        .catch((error: Error) => this.dispose(error.message))
        .finally(done);
    });
    signal.throwIfAborted();
  }
}

/** An adapter gives one device only, so each language model asks for its own. */
export async function openForLanguageModel(shardBytes?: number): Promise<Device> {
  const adapter = await globalThis.navigator?.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new DeviceLostError("WebGPU offers none any more.");
  return GpuDevice.open(adapter, [...shadersOf(CALLED_BY.language), ...MATRIX_SHADERS], shardBytes);
}
