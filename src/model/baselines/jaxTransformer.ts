import type { Array as JaxArray } from "@jax-js/jax";
import type { Linear } from "../device/device";
import { NORM_EPSILON, SLOPE, type TransformerLayout } from "../transformer/layout";
import { alignRight, causalMask, embeddingIds } from "../transformer/padded";
import { promptIds, replyIds } from "../transformer/transcript";
import type { Architecture, Jax } from "./jaxNetwork";

/** Each layer's keys and values so far, as [rows, heads, columns, head size]. */
type Cache = JaxArray[][];

/** jax-js vectorises attention only over a multiple of this many columns. */
const LANES = 4;

/**
 * The transformer in jax-js: padded batches, and a cache of keys and values for sampling. It reads the ids of
 * tokens and of their turns, each [rows, columns], and the mask, [rows, 1, columns, columns].
 */
export function jaxTransformer({ numpy: np, nn, lax, tree }: Jax, layout: TransformerLayout): Architecture {
  const { width, heads, places } = layout;
  const blank = places.map(() => -1);
  const normalise = (x: JaxArray): JaxArray =>
    x.ref.mul(np.reciprocal(np.sqrt(np.square(x).mean(1, { keepdims: true }).add(NORM_EPSILON))));
  return {
    layout,
    read(turns, rows) {
      const prompts = Array.from({ length: rows }, (_, i) =>
        turns[i] ? promptIds(layout, turns[i]) : [layout.startId],
      );
      const aligned = alignRight(prompts).map((ids, i) => [
        ...ids,
        ...replyIds(layout, turns[i]?.reply ?? blank).slice(0, -1),
      ]);
      // Sampling gains nothing by more padding, since it adds one column at a time.
      const length = turns[0]?.reply ? Math.ceil(aligned[0].length / LANES) * LANES : aligned[0].length;
      const padded = aligned.map((ids) => [...new Array<number>(length - ids.length).fill(-1), ...ids]);
      const ids = embeddingIds(layout, padded, 0);
      return [
        np.array(ids.slice(0, rows * length), { shape: [rows, length] }),
        np.array(ids.slice(rows * length), { shape: [rows, length] }),
        np.array(causalMask(padded, 0) as Float32Array<ArrayBuffer>, { shape: [rows, 1, length, length] }),
      ];
    },
    decode(block, [ids, turnIds, mask], choose, sampling) {
      const [rows, length] = ids.shape;
      const linear = ({ weights }: Linear, x: JaxArray): JaxArray => np.matmul(x, block(weights));
      const embed = (rowIds: JaxArray): JaxArray => np.take(block(layout.embedding), rowIds.reshape([-1]), 0);
      const cache: Cache = [];

      /** The normalised outputs, [rows, columns, width], of these tokens, which stand from column `first` on. */
      function run(tokens: JaxArray, first: number): JaxArray {
        const end = first + tokens.shape[1];
        const byHead = (x: JaxArray): JaxArray =>
          x.reshape([rows, -1, heads, width / heads]).transpose([0, 2, 1, 3]);
        let x = embed(tokens).add(embed(turnIds.ref.slice([], [first, end])));
        layout.layers.forEach((layer, l) => {
          const normed = normalise(x.ref);
          const fresh = np.split(linear(layer.keyValue, normed.ref), 2, 1).map(byHead);
          cache[l] = cache[l]?.map((old, i) => np.concatenate([old, fresh[i]], 2)) ?? fresh;
          const [keys, values] = tree.ref(cache[l]);
          const queries = byHead(linear(layer.query, normed).mul((width / heads) ** -0.5));
          const logits = np.matmul(queries, keys.transpose([0, 1, 3, 2]));
          const attention = nn.softmax(logits.add(mask.ref.slice([], [], [first, end], [0, end])));
          const attended = np.matmul(attention, values).transpose([0, 2, 1, 3]).reshape([-1, width]);
          x = x.add(linear(layer.merge, attended));
          x = x.ref.add(linear(layer.down, nn.leakyRelu(linear(layer.up, normalise(x)), SLOPE)));
        });
        return normalise(x).reshape([rows, -1, width]);
      }

      function predict(t: number, hidden: JaxArray): JaxArray {
        const { head } = places[t];
        const values = lax.stopGradient(hidden.ref).mul(block(layout.critic)).sum(1);
        return choose(t, linear(head, hidden).add(block(head.bias)), values);
      }

      const promptLength = length - places.length + 1;
      if (sampling) {
        let tokens = ids.slice([], [0, promptLength]);
        places.forEach(({ firstId }, t) => {
          const outputs = run(tokens, t === 0 ? 0 : promptLength + t - 1);
          tokens = predict(t, outputs.slice([], -1)).add(firstId).reshape([rows, 1]);
        });
        tokens.dispose();
      } else {
        const outputs = run(ids, 0);
        places.forEach((_, t) => predict(t, outputs.ref.slice([], promptLength - 1 + t)).dispose());
        outputs.dispose();
      }
      tree.dispose([turnIds, mask, cache]);
    },
  };
}
