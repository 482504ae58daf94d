import type { Array as JaxArray, OwnedFunction } from "@jax-js/jax";
import { SLOPE, type CompactLayout } from "../compact/layout";
import type { Dense } from "../layout";
import { ADAM_EPSILON } from "../optimiser";

export type Jax = typeof import("@jax-js/jax");

/** One array for each block of the layout, without its padding. */
export type Blocks = JaxArray[];
/** A vector of rows for each place: log-probabilities, entropies and values. */
export type Scores = [JaxArray[], JaxArray[], JaxArray[]];
/** Adam's settings as scalars, so that a new step or rate compiles nothing. Pairs are the policy's and the critic's. */
export type AdamScalars = Record<"beta1" | "beta2" | "secondCorrection", JaxArray> &
  Record<"clip" | "keep" | "rate", JaxArray[]>;

/** As everywhere in jax-js, these consume their arguments. `seen` is one-hot, [rows, values of all fields]. */
export interface JaxNetwork {
  sample: OwnedFunction<
    (weights: Blocks, seen: JaxArray, noise: JaxArray[], temperature: JaxArray) => [JaxArray[], ...Scores]
  >;
  score: OwnedFunction<(weights: Blocks, seen: JaxArray, replies: JaxArray[]) => Scores>;
  /** Also gives each block's sum of squares. */
  gradient: OwnedFunction<
    (weights: Blocks, seen: JaxArray, replies: JaxArray[], byScores: Scores) => [Blocks, JaxArray[]]
  >;
  /** The new weights, the new moments, and each block's sum of squared weights. */
  adam: OwnedFunction<
    (state: Blocks[], gradient: Blocks, scalars: AdamScalars) => [Blocks, Blocks, Blocks, JaxArray[]]
  >;
}

/** The compact policy in jax-js, each part compiled whole by `jit`. */
export function jaxNetwork({ numpy: np, nn, lax, jit, vjp, tree }: Jax, layout: CompactLayout): JaxNetwork {
  const f = (x: JaxArray): JaxArray => nn.leakyRelu(x, SLOPE);
  const squares = (x: JaxArray): JaxArray => np.square(x.ref).sum();
  const indexOf = new Map(layout.blocks.map(({ offset }, i) => [offset, i]));

  /** Walks the places in order. `tokensAt` draws or looks up the tokens of a place. */
  function decode(
    weights: Blocks,
    seen: JaxArray,
    tokensAt: (place: number, probabilities: JaxArray) => JaxArray,
    temperature?: JaxArray,
  ): Scores {
    const block = (offset: number): JaxArray => weights[indexOf.get(offset)!].ref;
    const dense = (layer: Dense, x: JaxArray): JaxArray =>
      np.matmul(x, block(layer.weights)).add(block(layer.bias));
    const first = f(np.matmul(seen, block(layout.fields[0].table)).add(block(layout.fieldBias)));
    let state = dense(layout.encoder[1], f(dense(layout.encoder[0], first)));
    const scores: Scores = [[], [], []];
    layout.places.forEach((place, t) => {
      const hidden = f(dense(layout.body, f(state.ref.add(block(place.position)))));
      const logits = dense(place.head, hidden.ref);
      const logProbs = nn.logSoftmax(temperature ? logits.div(temperature.ref) : logits);
      const probabilities = np.exp(logProbs.ref);
      const tokens = tokensAt(t, probabilities.ref);
      const live = np.greaterEqual(tokens.ref, 0).astype(np.float32);
      const chosen = np.equal(tokens.reshape([-1, 1]), np.arange(place.size)).astype(np.float32);
      const value = lax.stopGradient(hidden).mul(block(layout.critic)).sum(1);
      scores[0].push(chosen.ref.mul(logProbs.ref).sum(1));
      scores[1].push(probabilities.mul(logProbs).sum(1).neg().mul(live.ref));
      scores[2].push(value.add(weights.at(-1)!.ref.reshape([1])).mul(live));
      state = state.add(np.matmul(chosen, block(place.embedding)));
    });
    tree.dispose([state, weights]);
    return scores;
  }

  function score(weights: Blocks, seen: JaxArray, replies: JaxArray[]): Scores {
    return decode(weights, seen, (t, probabilities) => (probabilities.dispose(), replies[t]));
  }

  return {
    sample: jit((weights: Blocks, seen: JaxArray, noise: JaxArray[], temperature: JaxArray) => {
      const replies: JaxArray[] = [];
      let nextPlace = np.zeros([seen.shape[0]], { dtype: np.int32 });
      const draw = (t: number, probabilities: JaxArray): JaxArray => {
        const { size, next } = layout.places[t];
        // jax-js's own `cumsum` is this same product, but not vectorised.
        const sums = np.matmul(probabilities, np.triu(np.ones([size, size])));
        const passed = np.lessEqual(sums, noise[t].reshape([-1, 1]));
        const drawn = np.minimum(passed.astype(np.float32).sum(1), size - 1).astype(np.int32);
        const live = np.equal(nextPlace.ref, t);
        nextPlace = np.where(live.ref, np.take(np.array(Int32Array.from(next)), drawn.ref), nextPlace);
        replies.push(np.where(live, drawn, -1));
        return replies[t].ref;
      };
      const scores = decode(weights, seen, draw, temperature);
      tree.dispose([nextPlace, temperature]);
      return [replies, ...scores] as [JaxArray[], ...Scores];
    }),
    score: jit(score),
    gradient: jit((weights: Blocks, seen: JaxArray, replies: JaxArray[], byScores: Scores) => {
      const [scores, pullBack] = vjp((w: Blocks) => score(w, seen, replies), [weights]);
      const [gradient] = pullBack(byScores);
      tree.dispose(scores);
      pullBack.dispose();
      return [gradient, gradient.map(squares)] as [Blocks, JaxArray[]];
    }),
    adam: jit(([weights, firsts, seconds]: Blocks[], gradient: Blocks, scalars: AdamScalars) => {
      const { beta1, beta2, secondCorrection, clip, keep, rate } = scalars;
      const average = (beta: JaxArray, old: JaxArray, fresh: JaxArray): JaxArray =>
        old.mul(beta.ref).add(fresh.mul(np.subtract(1, beta.ref)));
      const next: [Blocks, Blocks, Blocks] = [[], [], []];
      layout.blocks.forEach(({ offset }, i) => {
        const part = Number(offset >= layout.critic);
        const g = gradient[i].mul(clip[part].ref);
        const first = average(beta1, firsts[i], g.ref);
        const second = average(beta2, seconds[i], np.square(g));
        const move = first.ref.div(np.sqrt(second.ref.mul(secondCorrection.ref)).add(ADAM_EPSILON));
        next[0].push(weights[i].mul(keep[part].ref).sub(move.mul(rate[part].ref)));
        next[1].push(first);
        next[2].push(second);
      });
      tree.dispose(scalars);
      return [...next, next[0].map(squares)] as [Blocks, Blocks, Blocks, JaxArray[]];
    }),
  };
}
