import { roundUp, type Device, type Matrix, type Product } from "../device/device";
import { linear } from "../device/linear";
import type { Pointer } from "../device/routines";
import { bytesOf, DTYPES, type Dtype } from "../device/stored";
import type { Threads } from "./threads";

/** As in `assembly/packing.ts`. */
const BLOCK = 192;

/** The floats that so many packed rows take. */
const packedSize = (rows: number, width: number): number => rows * (Math.ceil(width / BLOCK) + width / 2);

/** A frozen matrix as 16-bit integers, whose products are about twice as fast as those of floats. */
export class PackedMatrix implements Matrix {
  private readonly packed: Pointer;
  private transposed?: PackedMatrix;

  constructor(
    private readonly device: Device,
    private readonly threads: Threads,
    readonly outputs: number,
    readonly inputs: number,
    private readonly dtype: Dtype,
  ) {
    this.packed = device.allocate(packedSize(outputs, inputs));
  }

  fill(first: number, bytes: Uint8Array): void {
    const { device, inputs, dtype } = this;
    const endScope = device.beginScope();
    const stored = device.temporary(bytes.length / 4);
    device.write(stored, bytes);
    const rows = bytes.length / bytesOf(dtype) / inputs;
    this.threads.run("packWeights", rows, [this.packed, stored, DTYPES.indexOf(dtype), first, inputs]);
    endScope();
  }

  embed(rows: number, out: Pointer, tokens: Pointer): void {
    this.threads.run("embed", rows, [out, this.packed, tokens, this.inputs]);
  }

  multiply({ rows, y, x, norm, bias, lowRank, add = false, gated }: Product): void {
    const { device, threads, outputs, inputs } = this;
    const endScope = device.beginScope();
    const read = norm ? device.temporary(rows * inputs) : x;
    if (norm) device.run.normalise(rows, read, x, norm.gain, inputs, norm.epsilon);
    const padded = roundUp(rows, 4);
    const packedRows = device.temporary(packedSize(padded, inputs));
    const to = gated ? device.temporary(rows * outputs) : y;
    threads.run("packRows", padded / 4, [packedRows, read, rows, inputs]);
    threads.run("product", outputs / 8, [to, packedRows, this.packed, rows, outputs, inputs, Number(add)]);
    if (bias) device.run.gather(rows, to, bias, 0, outputs, 0, 1);
    if (lowRank) {
      const [on, [a, b]] = [{ device, weights: lowRank.weights }, lowRank.pair];
      linear(on, b, linear(on, a, read, rows), rows, { to, add: true });
    }
    if (gated) device.run.swiglu(rows, y, to, outputs / 2);
    endScope();
  }

  multiplyBackward(rows: number, dx: Pointer, dy: Pointer): void {
    const { device, threads, outputs, inputs } = this;
    if (!this.transposed) {
      this.transposed = new PackedMatrix(device, threads, inputs, outputs, this.dtype);
      threads.run("packTransposed", inputs, [this.transposed.packed, this.packed, outputs, inputs]);
    }
    this.transposed.multiply({ rows, y: dx, x: dy, add: true });
  }
}
