import { mean } from "simple-statistics";
import { pairedDifference, type Interval } from "../../rl/stats";
import type { Claim, TestPart } from "./claim";
import type { ClaimResults } from "./runs";
import { evaluate, type Statistic } from "./statistics";

export const VERDICTS = ["reproduced", "not reproduced", "inconclusive"] as const;
export type ClaimVerdict = (typeof VERDICTS)[number];

/** On fewer seeds, a difference is shown but not judged. */
export const MIN_SEEDS = 5;

export interface JudgedPart {
  readonly comparison: TestPart;
  /** The means of both sides and their paired difference. Absent if fewer than two seeds give both. */
  readonly measured?: { readonly value: number; readonly against: number; readonly difference: Interval };
  /** How many seeds give both sides, of how many were trained. */
  readonly seeds: { readonly used: number; readonly of: number };
  /** Absent where the comparison expects nothing. */
  readonly verdict?: ClaimVerdict;
}

export interface Judgement {
  readonly verdict: ClaimVerdict;
  readonly parts: readonly JudgedPart[];
}

/** A statistic on each seed. */
export function valuesOf(
  claim: Claim,
  { seeds, curves }: ClaimResults,
  statistic: Statistic | number,
): number[] {
  return seeds.map((_, seed) =>
    typeof statistic === "number"
      ? statistic
      : evaluate(statistic, ({ arm, metric }) => curves[arm][metric][seed], claim.setup.every),
  );
}

/**
 * A direction is reproduced if the interval excludes 0 and the mean reaches the margin, and is not if the whole
 * interval falls short of the margin. Nearness is reproduced if the interval lies within ±margin, and is not
 * if it lies outside. So noise alone can only give "inconclusive".
 */
export function verdictOf(
  difference: Interval,
  expect: "above" | "below" | "near",
  margin: number,
): ClaimVerdict {
  const { mean: centre, low, high } = difference;
  if (expect === "below") return verdictOf({ mean: -centre, low: -high, high: -low }, "above", margin);
  const holds = expect === "above" ? low > 0 && centre >= margin : low >= -margin && high <= margin;
  const fails = expect === "above" ? high < margin : low > margin || high < -margin;
  return holds ? "reproduced" : fails ? "not reproduced" : "inconclusive";
}

function find(claim: Claim, results: ClaimResults, comparison: TestPart): JudgedPart {
  const sides = [comparison.value, comparison.against].map((side) => valuesOf(claim, results, side));
  const [value, against] = sides.map((side) =>
    side.filter((_, seed) => sides.every((each) => Number.isFinite(each[seed]))),
  );
  const seeds = { used: value.length, of: results.seeds.length };
  if (value.length < 2) return { comparison, seeds, verdict: comparison.expect && "inconclusive" };
  const difference = pairedDifference(value, against);
  return {
    comparison,
    seeds,
    measured: { value: mean(value), against: mean(against), difference },
    verdict:
      comparison.expect &&
      // The runs that survive a divergence are no fair sample.
      (value.length < MIN_SEEDS || results.diverged
        ? "inconclusive"
        : verdictOf(difference, comparison.expect, comparison.margin)),
  };
}

/** A claim is reproduced if every part of its test is, and not reproduced if any part is not. */
export function judge(claim: Claim, results: ClaimResults): Judgement {
  const parts = claim.test.map((comparison) => find(claim, results, comparison));
  const worst = (["not reproduced", "inconclusive"] as const).find((verdict) =>
    parts.some((finding) => finding.verdict === verdict),
  );
  return { verdict: worst ?? "reproduced", parts };
}
