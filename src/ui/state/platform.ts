import { proxy, wrap } from "comlink";
import type { ArmWorker, Trainer } from "../../messages";

export interface Spawned {
  readonly trainer: Trainer;
  /** Settles if the worker dies. Calls in flight are then never answered. */
  readonly died: Promise<void>;
  terminate(): void;
}

/** What the lab needs from the browser. */
export interface Platform {
  spawn(): Spawned;
  /** A wait that a hidden tab does not stretch. */
  wait(ms: number): Promise<void>;
  baseUrl(): string;
  /** The text of a file under `public`. */
  readFile(path: string): Promise<string>;
  isVisible(): boolean;
  hasWebGpu(): Promise<boolean>;
}

export function uniqueId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(3)), (word) => word.toString(36)).join("");
}

function spawn(): Spawned {
  const worker = new Worker(new URL("../../worker/arm.ts", import.meta.url), { type: "module" });
  const remote = wrap<ArmWorker>(worker);
  const died = new Promise<void>((resolve) => {
    worker.addEventListener("error", () => resolve());
    // Web Locks exist only on https and localhost. Elsewhere, only a death by error is noticed.
    if (!isSecureContext) return;
    const name = `worker-${uniqueId()}`;
    remote
      .holdLock(name)
      .then(() => navigator.locks.request(name, () => resolve()))
      .catch(() => undefined);
  });
  const trainer: Trainer = {
    open: (opening, onWarmStart, onActivity) =>
      remote.open(opening, proxy(onWarmStart), onActivity && proxy(onActivity)),
    interrupt: remote.interrupt,
    advance: remote.advance,
    checkpoints: remote.checkpoints,
    inspect: remote.inspect,
    memory: remote.memory,
  };
  return { trainer, died, terminate: () => worker.terminate() };
}

async function readFile(path: string): Promise<string> {
  const response = await fetch(path).catch(() => undefined);
  if (!response?.ok) throw new Error(`The file ${path} could not be loaded. Check the connection.`);
  return response.text();
}

function browserPlatform(): Platform {
  let clock: ((ms: number) => Promise<void>) | undefined;
  return {
    spawn,
    wait(ms) {
      clock ??= wrap<(ms: number) => void>(
        new Worker(new URL("../../worker/clock.ts", import.meta.url), { type: "module" }),
      );
      // The page's own timer keeps the pace while the clock starts, and if it dies.
      return Promise.race([clock(ms), new Promise<void>((resolve) => setTimeout(resolve, ms))]);
    },
    baseUrl: () => new URL("base/", document.baseURI).href,
    readFile,
    isVisible: () => !document.hidden,
    hasWebGpu: async () => Boolean(await navigator.gpu?.requestAdapter()),
  };
}

export const BROWSER: Platform = browserPlatform();
