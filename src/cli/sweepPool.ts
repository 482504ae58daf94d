import { availableParallelism } from "node:os";
import { parentPort, Worker, workerData } from "node:worker_threads";
import { schedule, type PoolOptions, type Spawn } from "../analysis/sweep/schedule";
import { policyOf } from "../schema/config/environment";
import { parseWhole } from "../schema/config/values";
import { pluginSources } from "../schema/plugins/loaded";
import { loadPlugins } from "../schema/plugins/module";
import type { Job } from "../schema/sweeps/sweep";
import type { BaseStore } from "../train/run/base";
import { answerJob } from "../train/run/job";
import { baseStore } from "../node/files";

/** Nearly all that a step allocates dies with it. With every core busy, fewer collections save a sixth of the time. */
const resourceLimits = { maxYoungGenerationSizeMb: 192 };

const MAX_JOBS = 1024;

/** The value of `--jobs`. */
export function parseJobs(given: string | undefined): number | undefined {
  return given === undefined ? undefined : parseWhole("--jobs", given, 1, MAX_JOBS);
}

/** Trains jobs on threads. Each starts this program again with `argv`, and the program must then call `serveJobs`. */
export function runJobs(jobs: readonly Job[], options: PoolOptions, argv: string[] = []): Promise<void> {
  // Each worker holds a language model of its own, and one model can use every core.
  const cores = availableParallelism();
  const { workers = jobs.some(({ config }) => policyOf(config).pretrained) ? 1 : cores } = options;
  const share = Math.ceil(cores / Math.max(1, Math.min(workers, jobs.length)));
  const spawn: Spawn = (onMessage, onDeath) => {
    const worker = new Worker(new URL(import.meta.url), {
      argv,
      env: { ...process.env, COLLAPSE_LAB_THREADS: process.env.COLLAPSE_LAB_THREADS || String(share) },
      workerData: pluginSources(),
      resourceLimits,
    })
      .on("message", onMessage)
      .on("error", onDeath)
      .on("exit", (code) => onDeath(`it exited with code ${code}.`));
    return { post: (job) => worker.postMessage(job), terminate: () => void worker.terminate() };
  };
  return schedule(jobs, spawn, { ...options, workers });
}

/** A thread's side of `runJobs`. */
export function serveJobs(): void {
  // Where the cache on disk cannot be written, a thread still warm-starts each base policy only once.
  const built = new Map<string, Uint8Array>();
  const cache: BaseStore["cache"] = {
    get: async (key) => built.get(key) ?? baseStore.cache?.get(key),
    async set(key, bytes) {
      built.set(key, bytes);
      await baseStore.cache?.set(key, bytes);
    },
  };
  const loaded = loadPlugins(workerData);
  parentPort!.on("message", async (job: Job) => {
    await loaded;
    await answerJob(job, { store: { ...baseStore, cache } }, (message) => parentPort!.postMessage(message));
  });
}
