import { extent } from "simple-statistics";

/** Round values, 1, 2 or 5 times a power of ten apart, from at or below `low` to at or above `high`. */
export function ticks(low: number, high: number, finest = 0): number[] {
  const rough = Math.max((high - low || Math.abs(high) || 1) / 5, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const gap = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.floor(low / gap + 1e-9);
  const count = Math.max(1, Math.ceil(high / gap - 1e-9) - first);
  return Array.from({ length: count + 1 }, (_, index) => Number(((first + index) * gap).toPrecision(12)));
}

/** Ticks that reach 0 and every finite one of these values. */
export function ticksOver(values: readonly (number | null | undefined)[]): number[] {
  const known = values.filter((value): value is number => Number.isFinite(value));
  return ticks(...extent([0, ...known]));
}

export function tickLabel(value: number): string {
  const size = Math.abs(value);
  return (size !== 0 && (size < 1e-3 || size >= 1e6) ? value.toExponential() : String(value)).replace(
    "-",
    "−",
  );
}

/** Enough decimals to tell apart values of about this size: two for a share, and more for a small metric. */
export function decimalsFor(size: number): number {
  return size > 0 ? Math.min(8, Math.max(size < 100 ? 2 : 0, -Math.floor(Math.log10(size)))) : 2;
}

export function fixed(value: number, decimals: number): string {
  const text = Math.abs(value).toFixed(decimals);
  return value < 0 && Number(text) !== 0 ? `−${text}` : text;
}

/** A difference: "+0.12", "−0.30" or "0.00". */
export function signed(value: number, decimals: number): string {
  const text = fixed(value, decimals);
  return value > 0 && Number(text) !== 0 ? `+${text}` : text;
}
