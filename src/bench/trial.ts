import { mean } from "simple-statistics";
import type { Trial } from "../messages/backend";
import type { RunSpec } from "../config/run";
import { startBackend } from "../train/run/backend";
import type { BaseStore } from "../train/run/base";
import { openRun } from "../train/run/run";
import type { Clock } from "./timing";

/** The last ten of these steps count. That is a whole period of the usual measurements, after a warm-up. */
const [STEPS, TIMED_STEPS] = [20, 10];
/** Step 0 makes no update, and step 1 is the first to, so neither ever counts. */
const WARM_UP = 2;
/** A slow backend stops early, once it has taken this long. */
const BUDGET_MS = 3000;

interface Host {
  readonly store: BaseStore;
  readonly now: Clock;
  readonly wasmUrl?: string;
}

/** The time of each step, from step 0, on the active backend. */
async function timeSteps(spec: RunSpec, { store, now }: Host): Promise<number[]> {
  const run = await openRun(spec, store);
  const times: number[] = [];
  const enough = now() + BUDGET_MS;
  try {
    while (times.length <= WARM_UP || (times.length < STEPS && now() < enough)) {
      const began = now();
      await run.advance();
      times.push(now() - began);
    }
  } finally {
    run.dispose();
  }
  return times;
}

/** Trains the beginning of a run on each backend, and compares the same steps. */
export async function timeBackends(spec: RunSpec, host: Host): Promise<Trial> {
  await startBackend("wasm", host);
  const wasm = await timeSteps(spec, host);
  const { name, device = "", obstacle } = await startBackend("webgpu", { config: spec.config });
  const webgpu = name === "webgpu" ? await timeSteps(spec, host) : undefined;
  const end = Math.min(wasm.length, webgpu?.length ?? STEPS);
  const meanOf = (times: number[]): number => mean(times.slice(Math.max(WARM_UP, end - TIMED_STEPS), end));
  return { device, wasmMs: meanOf(wasm), webgpuMs: webgpu && meanOf(webgpu), obstacle };
}
