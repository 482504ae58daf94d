import type { Array as JaxArray } from "@jax-js/jax";
import { SLOPE, type CompactLayout } from "../compact/layout";
import type { Dense } from "../layout";
import { oneHot, type Architecture, type Jax } from "./jaxNetwork";

/** The compact policy in jax-js. It reads one-hot rows: [rows, values of all fields]. */
export function jaxCompact({ numpy: np, lax }: Jax, layout: CompactLayout): Architecture {
  // At exactly 0, which a blank observation can give, the derivative of `nn.leakyRelu` is 1 and ours is the slope.
  const f = (x: JaxArray): JaxArray => np.where(x.ref.greater(0), x.ref, x.mul(SLOPE));
  const criticBias = layout.blocks.at(-1)!.offset;
  return {
    layout,
    read(prompts, rows) {
      const width = layout.blocks[0].rows;
      const values = new Float32Array(rows * width);
      prompts.forEach(({ observation }, i) => {
        let start = i * width;
        layout.fields.forEach(({ size }, field) => {
          if (observation[field] >= 0) values[start + observation[field]] = 1;
          start += size;
        });
      });
      return [np.array(values, { shape: [rows, width] })];
    },
    decode(block, [seen], choose) {
      const dense = (layer: Dense, x: JaxArray): JaxArray =>
        np.matmul(x, block(layer.weights)).add(block(layer.bias));
      const first = f(np.matmul(seen, block(layout.table)).add(block(layout.fieldBias)));
      let state = dense(layout.encoder[1], f(dense(layout.encoder[0], first)));
      layout.places.forEach((place, t) => {
        const hidden = f(dense(layout.body, f(state.ref.add(block(place.position)))));
        const values = lax.stopGradient(hidden.ref).mul(block(layout.critic)).sum(1);
        const tokens = choose(t, dense(place.head, hidden), values.add(block(criticBias).reshape([1])));
        state = state.add(np.matmul(oneHot(np, tokens, place.size), block(place.embedding)));
      });
      state.dispose();
    },
  };
}
