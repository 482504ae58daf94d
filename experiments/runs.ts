import type { RunRecord } from "../src/sweeps/results/record";
import { specOf } from "../src/cli/spec";
import type { StepReport } from "../src/messages/report";
import { parsePreset } from "../src/config/presets";
import { runsOfArm, withRuns } from "../src/sweeps/plan/runs";
import { recordsOf } from "./studies";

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

/** The cache of `trainArms`. It lasts only until `npm run results` has ended, so that a table shows today's code. */
export const UNTIL_DONE = "results";

/** No setting was tuned on a seed from 101 up. */
export function freshSeeds(count: number): number[] {
  return Array.from({ length: count }, (_, i) => 101 + i);
}

function reportsOf({ lastStep, tracks }: RunRecord): Reports {
  const reports = Array.from({ length: lastStep + 1 }, (_, step): StepReport => ({
    step,
    metrics: {},
    notices: [],
    stopped: false,
  }));
  for (const [key, { steps, values }] of Object.entries(tracks))
    steps.forEach((step, place) => (reports[step].metrics[key] = values[place]));
  return reports;
}

/** Trains every arm on every seed. The seeds follow one another. */
export async function trainArms<Name extends string>(
  named: Readonly<Record<Name, Arm>>,
  seeds: readonly number[],
): Promise<Record<Name, Reports[]>> {
  const arms = Object.entries<Arm>(named).map(([name, arm]) => {
    const { config, changes } = specOf(arm);
    return { name, values: [], preset: parsePreset(arm.preset), config, changes, steps: arm.steps };
  });
  const plan = withRuns({ sweep: { seed: seeds[0], seeds: seeds.length }, columns: [], arms });
  const records = await recordsOf(plan, { cache: UNTIL_DONE });
  return Object.fromEntries(
    arms.map(({ name }, arm) => [name, runsOfArm(plan, arm).map(({ index }) => reportsOf(records[index]))]),
  ) as Record<Name, Reports[]>;
}
