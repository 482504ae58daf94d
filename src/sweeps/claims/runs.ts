// From a claim to the plan of its runs, and from their records to the curves that it reads.
import { mean } from "simple-statistics";
import { version } from "../../../package.json";
import { countUpTo } from "../../formats/history";
import { presetConfig } from "../../config/presets";
import { runsOfArm, withRuns, type Plan, type SweepArm } from "../plan/runs";
import { registryOf } from "../../config/registry";
import type { Digests, RunRecord } from "../results/record";
import { firstSeeds, type Claim, type CurvePanel } from "./claim";
import { curvesOf, type Curve } from "./statistics";

export const seedsOf = (claim: Design): readonly number[] => claim.seeds ?? firstSeeds(10);

/** By arm and metric, a curve for each seed. */
export type Curves = Readonly<Record<string, Readonly<Record<string, readonly Curve[]>>>>;

/** A claim's runs, recorded or live. */
export interface ClaimResults {
  readonly version: string;
  readonly seeds: readonly number[];
  /** What recorded them, if they were not trained live. */
  readonly command?: string;
  /** A hash of the recorded runs' settings, by which a test sees that the claim has changed since. */
  readonly runs?: string;
  /** How many runs diverged, if any did. */
  readonly diverged?: number;
  readonly curves: Curves;
}

/** Each claim's recorded results, by its id. */
export type Recorded = Readonly<Record<string, ClaimResults>>;

/** A claim's recorded results, under `public`. */
export const recordedFile = (id: string): string => `results/claims/${id}.json`;

/** The part of a claim that decides its runs. */
export type Design = Pick<Claim, "setup" | "arms" | "changes" | "seeds">;

/** How many rounds of learning one of an arm's steps holds. */
export function reuseOf({ setup, arms }: Design, arm: string): number {
  return arms[arm].rolloutReuse ?? setup.set?.rolloutReuse ?? 1;
}

/** An arm as it trains. It measures only what the setup asks for. */
export function claimArm(claim: Design, name: string): SweepArm {
  const { preset, set, measure, every, steps, ends } = claim.setup;
  const reuse = reuseOf(claim, name);
  const schedules = (["probe", "validate", "information", "gradients"] as const).map((kind) => [
    `metrics.${kind}Every`,
    measure.includes(kind) ? every / reuse : 0,
  ]);
  const config = presetConfig(
    preset,
    { ...set, ...claim.arms[name], ...Object.fromEntries(schedules) },
    registryOf(set ?? {}),
  );
  const changes = claim.changes?.[name] ?? [];
  return { name, values: [], preset, config, changes, steps: (ends?.[name] ?? steps) / reuse };
}

export function planClaim(claim: Design): Plan {
  const seeds = seedsOf(claim);
  const arms = Object.keys(claim.arms).map((name) => claimArm(claim, name));
  return withRuns({ sweep: { seed: seeds[0], seeds: seeds.length }, columns: [], arms });
}

/** The round of learning at each point of the claim's curves. */
export function pointsOf({ setup: { steps, every } }: Design): number[] {
  return Array.from({ length: steps / every + 1 }, (_, point) => point * every);
}

export function linesOf(claim: Claim, panel: CurvePanel): Readonly<Record<string, string>> {
  return panel.lines ?? Object.fromEntries(Object.keys(claim.arms).map((arm) => [arm, arm]));
}

/** The metrics of an arm that the test or the figure reads. */
export function metricsOf(claim: Claim, arm: string): string[] {
  const statistics = [
    ...claim.test.flatMap(({ value, against }) => (typeof against === "number" ? value : [value, against])),
    ...claim.figure.flatMap((panel) => ("rows" in panel ? Object.values(panel.rows) : [])),
  ];
  const read = statistics.flatMap(curvesOf).filter((curve) => curve.arm === arm);
  const drawn = claim.figure.flatMap((panel) =>
    "metric" in panel && Object.values(linesOf(claim, panel)).includes(arm) ? panel : [],
  );
  return [...new Set([...read, ...drawn].map(({ metric }) => metric))];
}

/** Those of all arms, which the digests of the claim's runs must hold. */
export function claimMetrics(claim: Claim): string[] {
  return [...new Set(Object.keys(claim.arms).flatMap((arm) => metricsOf(claim, arm)))];
}

/**
 * Each point is the mean of what was reported since the point before. It is rounded here, so that recorded
 * and live results are judged on the same numbers.
 */
export function curveOf(claim: Design, arm: string, metric: string, run: RunRecord | undefined): Curve {
  const span = claim.setup.every / reuseOf(claim, arm);
  const { steps = [], values = [] } = run?.tracks[metric] ?? {};
  return pointsOf(claim).map((_, point) => {
    const last = point * span;
    const since = values.slice(countUpTo(steps, last - span), countUpTo(steps, last));
    const known = since.filter((value) => value !== null);
    return known.length > 0 && last <= run!.lastStep ? Number(mean(known).toPrecision(4)) : null;
  });
}

export function resultsOf(claim: Claim, plan: Plan, digests: Digests): ClaimResults {
  const curves = plan.arms.map(({ name }, arm) => {
    const ofMetric = (metric: string): Curve[] =>
      runsOfArm(plan, arm).map(({ index }) => curveOf(claim, name, metric, digests[index]));
    return [name, Object.fromEntries(metricsOf(claim, name).map((metric) => [metric, ofMetric(metric)]))];
  });
  const diverged = digests.filter((digest) => digest?.status === "diverged").length || undefined;
  return { version, seeds: seedsOf(claim), diverged, curves: Object.fromEntries(curves) };
}
