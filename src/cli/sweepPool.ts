import { availableParallelism } from "node:os";
import { parentPort, Worker } from "node:worker_threads";
import { schedule, type PoolOptions, type Spawn } from "../analysis/sweep/schedule";
import type { Job } from "../schema/sweep";
import type { BaseStore } from "../train/base";
import { answerJob } from "../train/job";
import { baseStore } from "./files";

/** Trains jobs on threads. Each starts this program again with `argv`, and the program must then call `serveJobs`. */
export function runJobs(jobs: readonly Job[], options: PoolOptions, argv: string[] = []): Promise<void> {
  const spawn: Spawn = (onMessage, onDeath) => {
    const worker = new Worker(new URL(import.meta.url), { argv })
      .on("message", onMessage)
      .on("error", onDeath)
      .on("exit", (code) => onDeath(`it exited with code ${code}.`));
    return { post: (job) => worker.postMessage(job), terminate: () => void worker.terminate() };
  };
  return schedule(jobs, spawn, { ...options, workers: options.workers ?? availableParallelism() });
}

function memoryCache(): BaseStore["cache"] {
  const bases = new Map<string, Uint8Array>();
  return { get: async (key) => bases.get(key), set: async (key, bytes) => void bases.set(key, bytes) };
}

/** A thread's side of `runJobs`. `cache` keeps the base policies that had to be warm-started. */
export function serveJobs(cache: BaseStore["cache"] = memoryCache()): void {
  const host = { store: { ...baseStore, cache } };
  parentPort!.on("message", (job: Job) =>
    answerJob(job, host, (message) => parentPort!.postMessage(message)),
  );
}
