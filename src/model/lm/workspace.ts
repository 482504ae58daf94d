/** A device's temporary buffers, and the pace at which one call works through its pieces. */
import * as tf from "@tensorflow/tfjs-core";
import { runKernel } from "../optimiser";
import type { Pacing } from "./contract";
import { roundUp, type Buffer, type Device } from "./routines";

const RUN_PIECE = "RunLanguageModelPiece";
for (const backendName of ["wasm", "webgpu"]) {
  const kernelFunc: tf.KernelFunc = ({ attrs }) => {
    (attrs as unknown as { piece(): void }).piece();
    return [];
  };
  tf.registerKernel({ kernelName: RUN_PIECE, backendName, kernelFunc });
}

/** One core does so many multiplications in about a twentieth of a second. */
const BETWEEN_PAUSES = 2e9;

export class Workspace {
  multiplications = 0;
  /** Spare buffers by their size, which is a power of two, so that they stay few however the batches vary. */
  private readonly spare = new Map<number, Buffer[]>();
  private readonly taken: [Buffer, size: number][] = [];
  private pacing: Pacing = {};
  private sincePause = 0;

  constructor(readonly device: Device) {}

  /** Its contents are arbitrary, and it lasts until the scope ends. */
  floats(count: number): Buffer {
    const size = 2 ** Math.ceil(Math.log2(Math.max(count, 64)));
    if (!this.spare.has(size)) this.spare.set(size, []);
    const buffer = this.spare.get(size)!.pop() ?? this.device.allocate(size);
    this.taken.push([buffer, size]);
    return buffer;
  }

  /** A product may write to these. */
  rows(rows: number, width: number): Buffer {
    return this.floats(roundUp(rows, 4) * width);
  }

  zeros(rows: number, width: number): Buffer {
    const buffer = this.rows(rows, width);
    this.device.clear(buffer, roundUp(rows, 4) * width);
    return buffer;
  }

  upload(values: Float32Array | Int32Array): Buffer {
    const buffer = this.floats(values.length);
    this.device.write(buffer, values);
    return buffer;
  }

  integers(values: ArrayLike<number>): Buffer {
    return this.upload(Int32Array.from(values));
  }

  async scope<Result>(work: () => Promise<Result>): Promise<Result> {
    const mark = this.taken.length;
    try {
      return await work();
    } finally {
      for (const [buffer, size] of this.taken.splice(mark).reverse()) this.spare.get(size)!.push(buffer);
    }
  }

  /** The scope of one call of the network. */
  paced<Result>(pacing: Pacing, work: () => Promise<Result>): Promise<Result> {
    this.pacing = pacing;
    this.sincePause = Infinity;
    return this.scope(work);
  }

  /** Runs about `cost` multiplications as one TensorFlow.js kernel, after a chance to pause if one is due. */
  async piece<Result>(cost: number, work: () => Result): Promise<Result> {
    if (this.sincePause + cost > BETWEEN_PAUSES && this.pacing.between) {
      await this.device.settle();
      await this.pacing.between();
      this.sincePause = 0;
    }
    this.sincePause += cost;
    this.multiplications += cost;
    let result!: Result;
    runKernel(RUN_PIECE, {}, { piece: () => (result = work()) });
    return result;
  }
}
