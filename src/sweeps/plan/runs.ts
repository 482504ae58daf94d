/** A set of runs: arms, each trained on the same seeds. Sweeps, maps, comparisons and claims are all planned so. */
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";
import { DEFAULTS, differences } from "../../config";
import { policyOf } from "../../config/environment";
import { InputError } from "../../config/errors";
import type { PresetName } from "../../config/presets";
import { MAX_SEED, type RunSpec } from "../../config/run";
import type { SettingValue } from "../../config/settings";
import type { Job } from "../../messages/job";
import { parseWhole } from "../../config/values";

export const MAX_RUNS = 10_000;
/** The metrics of a longer run could pass the size that can be stored in one piece. */
export const MAX_SWEEP_STEPS = 100_000;

/** Seeds `seed` to `seed + seeds − 1`. */
export interface Seeds {
  readonly seed: number;
  readonly seeds: number;
}

/** One combination of a sweep's values, one of a comparison's arms on one task, or an arm of a claim. */
export interface SweepArm extends Omit<RunSpec, "seed"> {
  readonly name: string;
  /** The title of its task, in a comparison. */
  readonly task?: string;
  /** One for each of the plan's columns. */
  readonly values: readonly SettingValue[];
  readonly preset: PresetName;
  readonly steps: number;
}

/** A run's `index` counts arms first, so that a sweep cut short has its first seeds on every arm. */
export interface SweepRun {
  readonly index: number;
  readonly arm: number;
  readonly seed: number;
}

export interface Plan<Of extends Seeds = Seeds> {
  readonly sweep: Of;
  /** What tells the arms apart in a table, beside their names. */
  readonly columns: readonly string[];
  readonly arms: readonly SweepArm[];
  readonly runs: readonly SweepRun[];
}

/** `factors` are the counts that multiply the seeds to give the number of runs. */
export function parseSeeds(given: Record<keyof Seeds, unknown>, factors: readonly number[]): Seeds {
  const seeds = parseWhole("The number of seeds", given.seeds, 1, MAX_SEED);
  const runs = factors.reduce((count, factor) => count * factor, seeds);
  if (runs > MAX_RUNS) {
    throw new InputError(
      `This sweep has ${runs.toLocaleString("en")} runs (${[...factors, `${seeds} seeds`].join(" × ")}); the limit is ${MAX_RUNS.toLocaleString("en")}.`,
    );
  }
  return { seed: parseWhole("The first seed", given.seed, 0, MAX_SEED - seeds + 1), seeds };
}

export function parseSteps(given: unknown): number {
  return parseWhole("The number of steps", given, 0, MAX_SWEEP_STEPS);
}

export function seedList({ seed, seeds }: Seeds): number[] {
  return Array.from({ length: seeds }, (_, offset) => seed + offset);
}

export function seedsName({ seed, seeds }: Seeds): string {
  return seeds === 1 ? `seed ${seed}` : `seeds ${seed}–${seed + seeds - 1}`;
}

export function withRuns<Of extends Seeds>(plan: Omit<Plan<Of>, "runs">): Plan<Of> {
  const runs = seedList(plan.sweep).flatMap((seed) => plan.arms.map((_, arm) => ({ arm, seed })));
  return { ...plan, runs: runs.map((run, index) => ({ index, ...run })) };
}

/** In order of seed. */
export function runsOfArm({ sweep, arms, runs }: Plan, arm: number): SweepRun[] {
  return Array.from({ length: sweep.seeds }, (_, offset) => runs[offset * arms.length + arm]);
}

export function jobOf({ arms }: Plan, { arm, seed }: SweepRun): Job {
  const { config, changes, steps } = arms[arm];
  return { config, changes, seed, steps };
}

/** A hash of these runs' settings. Those at their defaults are left out, so a new setting leaves it alone. */
export function runsHash({ arms }: Plan, runs: readonly SweepRun[]): string {
  const hash = sha256.create();
  for (const { arm, seed } of runs) {
    const { config, steps, changes } = arms[arm];
    const paths = differences(config, DEFAULTS).sort();
    hash.update(
      utf8ToBytes(JSON.stringify([paths.map((path) => [path, config[path]]), seed, steps, changes])),
    );
  }
  return bytesToHex(hash.digest()).slice(0, 24);
}

/** Such runs need a download, and take seconds a step. */
export function trainsLanguageModel({ arms }: Plan): boolean {
  return arms.some(({ config }) => !policyOf(config).can.replay);
}

export function armLabel({ name, task }: Pick<SweepArm, "name" | "task">): string {
  return task === undefined ? name : `${name} on ${task}`;
}

export function runName({ arms }: Plan, { arm, seed }: SweepRun): string {
  return `${armLabel(arms[arm])}, seed ${seed}`;
}
