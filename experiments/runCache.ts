import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { gunzipSync, gzipSync } from "node:zlib";
import { version } from "../package.json";
import { timeLeft } from "../src/analysis/sweep/progress";
import { runJobs } from "../src/cli/sweepPool";
import { DEFAULTS, differences } from "../src/schema/config";
import type { Job } from "../src/schema/sweeps/sweep";
import type { Reports } from "./runs";

const FOLDER = new URL(`../.cache/runs/${version}/`, import.meta.url);

/** A hash of all that decides these runs. Settings at their defaults are left out, so a new setting leaves it alone. */
export function fingerprint(jobs: readonly Job[]): string {
  const hash = createHash("sha256");
  for (const { config, seed, steps, changes } of jobs) {
    const paths = differences(config, DEFAULTS).sort();
    hash.update(JSON.stringify([paths.map((path) => [path, config[path]]), seed, steps, changes]));
  }
  return hash.digest("hex").slice(0, 24);
}

const fileOf = (job: Job): URL => new URL(`${fingerprint([job])}.json.gz`, FOLDER);

export function cachedReports(job: Job): Reports {
  return JSON.parse(gunzipSync(readFileSync(fileOf(job))).toString());
}

/** A file appears whole or not at all. */
export function cacheReports(job: Job, reports: Reports): void {
  const file = fileOf(job);
  const partial = new URL(`${file.href}.partial`);
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(partial, gzipSync(JSON.stringify(reports), { level: 1 }));
  renameSync(partial, file);
}

/** Trains each distinct job that the cache lacks, or all of them afresh. */
export async function fillCache(
  jobs: readonly Job[],
  { fresh, workers }: { fresh: boolean; workers?: number },
): Promise<void> {
  const distinct = [...new Map(jobs.map((job) => [fileOf(job).href, job])).values()];
  const waiting = distinct.filter((job) => fresh || !existsSync(fileOf(job)));
  console.error(`Runs to train: ${waiting.length} of ${distinct.length}.`);
  let shown = 0;
  await runJobs(waiting, {
    workers,
    onResult(index, { reports, error }) {
      if (error?.kind === "failed") throw new Error(error.message);
      cacheReports(waiting[index], reports);
    },
    onProgress(progress) {
      if (progress.done > shown) console.error(`${progress.done}/${progress.total}, ${timeLeft(progress)}`);
      shown = progress.done;
    },
  });
}
