/** RAGEN-2's four regimes, in reading order: high entropy first, and low MI first. */
export const REGIMES = [
  "Template collapse",
  "Diverse reasoning",
  "Low-entropy collapse",
  "Compressed reasoning",
];

/** A place on the map, from 0 to 1 along each axis. */
export type Point = readonly [information: number, entropy: number];

/**
 * Where a value lies along its axis: 0 at zero, ½ at half the base policy's value, ¾ at that value, and 1 at
 * the ceiling. So a run leaves a regime by halving, as in the diagnosis, whatever its environment began with.
 */
export function along(value: number, base: number, ceiling: number): number {
  if (value <= 0) return 0;
  if (value < base / 2) return value / base;
  if (value <= base) return 0.25 + (0.5 * value) / base;
  return 0.75 + 0.25 * Math.min(1, (value - base) / Math.max(0, ceiling - base));
}

export function regimeOf([information, entropy]: Point): string {
  return REGIMES[Number(information >= 0.5) + 2 * Number(entropy < 0.5)];
}
