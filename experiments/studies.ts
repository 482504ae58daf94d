import { fileURLToPath } from "node:url";
import type { RunRecord } from "../src/sweeps/results/record";
import { parseJobs, refuseFailures, RunFolder } from "../src/cli/runFolder";
import type { Plan } from "../src/sweeps/plan/runs";

export const cacheFolder = (name: string): string =>
  fileURLToPath(new URL(`../.cache/${name}`, import.meta.url));

/**
 * The records of a plan's runs, by index. It trains only those that the cache lacks, on `JOBS` threads. The
 * cache goes by version and settings, and not by code.
 */
export async function recordsOf(plan: Plan, { fresh = false, cache = "sets" } = {}): Promise<RunRecord[]> {
  const folder = await RunFolder.shared(cacheFolder(cache), plan);
  // A divergence is a finding. Any other error would leave a hole in a table.
  refuseFailures(
    await folder.train(plan.runs, { fresh, workers: parseJobs(process.env.JOBS) }),
    plan.runs.length,
  );
  const records: RunRecord[] = [];
  for (const run of plan.runs) records.push((await folder.load(run))!);
  return records;
}
