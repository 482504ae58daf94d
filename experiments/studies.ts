import { recordOf, type RunRecord } from "../src/analysis/sweep/record";
import { jobOf, type Plan } from "../src/schema/sweeps/runs";
import { cachedReports, fillCache } from "./runCache";

/** The records of a sweep's or a comparison's runs, by index. It trains only those that the cache lacks. */
export async function recordsOf(plan: Plan): Promise<RunRecord[]> {
  const jobs = plan.runs.map((run) => jobOf(plan, run));
  await fillCache(jobs, { fresh: false, workers: process.env.JOBS ? Number(process.env.JOBS) : undefined });
  return jobs.map((job) => {
    // The cache keeps no errors, and only a divergence ends one of these runs early.
    const reports = cachedReports(job);
    return recordOf({
      reports,
      error: reports.length > job.steps ? undefined : { kind: "diverged", message: "" },
    });
  });
}
