// The vocabulary of a claim's test. Each statistic turns one seed's runs into one number.
import { linearRegression, mean } from "simple-statistics";
import { spearman } from "../../rl/stats";

/** A metric at each point of a run. It is null where it has no value, as after a run diverged. */
export type Curve = readonly (number | null)[];

export interface CurveName {
  readonly arm: string;
  readonly metric: string;
}

export type Statistic =
  | (CurveName & { readonly take: "start" | "early" | "final" | "peak" | "overall" })
  | (CurveName & { readonly take: "fall" | "lasts"; readonly share: number })
  | (CurveName & { readonly take: "lowest"; readonly until: number })
  | (CurveName & { readonly take: "during"; readonly first: number; readonly last?: number })
  | { readonly take: "spearman"; readonly of: readonly (readonly [CurveName, CurveName])[] }
  | {
      readonly take: "gap" | "ratio" | "average" | "spread" | "trend" | "size";
      readonly of: readonly Statistic[];
    };

type OfOne = (arm: string, metric: string) => Statistic;

/** The value at step 0. */
export const start: OfOne = (arm, metric) => ({ take: "start", arm, metric });
/** The mean over the first tenth of the run. */
export const early: OfOne = (arm, metric) => ({ take: "early", arm, metric });
/** The mean over the last tenth of the run. */
export const final: OfOne = (arm, metric) => ({ take: "final", arm, metric });
/** The highest point. */
export const peak: OfOne = (arm, metric) => ({ take: "peak", arm, metric });
/** The mean over the whole run. */
export const overall: OfOne = (arm, metric) => ({ take: "overall", arm, metric });
/** Final over start. */
export const kept: OfOne = (arm, metric) => ratio(final(arm, metric), start(arm, metric));

/** The lowest point up to a step. */
export function lowest(arm: string, metric: string, until: number): Statistic {
  return { take: "lowest", arm, metric, until };
}

/** `level` is the mean of the points from step `first` to `last` or the end, and `kept` is that over the start. */
export function during(first: number, last?: number): Record<"level" | "kept", OfOne> {
  const level: OfOne = (arm, metric) => ({ take: "during", arm, metric, first, last });
  return { level, kept: (arm, metric) => ratio(level(arm, metric), start(arm, metric)) };
}

/** The first step at which the mean of three points is `share` below its best so far. Without one, it has no value. */
export function fall(arm: string, metric: string, share = 0.2): Statistic {
  return { take: "fall", arm, metric, share };
}

/** How many steps pass before that fall: the whole run, if it never comes. */
export function lasts(arm: string, metric: string, share = 0.2): Statistic {
  return { take: "lasts", arm, metric, share };
}

/** Spearman's ρ between two metrics, over all the points of these arms. */
export function correlation(arms: readonly string[], x: string, y: string): Statistic {
  return {
    take: "spearman",
    of: arms.map((arm) => [
      { arm, metric: x },
      { arm, metric: y },
    ]),
  };
}

export const gap = (a: Statistic, b: Statistic): Statistic => ({ take: "gap", of: [a, b] });
export const ratio = (a: Statistic, b: Statistic): Statistic => ({ take: "ratio", of: [a, b] });
export const average = (of: readonly Statistic[]): Statistic => ({ take: "average", of });
/** Without its sign. */
export const size = (of: Statistic): Statistic => ({ take: "size", of: [of] });
/** The highest less the lowest. */
export const spread = (of: readonly Statistic[]): Statistic => ({ take: "spread", of });
/** The rise from first to last of the least-squares line through evenly spaced values. */
export const trend = (of: readonly Statistic[]): Statistic => ({ take: "trend", of });

/** The curves that a statistic reads. */
export function curvesOf(statistic: Statistic): CurveName[] {
  if ("arm" in statistic) return [statistic];
  return statistic.take === "spearman" ? statistic.of.flat() : statistic.of.flatMap(curvesOf);
}

const known = (curve: Curve): number[] => curve.filter((value) => value !== null);
const meanOf = (curve: Curve): number => (known(curve).length > 0 ? mean(known(curve)) : NaN);

function fallPoint(curve: Curve, share: number): number | undefined {
  let best = -Infinity;
  for (const point of curve.keys()) {
    const level = meanOf(curve.slice(Math.max(0, point - 1), point + 2));
    if (Number.isNaN(level)) return NaN;
    if (level < (1 - share) * best) return point;
    best = Math.max(best, level);
  }
}

/** A statistic of one seed, whose points lie `every` steps apart. It is NaN where the runs cannot give it. */
export function evaluate(statistic: Statistic, read: (of: CurveName) => Curve, every: number): number {
  if ("arm" in statistic) {
    const curve = read(statistic);
    const tenth = Math.ceil((curve.length - 1) / 10);
    switch (statistic.take) {
      case "start":
        return curve[0] ?? NaN;
      case "early":
        return meanOf(curve.slice(1, 1 + tenth));
      case "final":
        return meanOf(curve.slice(-tenth));
      case "peak":
        return known(curve).length > 0 ? Math.max(...known(curve)) : NaN;
      case "overall":
        return meanOf(curve);
      case "during":
        return meanOf(
          curve.slice(Math.ceil(statistic.first / every), 1 + (statistic.last ?? Infinity) / every),
        );
      case "fall":
        return every * (fallPoint(curve, statistic.share) ?? NaN);
      case "lasts":
        return every * (fallPoint(curve, statistic.share) ?? curve.length - 1);
      case "lowest":
        return Math.min(...curve.slice(0, 1 + statistic.until / every).map((value) => value ?? NaN));
    }
  }
  if (statistic.take === "spearman") {
    const [x, y] = [0, 1].map((side) => statistic.of.flatMap((pair) => read(pair[side])));
    const both = (curve: Curve): number[] => known(curve.filter((_, i) => x[i] !== null && y[i] !== null));
    return spearman(both(x), both(y)) ?? NaN;
  }
  const values = statistic.of.map((part) => evaluate(part, read, every));
  switch (statistic.take) {
    case "gap":
      return values[0] - values[1];
    case "ratio":
      return values[0] / values[1];
    case "average":
      return mean(values);
    case "spread":
      return Math.max(...values) - Math.min(...values);
    case "size":
      return Math.abs(values[0]);
    case "trend":
      return linearRegression([...values.entries()]).m * (values.length - 1);
  }
}
