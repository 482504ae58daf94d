import type { Rows } from "./stats";

export const AGGREGATIONS = [
  "token-mean",
  "seq-mean-token-sum",
  "seq-mean-token-mean",
  "seq-mean-token-sum-norm",
  "seq-mean-token-sum-norm-per-seq",
] as const;

export type Aggregation = (typeof AGGREGATIONS)[number];

/**
 * Each of verl's aggregations is a weighted sum, agg(ℓ) = Σ_i w_i Σ_t ℓ_it. This gives w_i for every row.
 *   token-mean               1 / tokens in the batch
 *   seq-mean-token-sum       1 / episodes
 *   seq-mean-token-mean      1 / (episodes · tokens in this episode)
 *   seq-mean-token-sum-norm  1 / rowWidth, a constant that stands for verl's padded length
 *   …-norm-per-seq           1 / (episodes · rowWidth), which today's verl means by seq-mean-token-sum-norm
 * An episode without tokens is not counted, and weighs 0.
 */
export function rowWeights(rows: Rows, aggregation: Aggregation, rowWidth: number): number[] {
  let tokens = 0;
  let episodes = 0;
  for (const row of rows) {
    tokens += row.length;
    if (row.length > 0) episodes++;
  }
  return rows.map(({ length }) => {
    if (length === 0) return 0;
    switch (aggregation) {
      case "token-mean":
        return 1 / tokens;
      case "seq-mean-token-sum":
        return 1 / episodes;
      case "seq-mean-token-mean":
        return 1 / (episodes * length);
      case "seq-mean-token-sum-norm":
        return 1 / rowWidth;
      case "seq-mean-token-sum-norm-per-seq":
        return 1 / (episodes * rowWidth);
    }
  });
}

/** Σ_i w_i Σ_t x_it */
export function aggregate(rows: Rows, weights: readonly number[]): number {
  let total = 0;
  for (let i = 0; i < rows.length; i++) {
    let rowTotal = 0;
    for (const value of rows[i]) rowTotal += value;
    total += weights[i] * rowTotal;
  }
  return total;
}

/** The share of the batch's tokens that `amount` makes, and 0 for an empty batch. */
export function perToken(amount: number, rows: Rows): number {
  const tokens = rows.reduce((count, row) => count + row.length, 0);
  return tokens === 0 ? 0 : amount / tokens;
}
