/** Round values, 1, 2 or 5 times a power of ten apart, from at or below `low` to at or above `high`. */
export function ticks(low: number, high: number, finest = 0): number[] {
  const rough = Math.max((high - low || Math.abs(high) || 1) / 5, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / gap + 1e-9);
  const count = Math.max(1, Math.ceil(high / gap - 1e-9) - first);
  return Array.from({ length: count + 1 }, (_, index) => Number(((first + index) * gap).toPrecision(12)));
}

export function tickLabel(value: number): string {
  const size = Math.abs(value);
  return (size !== 0 && (size < 1e-3 || size >= 1e6) ? value.toExponential() : String(value)).replace(
    "-",
    "−",
  );
}
