import type { StoreApi } from "zustand/vanilla";
import type { LabState } from "./types";

/** Keeps the screen on while training plays. The browser drops the lock whenever the page is hidden. */
export function holdWakeLock(store: StoreApi<LabState>): void {
  let held: Promise<WakeLockSentinel | undefined> | undefined;

  function update(): void {
    const wanted = store.getState().status === "playing" && !document.hidden;
    if (wanted) {
      // It is refused in battery-saving modes, and absent on plain http.
      held ??= navigator.wakeLock?.request("screen").catch(() => undefined);
    } else {
      void held?.then((lock) => lock?.release());
      held = undefined;
    }
  }

  store.subscribe(update);
  document.addEventListener("visibilitychange", update);
}
