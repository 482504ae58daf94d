// What the networks in jax-js share. As everywhere in jax-js, functions consume the arrays that they are given.
import type { Array as JaxArray, OwnedFunction } from "@jax-js/jax";
import type { Layout } from "../layout";
import { ADAM_EPSILON } from "../optimiser";
import type { Prompt, Sample } from "../policy";

export type Jax = typeof import("@jax-js/jax");

/** One array for each block of the layout, without its padding. */
export type Blocks = JaxArray[];
/** A vector of rows for each place: log-probabilities, entropies and values. */
export type Scores = [JaxArray[], JaxArray[], JaxArray[]];
/** Adam's settings as scalars, so that a new step or rate compiles nothing. Pairs are the policy's and the critic's. */
export type AdamScalars = Record<"beta1" | "beta2" | "secondCorrection", JaxArray> &
  Record<"clip" | "keep" | "rate", JaxArray[]>;

/** Scores a place from its logits and values, and gives its tokens, which were drawn or looked up. */
export type Choose = (place: number, logits: JaxArray, values: JaxArray) => JaxArray;

export interface Architecture {
  readonly layout: Layout;
  /** The network's input for these prompts and any replies, filled up with blanks to `rows` rows. */
  read(turns: readonly (Prompt & Partial<Sample>)[], rows: number): JaxArray[];
  /** Calls `choose` for each place in order. `block` gives the weights at an offset of the layout. */
  decode(block: (offset: number) => JaxArray, seen: JaxArray[], choose: Choose, sampling: boolean): void;
}

export interface JaxNetwork {
  sample: OwnedFunction<
    (weights: Blocks, seen: JaxArray[], noise: JaxArray[], temperature: JaxArray) => [JaxArray[], ...Scores]
  >;
  score: OwnedFunction<(weights: Blocks, seen: JaxArray[], replies: JaxArray[]) => Scores>;
  /** Also gives each block's sum of squares. */
  gradient: OwnedFunction<
    (weights: Blocks, seen: JaxArray[], replies: JaxArray[], byScores: Scores) => [Blocks, JaxArray[]]
  >;
  /** The new weights, the new moments, and each block's sum of squared weights. */
  adam: OwnedFunction<
    (state: Blocks[], gradient: Blocks, scalars: AdamScalars) => [Blocks, Blocks, Blocks, JaxArray[]]
  >;
}

/** [rows, size]. A negative index leaves zeros. */
export function oneHot(np: Jax["numpy"], indices: JaxArray, size: number): JaxArray {
  return np.equal(indices.reshape([-1, 1]), np.arange(size)).astype(np.float32);
}

/** A policy's work in jax-js, each part compiled whole by `jit`. */
export function jaxNetwork({ numpy: np, nn, jit, vjp, tree }: Jax, architecture: Architecture): JaxNetwork {
  const { layout } = architecture;
  const squares = (x: JaxArray): JaxArray => np.square(x.ref).sum();
  const indexOf = new Map(layout.blocks.map(({ offset }, i) => [offset, i]));

  /** `tokensAt` draws or looks up the tokens of a place. Only sampling has a temperature. */
  function decode(
    weights: Blocks,
    seen: JaxArray[],
    tokensAt: (place: number, probabilities: JaxArray) => JaxArray,
    temperature?: JaxArray,
  ): Scores {
    const scores: Scores = [[], [], []];
    const choose: Choose = (t, logits, values) => {
      const logProbs = nn.logSoftmax(temperature ? logits.div(temperature.ref) : logits);
      const probabilities = np.exp(logProbs.ref);
      const tokens = tokensAt(t, probabilities.ref);
      const live = np.greaterEqual(tokens.ref, 0).astype(np.float32);
      scores[0].push(oneHot(np, tokens.ref, layout.places[t].size).mul(logProbs.ref).sum(1));
      scores[1].push(probabilities.mul(logProbs).sum(1).neg().mul(live.ref));
      scores[2].push(values.mul(live));
      return tokens;
    };
    architecture.decode((offset) => weights[indexOf.get(offset)!].ref, seen, choose, Boolean(temperature));
    tree.dispose(weights);
    return scores;
  }

  function score(weights: Blocks, seen: JaxArray[], replies: JaxArray[]): Scores {
    return decode(weights, seen, (t, probabilities) => (probabilities.dispose(), replies[t]));
  }

  return {
    sample: jit((weights: Blocks, seen: JaxArray[], noise: JaxArray[], temperature: JaxArray) => {
      const replies: JaxArray[] = [];
      let nextPlace = np.zeros([noise[0].size], { dtype: np.int32 });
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
    gradient: jit((weights: Blocks, seen: JaxArray[], replies: JaxArray[], byScores: Scores) => {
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
