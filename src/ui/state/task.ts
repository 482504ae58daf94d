/** Long work in the page, such as training, a sweep or a download. The screen stays on while there is any. */
import type { StoreApi } from "zustand/vanilla";
import type { LabState } from "./types";

/** Keeps the screen on until `signal` aborts. The browser drops the lock whenever the page is hidden. */
function keepAwake(signal: AbortSignal): void {
  let held: Promise<WakeLockSentinel | undefined> | undefined;
  function update(): void {
    void held?.then((lock) => lock?.release());
    const isWanted = !signal.aborted && !document.hidden;
    // It is refused in battery-saving modes, and absent on plain http.
    held = isWanted ? navigator.wakeLock?.request("screen").catch(() => undefined) : undefined;
  }
  update();
  signal.addEventListener("abort", update);
  document.addEventListener("visibilitychange", update, { signal });
}

/** One piece of long work at a time. */
export class Task {
  private stopper?: AbortController;

  get running(): boolean {
    return this.stopper !== undefined;
  }

  /** Stops any work before it, which learns of that through its own `signal`. */
  async run<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    this.stop();
    const [stopper, awake] = [new AbortController(), new AbortController()];
    this.stopper = stopper;
    keepAwake(awake.signal);
    try {
      return await work(stopper.signal);
    } finally {
      awake.abort();
      if (this.stopper === stopper) this.stopper = undefined;
    }
  }

  stop(): void {
    this.stopper?.abort();
  }
}

export function keepAwakeWhilePlaying(store: StoreApi<LabState>): void {
  const playing = new Task();
  store.subscribe(({ status }, before) => {
    if (status !== "playing") playing.stop();
    else if (before.status !== status)
      void playing.run((signal) => new Promise((stopped) => signal.addEventListener("abort", stopped)));
  });
}
