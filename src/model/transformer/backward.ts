import { at, type Pointer } from "../signatures";
import { ENTROPY, LOG_PROB, VALUE } from "../network";
import type { Chunk } from "./prefixTree";
import type { Prediction, ChunkRecord } from "./forward";
import { EXPANSION, NORM_EPSILON, SLOPE, type Linear } from "./layout";
import { transposed, type Lists } from "./lists";
import type { Ops } from "./ops";

/** A whole batch after its forward pass. `tokens` is [places, rows], and `hidden` [places, rows, width]. */
export interface Scored extends ChunkRecord {
  readonly chunk: Chunk;
  readonly picks: Lists;
  readonly cache: readonly Pointer[];
  readonly rows: number;
  readonly tokens: Pointer;
  readonly hidden: Pointer;
  readonly predictions: readonly Prediction[];
}

/** Given dy for y = x·W: writes xᵀ·dy to the gradient, and dy·Wᵀ to dx, or adds it there. */
function linearBackward(
  { machine, weights }: Ops,
  gradient: Pointer,
  { inputs, outputs, weights: offset }: Linear,
  { x, dx, dy, rows, add }: Record<"x" | "dx" | "dy", Pointer> & { rows: number; add?: boolean },
): void {
  machine.matmul(at(gradient, offset), inputs, outputs, rows, x, 1, inputs, dy, outputs, 1, 0, 0, 1);
  const w = at(weights, offset);
  machine.matmul(dx, rows, inputs, outputs, dy, outputs, 1, w, 1, outputs, add ? dx : 0, inputs, 1);
}

/** Through the heads and the critic. Returns the gradient by the asked nodes' normalised outputs. */
function headsBackward(ops: Ops, scored: Scored, byScores: Pointer, gradient: Pointer): Pointer {
  const { layout, machine, width } = ops;
  const { rows, chunk } = scored;
  const all = layout.places.length * rows;
  const dHidden = machine.temporary(all * width);
  const one = machine.upload(Float32Array.of(1));
  scored.predictions.forEach(({ hidden, logProbs, probabilities, entropies }, t) => {
    const { head } = layout.places[t];
    const [byLogProb, byEntropy] = [LOG_PROB, ENTROPY].map((channel) =>
      at(byScores, channel * all + t * rows),
    );
    const [dy, tokens] = [machine.temporary(rows * head.outputs), at(scored.tokens, t * rows)];
    const softmax = [logProbs, probabilities, entropies] as const;
    machine.logSoftmaxBackward(dy, ...softmax, tokens, byLogProb, byEntropy, rows, head.outputs);
    machine.matmul(at(gradient, head.bias), 1, head.outputs, rows, one, 0, 0, dy, head.outputs, 1, 0, 0, 1);
    linearBackward(ops, gradient, head, { x: hidden, dx: at(dHidden, t * rows * width), dy, rows });
  });
  // The value's gradient reaches the critic alone. A blank place picks no node, so its `hidden` is 0.
  const byValue = at(byScores, VALUE * all);
  machine.matmul(at(gradient, layout.critic), 1, width, all, byValue, 0, 1, scored.hidden, width, 1, 0, 0, 1);
  return ops.gather(dHidden, ops.upload(transposed(scored.picks, all, chunk.asked)), chunk.asked);
}

/** Writes the gradient of Σ byScores·scores by every weight. `byScores` is [4, places, rows]. */
export function backward(ops: Ops, scored: Scored, byScores: Pointer, gradient: Pointer): void {
  const { layout, machine, width, lanes } = ops;
  const { chunk, paths, cache } = scored;
  const { count } = chunk;
  const through = linearBackward.bind(null, ops, gradient);
  const [dNormed, dAttended, dQueries, dCache, dHidden] = [1, 1, 1, 2, EXPANSION].map((times) =>
    machine.temporary(count * times * width),
  );
  const dAttention = machine.temporary(chunk.paths.items.length * lanes);
  const attendersOf = new Map(
    [...new Set(scored.layers.map(({ rows }) => rows))].map((rows) => [
      rows,
      ops.upload(transposed(chunk.paths, rows, count)),
    ]),
  );

  // The gradient by the residual stream, which every branch adds to.
  const dx = machine.zeros(count * width);
  const addThroughNorm = (dy: Pointer, x: Pointer, rows: number): void =>
    machine.normaliseBackward(dx, dy, x, rows, width, NORM_EPSILON);
  addThroughNorm(headsBackward(ops, scored, byScores, gradient), scored.output, chunk.asked);

  for (let l = layout.layers.length - 1; l >= 0; l--) {
    const layer = layout.layers[l];
    const { rows, input, normed, queries, attention, attended, middle, normedMiddle, hidden } =
      scored.layers[l];
    through(layer.down, { x: hidden, dx: dHidden, dy: dx, rows });
    machine.leakyBackward(dHidden, hidden, rows * EXPANSION * width, SLOPE);
    through(layer.up, { x: normedMiddle, dx: dNormed, dy: dHidden, rows });
    addThroughNorm(dNormed, middle, rows);

    // The scale of the scores is a factor of all that follows, so `dots` may as well apply it here.
    const attenders = attendersOf.get(rows)!;
    through(layer.merge, { x: attended, dx: dAttended, dy: dx, rows });
    ops.dots(dAttention, dAttended, [at(cache[l], width), 2 * width], paths, rows);
    machine.listSoftmaxBackward(dAttention, attention, paths.starts, rows, lanes);
    ops.sums([dQueries, width], [cache[l], 2 * width], dAttention, paths, rows);
    ops.sums([dCache, 2 * width], [queries, width], dAttention, attenders, count);
    ops.sums([at(dCache, width), 2 * width], [dAttended, width], attention, attenders, count);
    through(layer.keyValue, { x: normed, dx: dNormed, dy: dCache, rows: count });
    through(layer.query, { x: normed, dx: dNormed, dy: dQueries, rows, add: true });
    addThroughNorm(dNormed, input, count);
  }
  const users = ops.upload(transposed(chunk.embeds, count, layout.ids));
  ops.sums([at(gradient, layout.embedding), width], [dx, width], 0, users, layout.ids);
}
