/** The GPU is gone, and with it every tensor. Training can go on from a checkpoint, on WASM. */
export class DeviceLostError extends Error {
  override name = "DeviceLostError";

  constructor(why: string) {
    super(`The GPU device was lost. ${why}`.trim());
  }
}

const KINDS = ["validation", "out-of-memory", "internal"] as const;

/** WebGPU skips a command that fails, as when memory runs out, and leaves stale numbers in its outputs. */
export class ErrorWatch {
  constructor(private readonly device: GPUDevice) {
    for (const kind of KINDS) device.pushErrorScope(kind);
  }

  /** Throws if any command has failed since the last check. */
  async check(): Promise<void> {
    const errors = KINDS.map(() => this.device.popErrorScope());
    for (const kind of KINDS) this.device.pushErrorScope(kind);
    const error = (await Promise.all(errors)).find(Boolean);
    if (error) throw new Error(error.message);
  }
}
