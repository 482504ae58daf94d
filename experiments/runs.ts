import { once } from "node:events";
import { availableParallelism } from "node:os";
import { parentPort, Worker } from "node:worker_threads";
import { baseStore } from "../src/cli/files";
import { specOf } from "../src/cli/spec";
import { DivergedError } from "../src/schema/errors";
import type { StepReport } from "../src/schema/report";
import { startBackend } from "../src/train/backend";
import { openRun } from "../src/train/run";

/** One arm of an experiment, in the words of `collapse-lab train`. */
export interface Arm {
  readonly preset: string;
  readonly set?: readonly string[];
  readonly at?: readonly string[];
  readonly steps: number;
}

/** One run's reports, from step 0. A run that diverged is short. */
export type Reports = readonly StepReport[];

type Job = Arm & { readonly seed: number };

/** No setting was tuned on a seed from 101 up. */
export function freshSeeds(count: number): number[] {
  return Array.from({ length: count }, (_, i) => 101 + i);
}

/** Trains one run on this thread. */
export async function trainRun({ seed, steps, ...arm }: Job): Promise<Reports> {
  await startBackend("wasm");
  const run = await openRun(specOf({ ...arm, seed: String(seed) }), baseStore);
  const reports: StepReport[] = [];
  try {
    while (run.step < steps) reports.push(await run.advance());
  } catch (error) {
    if (!(error instanceof DivergedError)) throw error;
  } finally {
    run.dispose();
  }
  return reports;
}

export function serveJobs(): void {
  parentPort!.on("message", async (job: Job) => parentPort!.postMessage(await trainRun(job)));
}

const finished = new Map<string, Reports>();

/** Trains every arm on every seed, on `JOBS` threads (all cores by default). No run is trained twice. */
export async function trainArms<Name extends string>(
  arms: Readonly<Record<Name, Arm>>,
  seeds: readonly number[],
): Promise<Record<Name, Reports[]>> {
  const keyOf = ({ preset, set = [], at = [], steps }: Arm, seed: number): string =>
    JSON.stringify({ preset, set, at, steps, seed });
  const keys = Object.values<Arm>(arms).flatMap((arm) => seeds.map((seed) => keyOf(arm, seed)));
  const waiting = [...new Set(keys)].filter((key) => !finished.has(key));
  const length = Math.min(waiting.length, Number(process.env.JOBS ?? availableParallelism()));
  await Promise.all(
    Array.from({ length }, async () => {
      const worker = new Worker(new URL(import.meta.url));
      for (let key = waiting.shift(); key; key = waiting.shift()) {
        worker.postMessage(JSON.parse(key));
        finished.set(key, (await once(worker, "message"))[0]);
        console.error(`${key} done, ${waiting.length} waiting`);
      }
      await worker.terminate();
    }),
  );
  const entries = Object.entries<Arm>(arms).map(([name, arm]) => [
    name,
    seeds.map((seed) => finished.get(keyOf(arm, seed))),
  ]);
  return Object.fromEntries(entries);
}
