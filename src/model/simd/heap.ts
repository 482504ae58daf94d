import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import { at, type Pointer, type Routines, type WASM_SIGNATURES } from "../signatures";
import { KERNELS_BASE64 } from "./kernels.generated";

/** The exports of `assembly/`. */
type SimdRoutines = Routines &
  Routines<typeof WASM_SIGNATURES> & { dot(x: Pointer, y: Pointer, count: number): number };

/** The parts that we use of the Emscripten module behind the backend. */
interface WasmModule {
  readonly asm: { readonly memory: WebAssembly.Memory };
  readonly HEAPU8: Uint8Array;
  _malloc(bytes: number): Pointer;
  _free(pointer: Pointer): void;
}

const PANEL_FLOATS = 128 * 8;

/** Our SIMD routines, working directly on the tensors of TensorFlow.js's WASM backend, with no copies. */
export class Heap {
  readonly routines: SimdRoutines;
  private temporaries: Pointer[] = [];

  private constructor(
    private readonly backend: BackendWasm,
    private readonly wasm: WasmModule,
    exports: WebAssembly.Exports,
  ) {
    // The product takes its scratch space as a last argument.
    const [product, panel] = [exports.matmul as CallableFunction, wasm._malloc(4 * PANEL_FLOATS)];
    this.routines = { ...(exports as unknown as SimdRoutines), matmul: (...args) => product(...args, panel) };
  }

  /** Instantiates the routines on the memory of the active backend, which must be `wasm`. */
  static async attach(): Promise<Heap> {
    const backend = tf.backend() as BackendWasm;
    const wasm = backend.wasm as unknown as WasmModule;
    const bytes = Uint8Array.from(atob(KERNELS_BASE64), (character) => character.charCodeAt(0));
    const { instance } = await WebAssembly.instantiate(bytes, { env: { memory: wasm.asm.memory } });
    return new Heap(backend, wasm, instance.exports);
  }

  pointer(tensor: tf.TensorInfo): Pointer {
    return this.backend.getMemoryOffset(tensor.dataId) as Pointer;
  }

  /** A new float tensor for a kernel to return. Its contents are arbitrary. */
  output(shape: number[]): tf.TensorInfo {
    return this.backend.makeOutput(shape, "float32");
  }

  /** Room for `count` floats or integers, until the kernel returns. Its contents are arbitrary. */
  temporary(count: number): Pointer {
    const pointer = (this.wasm._malloc(4 * Math.max(count, 1)) >>> 0) as Pointer;
    if (pointer === 0) throw new Error("The WASM heap is out of memory.");
    this.temporaries.push(pointer);
    return pointer;
  }

  /** A view that lasts until the next allocation, which may move the heap. */
  floats(pointer: Pointer, count: number): Float32Array {
    return new Float32Array(this.wasm.HEAPU8.buffer, pointer, count);
  }

  integers(pointer: Pointer, count: number): Int32Array {
    return new Int32Array(this.wasm.HEAPU8.buffer, pointer, count);
  }

  zero(pointer: Pointer, count: number): Pointer {
    this.wasm.HEAPU8.fill(0, pointer, at(pointer, count));
    return pointer;
  }

  copy(to: Pointer, from: Pointer, count: number): Pointer {
    this.wasm.HEAPU8.copyWithin(to, from, at(from, count));
    return to;
  }

  /** Registers a TensorFlow.js kernel for the WASM backend. Its temporaries are freed when it returns. */
  register<Inputs extends Record<keyof Inputs, tf.TensorInfo>, Attributes>(
    kernelName: string,
    run: (inputs: Inputs, attributes: Attributes) => tf.TensorInfo | tf.TensorInfo[],
  ): void {
    const kernelFunc: tf.KernelFunc = ({ inputs, attrs }) => {
      try {
        return run(inputs as Inputs, attrs as Attributes);
      } finally {
        for (const pointer of this.temporaries.splice(0)) this.wasm._free(pointer);
      }
    };
    tf.registerKernel({ kernelName, backendName: "wasm", kernelFunc });
  }
}
