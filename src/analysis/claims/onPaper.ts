// A claim's test, run on the paper's own figure. A test that the paper would fail says little about the claim.
import type { Claim, Comparison, PaperSeries } from "./claim";
import { curvesOf, evaluate, type Curve, type Statistic } from "./statistics";
import { verdictOf } from "./verdict";

/** The points of one of the figure's curves, in the order of x. */
export type Points = readonly (readonly [x: number | string, y: number])[];

export interface OnPaper {
  readonly difference: number;
  /** Absent where the comparison expects nothing. */
  readonly holds?: boolean;
}

/** The papers validate at every tenth step. */
const EVERY = 10;

/** The curve at every tenth step up to its own end, joined by straight lines and level before its first point. */
function resampled(points: Points): Curve {
  const steps = points.map(([x]) => Number(x));
  return Array.from({ length: Math.floor(steps[steps.length - 1] / EVERY) + 1 }, (_, point) => {
    const next = steps.findIndex((step) => step >= point * EVERY);
    if (next === 0) return points[0][1];
    const share = (point * EVERY - steps[next - 1]) / (steps[next] - steps[next - 1]);
    return (1 - share) * points[next - 1][1] + share * points[next][1];
  });
}

/**
 * A part of a claim's test on the paper's figure, or nothing if the figure lacks one of its curves. A figure
 * shows one run of each arm, so there is no interval: the part holds if the difference reaches its margin.
 */
export function judgeOnPaper(
  { paperFigure }: Claim,
  comparison: Comparison,
  pointsOf: (series: PaperSeries) => Points,
): OnPaper | undefined {
  function valueOf(side: Statistic | number): number {
    if (typeof side === "number") return side;
    if (!curvesOf(side).every(({ arm, metric }) => paperFigure?.curves[arm]?.[metric])) return NaN;
    return evaluate(
      side,
      ({ arm, metric }) => {
        const series = paperFigure!.curves[arm][metric];
        const points = pointsOf(series);
        if (series[2] === undefined) return resampled(points);
        return points.filter(([x]) => String(x) === series[2]).map(([, y]) => y);
      },
      EVERY,
    );
  }
  const difference = valueOf(comparison.value) - valueOf(comparison.against);
  if (!Number.isFinite(difference)) return undefined;
  const exactly = { mean: difference, low: difference, high: difference };
  return {
    difference,
    holds: comparison.expect && verdictOf(exactly, comparison.expect, comparison.margin) === "reproduced",
  };
}
