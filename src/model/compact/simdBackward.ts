import type { Dense } from "../layout";
import { ENTROPY, LOG_PROB, VALUE } from "../network";
import { denseBackward } from "../simd/dense";
import { at, type Pointer } from "../signatures";
import { CONTEXT, ENCODER, HIDDEN, SLOPE } from "./layout";
import type { Activations, BatchPass } from "./simdForward";

/** The critic reads the hidden state but sends no gradient into it. Blank places have no value. */
function criticBackward(
  pass: BatchPass,
  hidden: Pointer,
  tokens: Pointer,
  byValue: Pointer,
  gradient: Pointer,
): void {
  const { heap, layout, rows } = pass;
  if (heap.floats(byValue, rows).every((derivative) => derivative === 0)) return;
  const scales = heap.copy(heap.temporary(rows), byValue, rows);
  const [values, chosen] = [heap.floats(scales, rows), heap.integers(tokens, rows)];
  let total = 0;
  for (let i = 0; i < rows; i++) total += values[i] = chosen[i] < 0 ? 0 : values[i];
  heap.routines.sumRows(at(gradient, layout.critic), hidden, scales, rows, HIDDEN);
  heap.floats(at(gradient, layout.critic + HIDDEN), 1)[0] += total;
}

/** Adds to `gradient` the derivative of Σ byScores·scores by the weights: `decode`, in reverse. */
export function backward(
  pass: BatchPass,
  activations: Activations,
  replies: Pointer,
  byScores: Pointer,
  gradient: Pointer,
): void {
  const { heap, layout, weights, rows, seen } = pass;
  const { add, leakyBackward, logSoftmaxBackward, scatterAdd, sumRows } = heap.routines;
  const by = (channel: number, t: number): Pointer =>
    at(byScores, (channel * layout.places.length + t) * rows);
  const byLogits = heap.temporary(rows * Math.max(...layout.places.map(({ head }) => head.outputs)));
  const [byHidden, byInput] = [heap.temporary(rows * ENCODER), heap.temporary(rows * ENCODER)];
  const byState = heap.zero(heap.temporary(rows * CONTEXT), rows * CONTEXT);
  /** Back through a layer, and through the leaky ReLU that gave its input. */
  const through = (layer: Dense, flow: Parameters<typeof denseBackward>[4]): void => {
    denseBackward(heap, layer, weights, gradient, flow);
    leakyBackward(flow.dx, flow.x, flow.rows * layer.inputs, SLOPE);
  };

  for (let t = layout.places.length - 1; t >= 0; t--) {
    const { head, embedding, position } = layout.places[t];
    const { input, hidden, logProbs, probabilities, entropies } = activations.places[t];
    const tokens = at(replies, t * rows);
    // So far `byState` covers the later places, which are the ones that read this token.
    scatterAdd(at(gradient, embedding), byState, tokens, rows, CONTEXT);
    criticBackward(pass, hidden, tokens, by(VALUE, t), gradient);
    const softmax = [logProbs, probabilities, entropies] as const;
    logSoftmaxBackward(byLogits, ...softmax, tokens, by(LOG_PROB, t), by(ENTROPY, t), rows, head.outputs);
    through(head, { x: hidden, dx: byHidden, dy: byLogits, rows });
    through(layout.body, { x: input, dx: byInput, dy: byHidden, rows });
    sumRows(at(gradient, position), byInput, 0, rows, CONTEXT);
    add(byState, byInput, rows * CONTEXT);
  }

  const { count } = seen;
  const [first, second] = activations.encoder;
  scatterAdd(heap.zero(byInput, count * CONTEXT), byState, seen.indices, rows, CONTEXT);
  through(layout.encoder[1], { x: second, dx: byHidden, dy: byInput, rows: count });
  through(layout.encoder[0], { x: first, dx: byInput, dy: byHidden, rows: count });
  sumRows(at(gradient, layout.fieldBias), byInput, 0, count, ENCODER);
  layout.fields.forEach(({ table }, i) => {
    scatterAdd(at(gradient, table), byInput, at(seen.columns, i * rows), count, ENCODER);
  });
}
