// Upstream pads episodes into a rectangle with a mask. The product keeps the agent's tokens only.
type Matrix = readonly (readonly number[])[];

/** Drops the masked positions. */
export function gather(padded: Matrix, mask: Matrix): number[][] {
  return padded.map((row, i) => row.filter((_, t) => mask[i][t] === 1));
}

/** Writes per-token results back to the unmasked positions in reading order, and 0 to the others. */
export function scatter(rows: Matrix, mask: Matrix): number[][] {
  const values = rows.flat();
  const places = mask.flat().filter((kept) => kept === 1).length;
  if (values.length !== places) throw new Error(`${values.length} results for ${places} tokens.`);
  let next = 0;
  return mask.map((row) => row.map((kept) => (kept === 1 ? values[next++] : 0)));
}

/** Upstream's option names, such as `mean_std`, as the product spells them. */
export function kebab(name: string): string {
  return name.replaceAll("_", "-");
}

/** `{ key: compute(key) }` for each key. */
export function byKey<Value>(
  keys: readonly string[],
  compute: (key: string) => Value,
): Record<string, Value> {
  return Object.fromEntries(keys.map((key) => [key, compute(key)]));
}
