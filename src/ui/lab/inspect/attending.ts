import { mean } from "simple-statistics";
import type { ContextView } from "../../../messages/views";

/** A layer's or a head's index, or all of them. */
export type Part = number | "all";

const chosen = <Item>(items: readonly Item[], part: Part): readonly Item[] =>
  part === "all" ? items : items.slice(part, part + 1);

/** The share of a place's attention that each token before it got, as the mean over the chosen layers and heads. */
export function sharesOf(
  attention: NonNullable<ContextView["attention"]>,
  place: number,
  layer: Part,
  head: Part,
): number[] {
  const rows = chosen(attention, layer).flatMap((heads) =>
    chosen(heads, head).map((places) => places[place]),
  );
  return (rows[0] ?? []).map((_, position) => mean(rows.map((row) => row[position])));
}

/** The positions of the largest shares, largest first. */
export function mostAttended(shares: readonly number[], count: number): number[] {
  return [...shares.keys()].sort((a, b) => shares[b] - shares[a]).slice(0, count);
}
