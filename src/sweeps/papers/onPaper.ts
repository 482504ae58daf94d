// A claim's test, run on the paper's own figure. A test that the paper would fail says little about the claim.
import type { Claim, TestPart } from "../claims/claim";
import { curvesOf, evaluate, type Curve, type CurveName, type Statistic } from "../claims/statistics";
import { verdictOf } from "../claims/verdict";
import { pointsIn, valueIn, type Points, type PublishedFigure } from "./published";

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

/** NaN if the figure lacks one of the curves. */
function fromCurves({ paperFigure }: Claim, reading: PublishedFigure, side: Statistic | number): number {
  if (typeof side === "number") return side;
  if (!curvesOf(side).every(({ arm, metric }) => paperFigure?.curves[arm]?.[metric])) return NaN;
  function read({ arm, metric }: CurveName): Curve {
    const series = paperFigure!.curves[arm][metric];
    return series[2] === undefined
      ? resampled(pointsIn(reading, series))
      : [valueIn(reading, series) ?? null];
  }
  return evaluate(side, read, EVERY);
}

/** A part may compare with a number what the figure prints as one of its rows. */
function fromPrintedRow(claim: Claim, reading: PublishedFigure, { value, against }: TestPart): number {
  const rows = claim.figure.flatMap((panel) => ("rows" in panel ? Object.entries(panel.rows) : []));
  const [name = ""] = rows.find(([, statistic]) => statistic === value) ?? [];
  const series = claim.paperFigure?.rows?.[name];
  return series && typeof against === "number" ? (valueIn(reading, series) ?? NaN) - against : NaN;
}

/**
 * Each part of a claim's test on the paper's own figure, or nothing where the figure cannot answer it. A figure
 * shows one run of each arm, so there is no interval: a part holds if the difference reaches its margin.
 */
export function testOnPaper(
  claim: Claim,
  reading: PublishedFigure | undefined,
): ({ difference: number; holds?: boolean } | undefined)[] {
  return claim.test.map((part) => {
    if (!reading) return undefined;
    const drawn = fromCurves(claim, reading, part.value) - fromCurves(claim, reading, part.against);
    const difference = [drawn, fromPrintedRow(claim, reading, part)].find(Number.isFinite);
    if (difference === undefined) return undefined;
    const exactly = { mean: difference, low: difference, high: difference };
    return {
      difference,
      holds: part.expect && verdictOf(exactly, part.expect, part.margin) === "reproduced",
    };
  });
}

/** The parts of the test that the paper's own figure would fail, in words. */
export function failuresOnPaper(claim: Claim, reading: PublishedFigure | undefined): string[] {
  const found = testOnPaper(claim, reading);
  const parts = claim.test.filter((_, part) => found[part]?.holds === false).map(({ says }) => says);
  return [...parts, ...(claim.paperFigure?.fails ?? [])];
}

/** Says so where the paper's own figure would fail the test. Otherwise it is empty. */
export function onPaperText(claim: Claim, reading: PublishedFigure | undefined): string {
  const failures = failuresOnPaper(claim, reading).map((part) => `“${part}”`);
  if (failures.length === 0) return "";
  return `The paper’s own figure would fail ${failures.length > 1 ? "these parts" : "this part"} of the test: ${failures.join("; ")}.`;
}
