/** The memory of one call of the network, and the pace at which it works through its pieces. */
import type { Device } from "../device/device";
import type { Pointer } from "../device/routines";
import type { Pacing } from "./contract";

/** Fewer multiplications than this are not worth a pause. */
const LEAST_BETWEEN_PAUSES = 1e9;

export class Workspace {
  multiplications = 0;
  private pacing: Pacing = {};
  private sincePause = 0;

  constructor(readonly device: Device) {}

  integers(values: readonly number[]): Pointer {
    return this.device.upload(new Int32Array(values));
  }

  /** Rows of a table, in new memory. */
  gather(table: Pointer, indices: Pointer, rows: number, width: number): Pointer {
    const out = this.device.temporary(rows * width);
    this.device.run.gather(rows, out, table, indices, width, width, 0);
    return out;
  }

  async scope<Result>(work: () => Promise<Result>): Promise<Result> {
    const endScope = this.device.beginScope();
    try {
      return await work();
    } finally {
      endScope();
    }
  }

  /** The scope of one call of the network. */
  paced<Result>(pacing: Pacing, work: () => Promise<Result>): Promise<Result> {
    this.pacing = pacing;
    return this.scope(() => this.pause().then(work));
  }

  /** Does work of about `cost` multiplications, after a chance to pause if one is due. */
  async piece<Result>(cost: number, work: () => Result): Promise<Result> {
    if (this.sincePause + cost > this.device.backlog) await this.device.settle().then(() => this.pause());
    this.sincePause += cost;
    this.multiplications += cost;
    return work();
  }

  /** In one read-back. That leaves the device idle, so a pause then costs no wait. */
  async read(...parts: [from: Pointer, count: number][]): Promise<Float32Array[]> {
    const values = await Promise.all(parts.map((part) => this.device.read(...part)));
    if (this.sincePause > LEAST_BETWEEN_PAUSES) await this.pause();
    return values;
  }

  private async pause(): Promise<void> {
    this.sincePause = 0;
    await this.pacing.between?.();
  }
}
