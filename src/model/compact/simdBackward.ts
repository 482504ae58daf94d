import { ENTROPY, LOG_PROB, VALUE } from "../network";
import { denseBackward } from "../simd/dense";
import { at, type Pointer } from "../machine";
import { CONTEXT, ENCODER, HIDDEN, SLOPE } from "./layout";
import type { Activations, Pass } from "./simdForward";

/** The critic reads the hidden state but sends no gradient into it. Blank places have no value. */
function criticBackward(
  pass: Pass,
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
  heap.kernels.sumRows(at(gradient, layout.critic), hidden, scales, rows, HIDDEN);
  heap.floats(at(gradient, layout.critic + HIDDEN), 1)[0] += total;
}

/** Adds to `gradient` the derivative of Σ byScores·scores by the weights: `decode`, in reverse. */
export function backward(
  pass: Pass,
  activations: Activations,
  replies: Pointer,
  byScores: Pointer,
  gradient: Pointer,
): void {
  const { heap, layout, weights, rows, seen } = pass;
  const { add, leakyBackward, logSoftmaxBackward, scatterAdd, sumRows } = heap.kernels;
  const by = (channel: number, t: number): Pointer =>
    at(byScores, (channel * layout.places.length + t) * rows);
  const byLogits = heap.temporary(rows * Math.max(...layout.places.map(({ head }) => head.outputs)));
  const [byHidden, byInput] = [heap.temporary(rows * ENCODER), heap.temporary(rows * ENCODER)];
  const byState = heap.zero(heap.temporary(rows * CONTEXT), rows * CONTEXT);

  for (let t = layout.places.length - 1; t >= 0; t--) {
    const { head, embedding, position } = layout.places[t];
    const { input, hidden, logProbs, probabilities, entropies } = activations.places[t];
    const tokens = at(replies, t * rows);
    // So far `byState` covers the later places, which are the ones that read this token.
    scatterAdd(at(gradient, embedding), byState, tokens, rows, CONTEXT);
    criticBackward(pass, hidden, tokens, by(VALUE, t), gradient);
    logSoftmaxBackward(
      byLogits,
      logProbs,
      probabilities,
      entropies,
      tokens,
      by(LOG_PROB, t),
      by(ENTROPY, t),
      rows,
      head.outputs,
    );
    denseBackward(heap, head, weights, gradient, { x: hidden, dx: byHidden, dy: byLogits, rows });
    leakyBackward(byHidden, hidden, rows * HIDDEN, SLOPE);
    denseBackward(heap, layout.body, weights, gradient, { x: input, dx: byInput, dy: byHidden, rows });
    leakyBackward(byInput, input, rows * CONTEXT, SLOPE);
    sumRows(at(gradient, position), byInput, 0, rows, CONTEXT);
    add(byState, byInput, rows * CONTEXT);
  }

  const { count } = seen;
  const [first, second] = activations.encoder;
  scatterAdd(heap.zero(byInput, count * CONTEXT), byState, seen.indices, rows, CONTEXT);
  denseBackward(heap, layout.encoder[1], weights, gradient, {
    x: second,
    dx: byHidden,
    dy: byInput,
    rows: count,
  });
  leakyBackward(byHidden, second, count * ENCODER, SLOPE);
  denseBackward(heap, layout.encoder[0], weights, gradient, {
    x: first,
    dx: byInput,
    dy: byHidden,
    rows: count,
  });
  leakyBackward(byInput, first, count * ENCODER, SLOPE);
  sumRows(at(gradient, layout.fieldBias), byInput, 0, count, ENCODER);
  layout.fields.forEach(({ table }, i) => {
    scatterAdd(at(gradient, table), byInput, at(seen.columns, i * rows), count, ENCODER);
  });
}
