import { schedule, type PoolOptions, type Spawn } from "../../analysis/sweep/schedule";
import { policyOf } from "../../schema/config/environment";
import { pluginSources } from "../../schema/plugins/loaded";
import type { Job, JobMessage, JobRequest } from "../../schema/sweeps/sweep";
import { BROWSER, uniqueId } from "../state/platform";

export { timeLeft, type Progress } from "../../analysis/sweep/progress";

const spawn: Spawn = (onMessage, onDeath) => {
  const name = `sweep-${uniqueId()}`;
  const worker = new Worker(new URL("../../worker/sweep.ts", import.meta.url), { type: "module", name });
  worker.addEventListener("message", ({ data }: MessageEvent<JobMessage | "locked">) => {
    if (data === "locked") void navigator.locks.request(name, () => onDeath("it stopped without a word."));
    else onMessage(data);
  });
  worker.addEventListener("error", ({ message }) => onDeath(message ?? "it could not be loaded."));
  return {
    post: (job) =>
      worker.postMessage({
        job,
        baseUrl: BROWSER.baseUrl(),
        environments: pluginSources(),
      } satisfies JobRequest),
    terminate: () => worker.terminate(),
  };
};

/** Trains jobs in the page, on a worker for each core. Resolves when all have ended, or on abort. */
export function runJobs(jobs: readonly Job[], options: PoolOptions): Promise<void> {
  // Each worker would hold a language model of its own, and one model can use every core.
  const most = jobs.some(({ config }) => policyOf(config).pretrained) ? 1 : navigator.hardwareConcurrency;
  return schedule(jobs, spawn, { ...options, workers: options.workers ?? most });
}
