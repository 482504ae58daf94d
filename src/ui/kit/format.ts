/** What is left of a sum that cancels, such as 0.1 + 0.2 − 0.3, counts as 0. */
export const cleaned = (value: number): number => (Math.abs(value) < 1e-12 ? 0 : value);

function digits(value: number): string {
  const size = Math.abs(value);
  if (cleaned(value) === 0) return "0";
  if (size >= 1e5) return value.toExponential(1);
  if (size < 0.001) return size < 1e-4 ? value.toExponential(0) : value.toFixed(4);
  return value.toFixed([100, 10, 0.1, 0].findIndex((least) => size >= least));
}

/** A measurement to about three figures. NaN and null are values that could not be computed. */
export function formatValue(value: number | null | undefined): string {
  if (value === undefined) return "–";
  if (value === null || !Number.isFinite(value)) return "unavailable";
  return digits(value).replace(/^-/, "−");
}

export function formatShare(share: number | null | undefined): string {
  return typeof share === "number" && Number.isFinite(share)
    ? `${Math.round(100 * share)}%`
    : formatValue(share);
}

export function formatStep(step: number): string {
  return step.toLocaleString("en");
}

/** The step at which some numbers were measured, or the span if they differ. Empty if there are none. */
export function formatSteps(steps: readonly number[]): string {
  if (steps.length === 0) return "";
  const [first, last] = [Math.min(...steps), Math.max(...steps)].map(formatStep);
  return first === last ? `step ${first}` : `steps ${first}–${last}`;
}
