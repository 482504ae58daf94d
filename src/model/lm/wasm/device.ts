/** The routines on WASM with SIMD, in a memory that all threads share. TensorFlow.js's own heap cannot be shared. */
import type { StoredTensor } from "../contract";
import { bytesOf, DTYPES, roundUp, ROUTINES } from "../routines";
import type { ArgumentsOf, Buffer, Device, Matrix, Product, RoutineName } from "../routines";
import { KERNELS_BASE64 } from "./kernels.generated";
import { CONTROL_BYTES, MAX_TASKS, Threads, usableThreads, type Task } from "./threads";

const PAGE_BYTES = 2 ** 16;
const MAX_PAGES = 2 ** 16;
/** As in `assembly/packing.ts`. */
const BLOCK = 16;
/** A task of fewer multiplications than this is not worth waking a thread for. */
const SMALLEST_TASK = 2 ** 18;
const TASKS_A_THREAD = 8;

/** The floats that so many packed rows take. */
const packedSize = (rows: number, width: number): number => rows * (Math.ceil(width / BLOCK) + width / 2);

interface PackedMatrix extends Matrix {
  readonly packed: Buffer;
}

class WasmDevice implements Device {
  readonly memory = new WebAssembly.Memory({ initial: 2, maximum: MAX_PAGES, shared: true });
  pool!: Threads;
  private end = CONTROL_BYTES;
  private staging = { buffer: 0 as Buffer, count: 0 };

  get threads(): number {
    return this.pool.count;
  }

  allocate(count: number): Buffer {
    const end = this.end + roundUp(4 * count, 64);
    const missing = Math.ceil((end - this.memory.buffer.byteLength) / PAGE_BYTES);
    try {
      // Each growth interrupts every thread, and pages cost nothing until they are touched.
      if (missing > 0)
        this.memory.grow(Math.max(missing, Math.min(256, MAX_PAGES - Math.ceil(end / PAGE_BYTES))));
    } catch (cause) {
      throw new Error(
        `There is too little memory for this model: WASM was refused ${(end / 1e9).toFixed(1)} GB.`,
        { cause },
      );
    }
    const buffer = this.end as Buffer;
    this.end = end;
    return buffer;
  }

  write(buffer: Buffer, values: Float32Array | Int32Array | Uint8Array): void {
    const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    new Uint8Array(this.memory.buffer, buffer, bytes.length).set(bytes);
  }

  clear(buffer: Buffer, count: number): void {
    new Float32Array(this.memory.buffer, buffer, count).fill(0);
  }

  async read(parts: readonly (readonly [Buffer, number])[]): Promise<Float32Array[]> {
    return parts.map(([buffer, count]) => new Float32Array(this.memory.buffer, buffer, count).slice());
  }

  matrix(outputs: number, inputs: number, dtype: StoredTensor["dtype"]): PackedMatrix {
    const packed = this.allocate(packedSize(outputs, inputs));
    let transposed: PackedMatrix | undefined;
    return {
      outputs,
      inputs,
      packed,
      fill: (first, bytes) => {
        const stored = this.stage(bytes.length / 4);
        this.write(stored, bytes);
        const rows = bytes.length / bytesOf(dtype) / inputs;
        this.run("packWeights", rows, 8 * inputs, [packed, stored, DTYPES.indexOf(dtype), first, inputs]);
      },
      embed: (out, tokens, rows) => this.run("embed", rows, 16 * inputs, [out, packed, tokens, inputs]),
      multiplyBack: (dx, dy, rows) => {
        if (!transposed) {
          transposed = this.matrix(inputs, outputs, dtype);
          this.run("packTransposed", inputs, 16 * outputs, [transposed.packed, packed, outputs, inputs]);
        }
        this.multiply(dy, rows, [{ y: dx, matrix: transposed, add: true }]);
      },
    };
  }

  multiply(x: Buffer, rows: number, products: readonly Product[]): void {
    const { inputs } = products[0].matrix;
    const panels = Math.ceil(rows / 4);
    const packedRows = this.stage(packedSize(4 * panels, inputs));
    this.run("packRows", panels, 16 * inputs, [packedRows, x, rows, inputs]);
    const tasks = products.flatMap(({ y, matrix, add }) => {
      const { packed, outputs } = matrix as PackedMatrix;
      return this.split("product", outputs / 8, 16 * panels * inputs, [
        y,
        packedRows,
        packed,
        rows,
        outputs,
        inputs,
        add ? 1 : 0,
      ]);
    });
    this.pool.run(tasks);
  }

  call<Name extends RoutineName>(name: Name, items: number, cost: number, args: ArgumentsOf<Name>): void {
    this.run(
      name,
      items,
      cost,
      Object.keys(ROUTINES[name]).map((key) => args[key as keyof typeof args]),
    );
  }

  async settle(): Promise<void> {}

  dispose(): void {
    this.pool.stop();
  }

  private run(name: string, items: number, cost: number, args: readonly number[]): void {
    this.pool.run(this.split(name, items, cost, args));
  }

  /** No item's result depends on its task, so the number of threads changes no bit. */
  private split(name: string, items: number, cost: number, args: readonly number[]): Task[] {
    const most = this.threads === 1 ? 1 : Math.min(TASKS_A_THREAD * this.threads, MAX_TASKS / 4);
    const count = Math.min(items, most, Math.ceil((items * cost) / SMALLEST_TASK));
    const edge = (i: number): number => Math.floor((i * items) / count);
    return Array.from({ length: count }, (_, i) => [name, edge(i), edge(i + 1), ...args]);
  }

  /** Room that lasts until it is next asked for. */
  private stage(count: number): Buffer {
    if (count > this.staging.count) this.staging = { buffer: this.allocate(2 * count), count: 2 * count };
    return this.staging.buffer;
  }
}

let compiled: Promise<WebAssembly.Module> | undefined;

/** `scratchSize` is how many floats each thread needs for itself. */
export async function openWasm(scratchSize: number, threads?: number): Promise<Device> {
  compiled ??= WebAssembly.compile(
    Uint8Array.from(atob(KERNELS_BASE64), (character) => character.charCodeAt(0)),
  );
  const device = new WasmDevice();
  const scratches = Array.from({ length: usableThreads(threads) }, () => device.allocate(scratchSize));
  device.pool = await Threads.start(await compiled, device.memory, scratches);
  return device;
}
