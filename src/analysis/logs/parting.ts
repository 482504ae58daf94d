// The step at which two runs part: from which they lie further apart than their noise, and stay so.
import { mean } from "simple-statistics";
import { labelOf } from "../diagnosis/metrics";
import { BOUNDS } from "../diagnosis/outcome";
import { lastOnsetOf, noiseOf, tenthOf, type Points } from "../diagnosis/series";
import { atStep, figure, lowered } from "../diagnosis/words";

/** Two curves that end closer than this share of their size have not parted. */
const APART = 0.2;

export interface Parting {
  readonly step: number;
  /** The metric in which they part first. */
  readonly key: string;
  /** The level at which each run ends, over the steps that both have. */
  readonly ends: readonly number[];
}

function partingIn(one: Points, other: Points): Parting | undefined {
  const steps = one.steps.filter((step) => step >= other.steps[0] && step <= other.steps.at(-1)!);
  if (steps.length < BOUNDS.points) return undefined;
  // Each curve as last measured at each of those steps.
  const both = [one, other].map((curve) => {
    let at = 0;
    return steps.map((step) => {
      while (curve.steps[at + 1] <= step) at++;
      return curve.values[at];
    });
  });
  const gaps = steps.map((_, at) => both[0][at] - both[1][at]);
  const [tenth, noise] = [tenthOf(gaps), noiseOf(gaps)];
  const ends = both.map((values) => mean(values.slice(-tenth)));
  const gap = Math.abs(ends[0] - ends[1]);
  const least = Math.max(
    APART * Math.max(...ends.map(Math.abs)),
    (BOUNDS.fallBeyondNoise * noise) / Math.sqrt(tenth),
  );
  if (gap <= least) return undefined;
  const [sign, level] = [ends[0] > ends[1] ? 1 : -1, Math.min(gap / 2, Math.max(noise, gap / 10))] as const;
  return { step: lastOnsetOf({ key: one.key, steps, values: gaps }, sign * level, sign), key: one.key, ends };
}

/** Of two runs' curves, the most telling first. */
export function partingOf(one: readonly Points[], other: readonly Points[]): Parting | undefined {
  const partings = one.flatMap((curve) => {
    const twin = other.find(({ key }) => key === curve.key);
    return (twin && partingIn(curve, twin)) ?? [];
  });
  return partings.sort((a, b) => a.step - b.step)[0];
}

export function describeParting(parting: Parting | undefined, names: readonly string[]): string {
  if (!parting)
    return "The two runs do not part in any metric that both have, over the steps that both have.";
  const [one, other] = parting.ends.map((end, at) => `${figure(end)} in ${names[at]}`);
  return `The two runs part ${atStep(parting.step)}, first in ${lowered(labelOf(parting.key))}, which ends at ${one} and ${other}.`;
}
