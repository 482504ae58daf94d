import { Allocator, type Dense, type Layout, type Place } from "../layout";
import type { PolicyShape } from "../policy";

export const ENCODER = 128;
export const CONTEXT = 96;
export const HIDDEN = 64;
/** f(x) = max(x, SLOPE·x), a leaky ReLU. */
export const SLOPE = 0.1;

export interface PlaceLayout extends Place {
  /** [size, CONTEXT] */
  readonly embedding: number;
  /** [CONTEXT] */
  readonly position: number;
}

/**
 * The compact policy, as offsets into its flat weights.
 *   c   = encoder₂(f(encoder₁(f(b + Σ_field table[field, value]))))
 *   h_t = f(body(f(c + position_t + Σ_{s<t} embedding_s[token_s])))
 *   logits_t = head_t(h_t),   value_t = critic·h_t + its bias
 */
export interface CompactLayout extends Layout {
  /** [values, ENCODER], in which the rows of the fields lie end to end. */
  readonly table: number;
  readonly values: number;
  readonly fields: readonly { readonly size: number; readonly firstRow: number }[];
  readonly fieldBias: number;
  readonly encoder: readonly [Dense, Dense];
  readonly body: Dense;
  readonly places: readonly PlaceLayout[];
}

export function compactLayout(shape: PolicyShape): CompactLayout {
  const space = new Allocator();
  let values = 0;
  const fields = shape.fields.map((size) => ({ size, firstRow: (values += size) - size }));
  const table = space.matrix(values, ENCODER, (3 * values) ** -0.5);
  const fieldBias = space.matrix(1, ENCODER, 0);
  const encoder = [space.dense(ENCODER, ENCODER), space.dense(ENCODER, CONTEXT)] as const;
  const body = space.dense(CONTEXT, HIDDEN);
  const places = shape.next.map((next) => ({
    size: next.length,
    next,
    embedding: space.matrix(next.length, CONTEXT, 0.3),
    position: space.matrix(1, CONTEXT, 0.3),
    head: space.dense(HIDDEN, next.length, 0.05),
  }));
  const critic = space.matrix(1, HIDDEN, 0);
  space.matrix(1, 1, 0);
  return {
    table,
    values,
    fields,
    fieldBias,
    encoder,
    body,
    places,
    turns: 1,
    critic,
    blocks: space.blocks,
    size: space.size,
  };
}
