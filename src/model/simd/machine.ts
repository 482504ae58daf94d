import * as tf from "@tensorflow/tfjs-core";
import { RUN_PROGRAM, type Machine, type ProgramAttributes, type ProgramInputs } from "../machine";
import type { Heap } from "./heap";

/** Lets programs run on the SIMD routines, in the WASM backend's heap. */
export function registerMachine(heap: Heap): void {
  const machine: Machine = {
    ...heap.routines,
    temporary: (count) => heap.temporary(count),
    zeros: (count) => heap.zero(heap.temporary(count), count),
    upload(values) {
      const pointer = heap.temporary(values.length);
      heap[values instanceof Int32Array ? "integers" : "floats"](pointer, values.length).set(values);
      return pointer;
    },
  };
  heap.register<ProgramInputs, ProgramAttributes>(RUN_PROGRAM, ({ weights }, { shape, program }) => {
    const output = heap.output(shape);
    program(machine, heap.pointer(weights), heap.zero(heap.pointer(output), tf.util.sizeFromShape(shape)));
    return output;
  });
}
