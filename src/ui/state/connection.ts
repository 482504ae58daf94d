import type { Opened, Trainer } from "../../messages";
import type { Platform, Spawned } from "./platform";

/** The worker was given up on purpose: its arm was removed, another run began, or its loading was paused. */
export class ClosedError extends Error {}

export class WorkerDiedError extends Error {}

type Send = <T>(request: (trainer: Trainer) => Promise<T>) => Promise<T>;

/** One worker's life. Unlike a bare call to a worker, each call here settles even if the worker is gone. */
export class Connection {
  readonly opened: Promise<Opened>;
  isOpen = false;
  private readonly worker: Spawned;
  private readonly inFlight = new Set<(error: Error) => void>();
  private end?: Error;

  /** `open` decides when the worker gets its runs, and sends them. */
  constructor(platform: Platform, open: (send: Send) => Promise<Opened>) {
    this.worker = platform.spawn();
    void this.worker.died.then(() => this.close(new WorkerDiedError("The training worker keeps stopping.")));
    this.opened = new Promise((resolve, reject) => {
      this.inFlight.add(reject);
      open((request) => this.send(request)).then(resolve, reject);
    });
    // The failure is met by the first call, which may come later.
    this.opened.then(() => (this.isOpen = true)).catch(() => undefined);
  }

  async call<T>(request: (trainer: Trainer) => Promise<T>): Promise<T> {
    await this.opened;
    return this.send(request);
  }

  close(reason: Error): void {
    this.end ??= reason;
    this.worker.terminate();
    for (const reject of this.inFlight) reject(this.end);
  }

  private send<T>(request: (trainer: Trainer) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.end) return reject(this.end);
      this.inFlight.add(reject);
      request(this.worker.trainer)
        .then(resolve, reject)
        .finally(() => this.inFlight.delete(reject));
    });
  }
}
