import { createStore, type StoreApi } from "zustand/vanilla";
import type { Lab } from "./createLab";

/** Every tab shares this Web Lock, so that they can be counted. */
const TAB_LOCK = "collapse-lab-tab";

interface Offline {
  /** Whether the browser holds all of the lab's files. */
  readonly ready?: boolean;
  /** A new version. It takes over only through `update`, or once every tab has closed. */
  readonly waiting?: ServiceWorker;
}

export const offline: StoreApi<Offline> = createStore(() => ({}));

/** Reloads into the new version. That deletes the old one's files, so it gives false while another tab needs them. */
export async function update(): Promise<boolean> {
  const { held = [] } = await navigator.locks.query();
  if (held.filter(({ name }) => name === TAB_LOCK).length > 1) return false;
  navigator.serviceWorker.addEventListener("controllerchange", () => location.reload());
  offline.getState().waiting?.postMessage({ type: "SKIP_WAITING" });
  return true;
}

async function register(onInstalled: () => void): Promise<void> {
  const { serviceWorker, locks } = navigator;
  const registration = await serviceWorker.register("sw.js");
  void locks.request(TAB_LOCK, { mode: "shared" }, () => new Promise(() => undefined));
  const look = () =>
    offline.setState({ waiting: (registration.active && registration.waiting) ?? undefined });
  const watch = () => registration.installing?.addEventListener("statechange", look);
  registration.addEventListener("updatefound", watch);
  watch();
  look();
  const isFirstVisit = !registration.active;
  await serviceWorker.ready;
  offline.setState({ ready: true });
  if (isFirstVisit) onInstalled();
}

/** Fetches the whole lab for offline use, but only after the first step, which it must not delay. */
export function keepOffline({ store, say }: Lab): void {
  if (!import.meta.env.PROD) return;
  const unsubscribe = store.subscribe(({ head, fault, awaitsModel }) => {
    if (head < 0 && !fault && !awaitsModel) return;
    unsubscribe();
    // On plain http, or with storage blocked, there is no service worker, and the lab still works online.
    register(() => say("The lab now works offline in this browser.")).catch(() => undefined);
  });
}
