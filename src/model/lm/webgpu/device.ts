/** The routines on WebGPU. Work is recorded as it is asked for, and sent when its result or its buffers are needed. */
import { DeviceLostError, ErrorWatch } from "../../webgpu/errors";
import type { StoredTensor } from "../contract";
import { bytesOf, DTYPES, roundUp } from "../routines";
import type { Buffer, Device, Matrix, Product } from "../routines";
import { GRID, isBuffer, SHADERS, TILE, type ShaderName } from "./shaders";

/** A matrix is split by rows, since a vocabulary's can be larger than WebGPU lets one binding be. */
const SHARD_BYTES = 64 * 2 ** 20;
/** Each dispatch that waits has so many bytes for its numbers. */
const SLOT_BYTES = 256;
const SLOTS = 512;

type Arguments = Readonly<Record<string, number>>;

interface ShardedMatrix extends Matrix {
  readonly shards: readonly Arguments[];
}

const tiles = (rows: number, columns: number): number => Math.ceil(rows / TILE) * Math.ceil(columns / TILE);

class GpuDevice implements Device {
  readonly threads = 1;
  private readonly buffers: GPUBuffer[] = [];
  private readonly numbers = new DataView(new ArrayBuffer(SLOTS * SLOT_BYTES));
  private readonly uniforms: GPUBuffer;
  private readonly errors: ErrorWatch;
  private encoder?: GPUCommandEncoder;
  private pass?: GPUComputePassEncoder;
  private slots = 0;
  private lost?: DeviceLostError;
  /** The buffers of the work that has not been sent. A write would overtake that work. */
  private readonly inUse = new Set<number>();

  constructor(
    private readonly gpu: GPUDevice,
    private readonly pipelines: Readonly<Record<ShaderName, GPUComputePipeline>>,
    private readonly shardBytes: number,
  ) {
    this.errors = new ErrorWatch(gpu);
    const usage = GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST;
    this.uniforms = gpu.createBuffer({ size: SLOTS * SLOT_BYTES, usage });
  }

  allocate(count: number): Buffer {
    const usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST;
    return (this.buffers.push(this.gpu.createBuffer({ size: roundUp(4 * count, 16), usage })) - 1) as Buffer;
  }

  write(buffer: Buffer, values: Float32Array | Int32Array | Uint8Array, atByte = 0): void {
    if (this.inUse.has(buffer)) this.send();
    this.gpu.queue.writeBuffer(this.buffers[buffer], atByte, values as Uint8Array<ArrayBuffer>);
  }

  clear(buffer: Buffer, count: number): void {
    this.inUse.add(buffer);
    this.betweenPasses().clearBuffer(this.buffers[buffer], 0, 4 * count);
  }

  async read(parts: readonly (readonly [Buffer, number])[]): Promise<Float32Array[]> {
    let size = 0;
    const spans = parts.map(([, count]) => [size, (size += 4 * count)]);
    const staging = this.gpu.createBuffer({ size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
    spans.forEach(([from, to], i) =>
      this.betweenPasses().copyBufferToBuffer(this.buffers[parts[i][0]], 0, staging, from, to - from),
    );
    await this.finish(() => staging.mapAsync(GPUMapMode.READ));
    const mapped = staging.getMappedRange();
    const values = spans.map(([from, to]) => new Float32Array(mapped.slice(from, to)));
    staging.destroy();
    return values;
  }

  matrix(outputs: number, inputs: number, dtype: StoredTensor["dtype"]): ShardedMatrix {
    const rowBytes = inputs * bytesOf(dtype);
    const most = Math.ceil(this.shardBytes / rowBytes);
    const shards = Array.from({ length: Math.ceil(outputs / most) }, (_, shard) => {
      const [first, count] = [shard * most, Math.min(most, outputs - shard * most)];
      const stored = this.allocate((count * rowBytes) / 4);
      return { stored, dtype: DTYPES.indexOf(dtype), first, count, inputs, outputs };
    });
    return {
      outputs,
      inputs,
      shards,
      fill: (row, bytes) => {
        for (const { stored, first, count } of shards) {
          const [from, to] = [Math.max(row, first), Math.min(row + bytes.length / rowBytes, first + count)];
          if (from >= to) continue;
          const own = bytes.subarray((from - row) * rowBytes, (to - row) * rowBytes);
          this.write(stored, own, (from - first) * rowBytes);
        }
      },
      embed: (out, tokens, rows) => {
        for (const shard of shards) this.dispatch("embed", rows, { ...shard, out, tokens });
      },
      multiplyBack: (dx, dy, rows) => {
        for (const shard of shards)
          this.dispatch("multiplyBack", tiles(rows, inputs), { ...shard, dx, dy, rows });
      },
    };
  }

  multiply(x: Buffer, rows: number, products: readonly Product[]): void {
    for (const { y, matrix, add } of products)
      for (const shard of (matrix as ShardedMatrix).shards)
        this.dispatch("multiply", tiles(rows, shard.count), { ...shard, y, x, rows, add: add ? 1 : 0 });
  }

  call(name: ShaderName, items: number, _cost: number, args: object): void {
    this.dispatch(name, items, args as Arguments);
  }

  settle(): Promise<void> {
    return this.finish(() => this.gpu.queue.onSubmittedWorkDone());
  }

  dispose(): void {
    this.gpu.destroy();
  }

  private dispatch(name: ShaderName, items: number, args: Arguments): void {
    if (this.slots === SLOTS) this.send();
    const offset = SLOT_BYTES * this.slots++;
    const resources: GPUBufferBinding[] = [{ buffer: this.uniforms, offset, size: SLOT_BYTES }];
    let at = offset;
    this.numbers.setInt32(at, items, true);
    for (const [key, kind] of Object.entries(SHADERS[name].signature)) {
      if (isBuffer(kind)) {
        this.inUse.add(args[key]);
        resources.push({ buffer: this.buffers[args[key]] });
      } else this.numbers[kind === "int" ? "setInt32" : "setFloat32"]((at += 4), args[key], true);
    }
    const pipeline = this.pipelines[name];
    const entries = resources.map((resource, binding) => ({ binding, resource }));
    this.pass ??= this.betweenPasses().beginComputePass();
    this.pass.setPipeline(pipeline);
    this.pass.setBindGroup(0, this.gpu.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    this.pass.dispatchWorkgroups(Math.min(items, GRID), Math.ceil(items / GRID));
  }

  private betweenPasses(): GPUCommandEncoder {
    this.pass?.end();
    this.pass = undefined;
    return (this.encoder ??= this.gpu.createCommandEncoder());
  }

  private send(): void {
    this.gpu.queue.writeBuffer(this.uniforms, 0, this.numbers.buffer, 0, SLOT_BYTES * this.slots);
    this.gpu.queue.submit([this.betweenPasses().finish()]);
    this.encoder = undefined;
    this.slots = 0;
    this.inUse.clear();
  }

  /** Sends the work and waits. Once anything has failed, no number from this device can be trusted. */
  private async finish(wait: () => Promise<unknown>): Promise<void> {
    this.send();
    await Promise.all([this.errors.check(), wait()]).catch((error: Error) => this.lose(error.message));
    if (this.lost) throw this.lost;
  }

  lose(why: string): void {
    this.lost ??= new DeviceLostError(why);
    this.gpu.destroy();
  }
}

/** `shardBytes` is for the check, whose matrices are small. */
export async function openGpu(shardBytes = SHARD_BYTES): Promise<Device> {
  const adapter = await globalThis.navigator?.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new DeviceLostError("The browser offers none any more.");
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  const gpu = await adapter.requestDevice({ requiredLimits: { maxBufferSize, maxStorageBufferBindingSize } });
  const pipelines = Object.entries(SHADERS).map(async ([label, { code }]) => {
    const compute = { module: gpu.createShaderModule({ label, code }), entryPoint: "main" };
    return [label, await gpu.createComputePipelineAsync({ label, layout: "auto", compute })];
  });
  const device = new GpuDevice(gpu, Object.fromEntries(await Promise.all(pipelines)), shardBytes);
  void gpu.lost.then(({ message }) => device.lose(message));
  return device;
}
