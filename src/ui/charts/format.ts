/** A measurement to about three figures. NaN and null are values that could not be computed. */
export function formatValue(value: number | null | undefined): string {
  if (value === undefined) return "–";
  if (value === null || !Number.isFinite(value)) return "unavailable";
  const size = Math.abs(value);
  const tiny = size > 0 && size < 0.01;
  const text =
    size >= 1e5
      ? value.toExponential(1)
      : tiny && size < 1e-4
        ? value.toExponential(0)
        : tiny
          ? value.toPrecision(1)
          : value.toFixed(size >= 100 ? 0 : size >= 10 ? 1 : 2);
  return text.replace(/^-/, "−");
}

export function formatShare(share: number | null | undefined): string {
  return typeof share === "number" && Number.isFinite(share)
    ? `${Math.round(100 * share)}%`
    : formatValue(share);
}

export function formatStep(step: number): string {
  return step.toLocaleString("en");
}
