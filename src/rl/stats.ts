import { bisect, mean, sampleRankCorrelation, sampleStandardDeviation } from "simple-statistics";

/** Per-token data: a row for each episode, holding the agent's tokens only. Rows differ in length. */
export type Rows = readonly (readonly number[])[];

/** Stops a NaN or an infinity where it can still be named, before it reaches the weights. */
export function requireFinite(values: readonly number[], what: string): void {
  const index = values.findIndex((value) => !Number.isFinite(value));
  if (index >= 0) {
    throw new RangeError(
      `The ${what} at index ${index} is ${values[index]}, but it must be a finite number.`,
    );
  }
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** The mean, or null where there is nothing to average. */
export function meanOf<T>(items: readonly T[], value: (item: T) => number | boolean): number | null {
  let total = 0;
  for (const item of items) total += Number(value(item));
  return items.length > 0 ? total / items.length : null;
}

/** Four float32 steps at the values' size, and a floor for sums that cancel to nearly 0. */
function withinRounding(lowest: number, highest: number): boolean {
  return highest - lowest <= 2 ** -21 * Math.max(Math.abs(lowest), Math.abs(highest)) + 1e-9;
}

/** Whether the values differ by rounding alone, as one sum taken in two orders does. 1 and 1.00001 do not tie. */
export function allTied(values: readonly number[]): boolean {
  let lowest = Infinity;
  let highest = -Infinity;
  for (const value of values) {
    lowest = Math.min(lowest, value);
    highest = Math.max(highest, value);
  }
  return values.length < 2 || withinRounding(lowest, highest);
}

/**
 * The spread inside a group.
 *   σ = √(Σ (x_i − μ)² / (n − 1))
 * It is exactly 0 for a tie or a lone member, since rounding noise divided by a small σ would look like signal.
 */
export function groupStd(values: readonly number[]): number {
  return allTied(values) ? 0 : sampleStandardDeviation(values);
}

/** x_i − μ, and exactly 0 for a tie. */
export function centered(values: readonly number[]): number[] {
  if (allTied(values)) return values.map(() => 0);
  const mu = mean(values);
  return values.map((value) => value - mu);
}

/** Applies `transform` to the values of each group, and puts the results back in their members' places. */
export function mapGroups(
  values: readonly number[],
  groupIds: readonly number[],
  transform: (group: number[]) => readonly number[],
): number[] {
  const groups = new Map<number, number[]>();
  groupIds.forEach((id, index) => {
    const members = groups.get(id);
    if (members) members.push(index);
    else groups.set(id, [index]);
  });
  const result = [...values];
  for (const members of groups.values()) {
    const transformed = transform(members.map((index) => values[index]));
    members.forEach((index, place) => (result[index] = transformed[place]));
  }
  return result;
}

/**
 * Standardises over every token of the batch, as verl's `masked_whiten` does.
 *   x̂ = (x − μ) / √(σ² + 1e-8)
 */
export function whiten(rows: Rows): number[][] {
  const tokens: number[] = [];
  for (const row of rows) for (const value of row) tokens.push(value);
  const sigma = groupStd(tokens);
  if (sigma === 0) return rows.map((row) => row.map(() => 0));
  const mu = mean(tokens);
  const scale = 1 / Math.sqrt(sigma * sigma + 1e-8);
  return rows.map((row) => row.map((value) => (value - mu) * scale));
}

/** log Σ exp(x_i), without overflow. */
export function logSumExp(values: readonly number[]): number {
  let highest = -Infinity;
  for (const value of values) highest = Math.max(highest, value);
  if (!Number.isFinite(highest)) return highest;
  let total = 0;
  for (const value of values) total += Math.exp(value - highest);
  return highest + Math.log(total);
}

/** Spearman's ρ, with tied values sharing their mean rank. Undefined if either list is constant. */
export function spearman(x: readonly number[], y: readonly number[]): number | undefined {
  return allTied(x) || allTied(y) ? undefined : sampleRankCorrelation([...x], [...y]);
}

/** P(|T| ≤ t) for Student's t with ν degrees of freedom (Abramowitz and Stegun, 26.7.3 and 26.7.4). */
export function centralStudentMass(t: number, nu: number): number {
  const theta = Math.atan(t / Math.sqrt(nu));
  const cos = Math.cos(theta);
  const odd = nu % 2;
  let series = 0;
  for (let power = odd, term = cos ** odd; power <= nu - 2; power += 2) {
    series += term;
    term *= (cos * cos * (power + 1)) / (power + 2);
  }
  return odd ? (2 / Math.PI) * (theta + Math.sin(theta) * series) : Math.sin(theta) * series;
}

export interface Interval {
  readonly mean: number;
  readonly low: number;
  readonly high: number;
}

/**
 * The mean of a_i − b_i over n pairs (two arms on the same seeds), with its 95% t interval.
 *   d̄ ± t(0.975, n − 1) · σ_d / √n
 * One pair says nothing about the spread, so its interval is unbounded.
 */
export function pairedDifference(a: readonly number[], b: readonly number[]): Interval {
  const n = a.length;
  if (n === 0 || n !== b.length) {
    throw new RangeError(
      `A paired difference needs two lists of equal length above 0, not ${n} and ${b.length}.`,
    );
  }
  const differences = a.map((value, i) => value - b[i]);
  requireFinite(differences, "difference");
  const centre = mean(differences);
  if (n === 1) return { mean: centre, low: -Infinity, high: Infinity };
  const t = bisect((x) => centralStudentMass(x, n - 1) - 0.95, 1, 13, 100, 1e-10);
  const margin = (t * sampleStandardDeviation(differences)) / Math.sqrt(n);
  return { mean: centre, low: centre - margin, high: centre + margin };
}
