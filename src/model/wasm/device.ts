/** The routines on the processor, in WASM with SIMD. */
import { Device, roundUp, type Matrix } from "../device/device";
import { at, routinesBy, type Pointer } from "../device/routines";
import type { Dtype } from "../device/stored";
import { SHARED_BASE64, UNSHARED_BASE64 } from "./kernels.generated";
import { PackedMatrix } from "./matrix";
import { CONTROL_BYTES, Threads } from "./threads";

const PAGE_BYTES = 2 ** 16;
const MAX_PAGES = 2 ** 16;

abstract class WasmDevice extends Device {
  threads!: Threads;
  /** One core does so many in about a twentieth of a second. */
  readonly backlog = 2e9;
  readonly copiesCheaply = true;
  // The product of floats takes four rows at a time.
  readonly run = routinesBy((name, items, args) =>
    this.threads.run(name, items, args, name === "matmul" ? 4 : 1),
  );

  constructor(protected readonly memory: WebAssembly.Memory) {
    super();
  }

  /** `scratchSize` is how many floats each thread needs for itself. */
  async start(base64: string, threads: number, scratchSize: number): Promise<this> {
    const module = await WebAssembly.compile(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0)));
    const scratches = Array.from({ length: threads }, () => this.allocate(scratchSize));
    this.threads = await Threads.start(module, this.memory, scratches);
    return this;
  }

  matrix(outputs: number, inputs: number, dtype: Dtype): Matrix {
    return new PackedMatrix(this, this.threads, outputs, inputs, dtype);
  }

  write(to: Pointer, { buffer, byteOffset, byteLength }: Float32Array | Int32Array | Uint8Array): void {
    new Uint8Array(this.memory.buffer).set(new Uint8Array(buffer, byteOffset, byteLength), to);
  }

  clear(to: Pointer, count: number): void {
    new Uint8Array(this.memory.buffer).fill(0, to, at(to, count));
  }

  copy(to: Pointer, from: Pointer, count: number): void {
    new Uint8Array(this.memory.buffer).copyWithin(to, from, at(from, count));
  }

  async read(from: Pointer, count: number): Promise<Float32Array> {
    return new Float32Array(this.memory.buffer, from, count).slice();
  }

  async settle(): Promise<void> {}

  dispose(): void {
    this.threads.stop();
  }
}

/** The parts that we use of the Emscripten module behind TensorFlow.js's WASM backend. */
export interface Heap {
  readonly asm: { readonly memory: WebAssembly.Memory };
  _malloc(bytes: number): number;
  _free(pointer: number): void;
}

class HeapDevice extends WasmDevice {
  constructor(private readonly heap: Heap) {
    super(heap.asm.memory);
  }

  allocate(count: number): Pointer {
    const pointer = this.heap._malloc(4 * Math.max(count, 1)) >>> 0;
    if (pointer === 0) throw new Error("The WASM heap is out of memory.");
    return pointer as Pointer;
  }

  protected override borrow(count: number): Pointer {
    return this.allocate(count);
  }

  protected override giveBack(pointer: Pointer): void {
    this.heap._free(pointer);
  }
}

class SharedDevice extends WasmDevice {
  private end = CONTROL_BYTES;

  allocate(count: number): Pointer {
    const end = this.end + roundUp(4 * count, 64);
    const missing = Math.ceil((end - this.memory.buffer.byteLength) / PAGE_BYTES);
    try {
      // Each growth interrupts every thread, and pages cost nothing until they are touched.
      if (missing > 0)
        this.memory.grow(Math.max(missing, Math.min(256, MAX_PAGES - Math.ceil(end / PAGE_BYTES))));
    } catch (cause) {
      const message = `There is too little memory for this model: WASM was refused ${(end / 1e9).toFixed(1)} GB.`;
      throw new Error(message, { cause });
    }
    const pointer = this.end as Pointer;
    this.end = end;
    return pointer;
  }
}

/** One thread, working in place on TensorFlow.js's tensors. Its scratch space holds any small transformer's context. */
export function openOnHeap(heap: Heap): Promise<Device> {
  return new HeapDevice(heap).start(UNSHARED_BASE64, 1, 2 ** 16);
}

let prepare: (() => void) | undefined;

/** `job` is run before the routines are first compiled for a language model. */
export function beforeFirstShared(job: () => void): void {
  prepare = job;
}

/** Threads on a memory of their own, since TensorFlow.js's cannot be shared. */
export function openShared(scratchSize: number, threads: number): Promise<Device> {
  prepare?.();
  prepare = undefined;
  const memory = new WebAssembly.Memory({ initial: 2, maximum: MAX_PAGES, shared: true });
  return new SharedDevice(memory).start(SHARED_BASE64, threads, scratchSize);
}
