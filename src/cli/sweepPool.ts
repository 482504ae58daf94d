/** The threads that train a set of runs. */
import { availableParallelism } from "node:os";
import { parentPort, Worker, workerData } from "node:worker_threads";
import type { Spawn } from "../sweeps/results/schedule";
import { keepJobsIn } from "../node/recorder";
import { loadModules } from "../node/modules";
import { loadRegistry } from "../config/plugins/module";
import type { Job } from "../messages/job";
import { flagOf, pluginSources } from "../config/plugins/use";
import { withDataFiles, withRegistry, type Registry } from "../config/registry";
import type { BaseStore } from "../train/run/base";
import { answerJob } from "../train/run/job";
import { baseStore } from "../node/files";

/** Nearly all that a step allocates dies with it. With every core busy, fewer collections save a sixth of the time. */
const resourceLimits = { maxYoungGenerationSizeMb: 192 };

/**
 * Each of so many threads starts this program again as `sweep`, and the program must then call `serveJobs`.
 * They keep the runs in hand in the folder `unfinished`.
 */
export function threads(count: number, unfinished: string, registry: Registry): Spawn {
  const cores = process.env.COLLAPSE_LAB_THREADS || String(Math.ceil(availableParallelism() / count));
  // These hold a process or a session, so each thread loads them for itself.
  const named = (flag: string): string[] =>
    registry.plugins.flatMap((plugin) => (flagOf(plugin) === flag ? plugin.file : []));
  const flags = { reward: named("--reward"), openenv: named("--openenv")[0] };
  return (onMessage, onDeath) => {
    const worker = new Worker(new URL(import.meta.url), {
      argv: ["sweep"],
      env: { ...process.env, COLLAPSE_LAB_THREADS: cores },
      workerData: { plugins: pluginSources(registry), dataFiles: registry.dataFiles, flags, unfinished },
      resourceLimits,
    })
      .on("message", onMessage)
      .on("error", onDeath)
      .on("exit", (code) => onDeath(`it exited with code ${code}.`));
    return { post: (job) => worker.postMessage(job), terminate: () => void worker.terminate() };
  };
}

/** It never finishes, since the program ends when its command does. The thread is ended from outside. */
export function serveJobs(): Promise<never> {
  // Where the cache on disk cannot be written, a thread still warm-starts each base policy only once.
  const built = new Map<string, Uint8Array>();
  const cache: BaseStore["cache"] = {
    get: async (key) => built.get(key) ?? baseStore.cache?.get(key),
    async set(key, bytes) {
      built.set(key, bytes);
      await baseStore.cache?.set(key, bytes);
    },
  };
  const host = { store: { ...baseStore, cache }, keep: keepJobsIn(workerData.unfinished) };
  const loaded = loadRegistry(workerData.plugins).then((registry) =>
    loadModules(workerData.flags, { registry: withDataFiles(registry, workerData.dataFiles) }),
  );
  parentPort!.on("message", async (job: Job) => {
    const config = withRegistry(job.config, await loaded);
    await answerJob({ ...job, config }, host, (message) => parentPort!.postMessage(message));
  });
  return new Promise(() => {});
}
