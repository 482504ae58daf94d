import { REWARD_TOKENS } from "../../rl/transcript";
import type { Linear } from "../device/device";
import { Allocator, type Layout, type Place } from "../layout";
import type { PolicyShape, TransformerSize } from "../policy";

/** The MLP is this many times as wide as the model. */
export const EXPANSION = 2;
/** f(x) = max(x, SLOPE·x), a leaky ReLU. */
export const SLOPE = 0.1;
export const NORM_EPSILON = 1e-6;

/** `keyValue` gives the keys and then the values. */
export type LayerLayout = Readonly<Record<"query" | "keyValue" | "merge" | "up" | "down", Linear>>;

export interface PlaceLayout extends Place {
  readonly firstId: number;
}

/**
 * A causal pre-norm transformer, as offsets into its flat weights. n is RMS normalisation without a gain.
 *   x  = embedding[token] + embedding[its turn in the context]
 *   x += merge(attention(query(n(x)), keyValue(n(x))))   then   x += down(f(up(n(x))))   in each layer
 *   logits_t = head_t(n(x)) and value_t = critic·n(x), at the token before place t
 * A token's id is its row of the embedding, and tells its field or place too, so order within a turn needs
 * no embedding of its own. Value v of a field or place has the id `firstId + v`, and a blank has v = −1.
 */
export interface TransformerLayout extends Layout, Omit<TransformerSize, "layers"> {
  /** [ids, width] */
  readonly embedding: number;
  readonly ids: number;
  readonly fieldFirstIds: readonly number[];
  /** The token that opens a reply. */
  readonly startId: number;
  readonly firstRewardId: number;
  readonly firstTurnId: number;
  /** The tokens of a whole turn: its fields, the start, its places and its reward. */
  readonly turnLength: number;
  readonly layers: readonly LayerLayout[];
  readonly places: readonly PlaceLayout[];
}

export function transformerLayout({ fields, next, transformer }: PolicyShape): TransformerLayout {
  const size = transformer!;
  const { width, turns } = size;
  let ids = 0;
  const reserve = (count: number): number => (ids += count) - count;
  const fieldFirstIds = fields.map((values) => reserve(values + 1) + 1);
  const startId = reserve(1);
  const placeFirstIds = next.map((tokens) => reserve(tokens.length + 1) + 1);
  const [firstRewardId, firstTurnId] = [reserve(REWARD_TOKENS.length), reserve(turns)];

  const space = new Allocator();
  const embedding = space.matrix(ids, width, 0.3);
  const linear = (inputs: number, outputs: number): Linear => {
    return { inputs, outputs, weights: space.matrix(inputs, outputs, (3 * inputs) ** -0.5) };
  };
  const layers = Array.from({ length: size.layers }, () => ({
    query: linear(width, width),
    keyValue: linear(width, 2 * width),
    merge: linear(width, width),
    up: linear(width, EXPANSION * width),
    down: linear(EXPANSION * width, width),
  }));
  const places = next.map((following, t) => ({
    size: following.length,
    next: following,
    firstId: placeFirstIds[t],
    head: space.dense(width, following.length, 0.4 / Math.sqrt(width)),
  }));
  const critic = space.matrix(1, width, 0);
  const vocabulary = { embedding, ids, fieldFirstIds, startId, firstRewardId, firstTurnId };
  const turnLength = fields.length + next.length + 2;
  return {
    ...size,
    ...vocabulary,
    turnLength,
    layers,
    places,
    critic,
    blocks: space.blocks,
    size: space.size,
  };
}
