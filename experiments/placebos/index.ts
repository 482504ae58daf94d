/** Arms that learn no better than the baseline, and so must never be called higher. */
import { differencesOf, type ComparisonResults, type Scored } from "../../src/sweeps/results/differences";
import { digestOf, type RunRecord } from "../../src/sweeps/results/record";
import { loadModules } from "../../src/node/modules";
import type { Overrides } from "../../src/config";
import { parseComparison, planComparison, type Comparison } from "../../src/sweeps/plan/comparison";
import type { Plan, Seeds } from "../../src/sweeps/plan/runs";
import type { Registry } from "../../src/config/registry";

const PLUGIN = "experiments/placebos/scaled.js";

export interface TrialArm {
  readonly name?: string;
  readonly set: Overrides;
  /** Added to each of its seeds. */
  readonly seedShift?: number;
}

export const PLACEBOS = {
  still: { name: "A learning rate of 1e-7", set: { learningRate: 1e-7 } },
  louder: { name: "GRPO's advantage × 10", set: { advantage: "louder" } },
  quieter: { name: "GRPO's advantage × 0.1", set: { advantage: "quieter" } },
  reseeded: { name: "GRPO on other seeds", set: {}, seedShift: 1000 },
} satisfies Record<string, TrialArm>;

export interface Trial extends Seeds, Pick<Comparison, "tasks"> {
  readonly set?: Overrides;
  train(plan: Plan): Promise<RunRecord[]>;
}

/** These arms against GRPO. */
export async function against(
  given: readonly TrialArm[],
  { train, ...trial }: Trial,
  registry?: Registry,
): Promise<ComparisonResults> {
  const arms: TrialArm[] = [{ name: "GRPO", set: {} }, ...given];
  const planned = planComparison(parseComparison({ set: {}, ...trial, arms }, registry));
  const shiftOf = (place: number): number =>
    arms.find(({ name }) => name === planned.arms[place].name)?.seedShift ?? 0;
  const plan = {
    ...planned,
    runs: planned.runs.map((run) => ({ ...run, seed: run.seed + shiftOf(run.arm) })),
  };
  const scores = trial.tasks.map(({ metric }) => metric);
  return { plan, digests: (await train(plan)).map((record) => digestOf(record, scores)), metrics: [] };
}

/** One placebo alone, since a correction for more arms would make it easier to tie. */
export async function tryPlacebo(placebo: TrialArm, trial: Trial): Promise<Scored[]> {
  return differencesOf(await against([placebo], trial, await loadModules({ plugin: [PLUGIN] })));
}
