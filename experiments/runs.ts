import { specOf } from "../src/cli/spec";
import { runJobs } from "../src/cli/sweepPool";
import type { StepReport } from "../src/schema/messages/report";
import type { Job, JobResult } from "../src/schema/sweeps/sweep";

export { serveJobs } from "../src/cli/sweepPool";

/** One arm of an experiment, in the words of `collapse-lab train`. */
export interface Arm {
  readonly preset: string;
  readonly set?: readonly string[];
  readonly at?: readonly string[];
  readonly steps: number;
}

/** One run's reports, from step 0. A run that diverged is short. */
export type Reports = readonly StepReport[];

type SeededArm = Arm & { readonly seed: number };

/** No setting was tuned on a seed from 101 up. */
export function freshSeeds(count: number): number[] {
  return Array.from({ length: count }, (_, i) => 101 + i);
}

function jobOf({ seed, steps, ...arm }: SeededArm): Job {
  return { ...specOf({ ...arm, seed: String(seed) }), steps };
}

/** A divergence is a finding. Any other error would leave a hole in a table. */
function reportsOf({ reports, error }: JobResult): Reports {
  if (error?.kind === "failed") throw new Error(error.message);
  return reports;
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
  const jobs = waiting.map((key) => jobOf(JSON.parse(key)));
  let left = jobs.length;
  await runJobs(jobs, {
    workers: process.env.JOBS ? Number(process.env.JOBS) : undefined,
    onResult(index, result) {
      finished.set(waiting[index], reportsOf(result));
      console.error(`${waiting[index]} done, ${--left} left`);
    },
  });
  const entries = Object.entries<Arm>(arms).map(([name, arm]) => [
    name,
    seeds.map((seed) => finished.get(keyOf(arm, seed))),
  ]);
  return Object.fromEntries(entries);
}
