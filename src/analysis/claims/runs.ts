// From a claim to the runs that it needs, and from their reports to the curves that it reads.
import { mean } from "simple-statistics";
import { presetConfig } from "../../schema/presets";
import type { StepReport } from "../../schema/messages/report";
import type { Job } from "../../schema/sweeps/sweep";
import type { Claim, CurvePanel } from "./claim";
import { curvesOf, type Curve } from "./statistics";

/** The first `count` of the seeds that are kept for verdicts. No setting and no test was chosen with them in view. */
export const firstSeeds = (count: number): number[] => Array.from({ length: count }, (_, i) => 301 + i);

export const SEEDS: readonly number[] = firstSeeds(10);

export const seedsOf = (claim: Claim): readonly number[] => claim.seeds ?? SEEDS;

/** By arm and metric, a curve for each seed. */
export type Curves = Readonly<Record<string, Readonly<Record<string, readonly Curve[]>>>>;

/** A claim's runs, recorded or live. */
export interface Results {
  readonly version: string;
  readonly seeds: readonly number[];
  /** What recorded them, if they were not trained live. */
  readonly command?: string;
  /** A hash of the recorded runs' settings, by which a test sees that the claim has changed since. */
  readonly runs?: string;
  readonly curves: Curves;
}

/** Each claim's recorded results, by its id. */
export type Recorded = Readonly<Record<string, Results>>;

/** A claim's recorded results, under `public`. */
export const recordedFile = (id: string): string => `results/claims/${id}.json`;

/** The part of a claim that decides its runs. */
type Design = Pick<Claim, "setup" | "arms">;

/** How many rounds of learning one of an arm's steps holds. */
export function reuseOf({ setup, arms }: Design, arm: string): number {
  return arms[arm].rolloutReuse ?? setup.set?.rolloutReuse ?? 1;
}

/** One run of an arm. It measures only what the setup asks for. */
export function jobOf(claim: Design, arm: string, seed: number): Job {
  const { setup } = claim;
  const settings = { ...setup.set, ...claim.arms[arm] };
  const reuse = reuseOf(claim, arm);
  const schedules = (["probe", "validate", "information", "gradients"] as const).map((name) => [
    `metrics.${name}Every`,
    setup.measure.includes(name) ? setup.every / reuse : 0,
  ]);
  return {
    config: presetConfig(setup.preset, { ...settings, ...Object.fromEntries(schedules) }),
    seed,
    changes: [],
    steps: setup.steps / reuse,
  };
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

/**
 * Each point is the mean of what was reported since the point before. It is rounded here, so that recorded
 * and live results are judged on the same numbers.
 */
export function curveOf(claim: Design, arm: string, metric: string, reports: readonly StepReport[]): Curve {
  const span = claim.setup.every / reuseOf(claim, arm);
  return pointsOf(claim).map((_, point) => {
    const last = point * span;
    const since = last < reports.length ? reports.slice(Math.max(0, last + 1 - span), last + 1) : [];
    const values = since.flatMap(({ metrics }) => metrics[metric] ?? []);
    return values.length > 0 ? Number(mean(values).toPrecision(4)) : null;
  });
}

/** `runs` gives an arm's reports for each seed. */
export function curvesFrom(claim: Claim, runs: (arm: string) => readonly (readonly StepReport[])[]): Curves {
  const ofArm = (arm: string): Curves[string] => {
    const seeds = runs(arm);
    return Object.fromEntries(
      metricsOf(claim, arm).map((metric) => [metric, seeds.map((run) => curveOf(claim, arm, metric, run))]),
    );
  };
  return Object.fromEntries(Object.keys(claim.arms).map((arm) => [arm, ofArm(arm)]));
}
