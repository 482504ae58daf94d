import { ENTROPY, LOG_PROB, TOKEN, VALUE } from "../network";
import { denseForward } from "../simd/dense";
import type { DistinctColumns } from "../simd/distinct";
import { at, type Pointer } from "../signatures";
import type { Heap } from "../simd/heap";
import { CONTEXT, ENCODER, HIDDEN, SLOPE, type CompactLayout, type PlaceLayout } from "./layout";

/** What every part of one pass over a batch shares. */
export interface BatchPass {
  readonly heap: Heap;
  readonly layout: CompactLayout;
  readonly weights: Pointer;
  readonly rows: number;
  /** The observations, each once: a group's episodes begin alike, and often stay so. */
  readonly seen: DistinctColumns;
}

export type PlaceActivations = Record<
  "input" | "hidden" | "logProbs" | "probabilities" | "entropies",
  Pointer
>;

/** What the backward pass reads: a [rows, width] matrix for each. */
export interface Activations {
  readonly encoder: readonly [Pointer, Pointer];
  readonly places: readonly PlaceActivations[];
}

export function activationCount({ layout, rows }: BatchPass): number {
  return (
    rows * layout.places.reduce((sum, { head }) => sum + CONTEXT + HIDDEN + 2 * head.outputs + 1, 2 * ENCODER)
  );
}

export function activationsAt(start: Pointer, { layout, rows }: BatchPass): Activations {
  let end = start;
  const take = (width: number): Pointer => at((end = at(end, rows * width)), -rows * width);
  const encoder = [take(ENCODER), take(ENCODER)] as const;
  const wide = layout.places.map(({ head }) => ({
    input: take(CONTEXT),
    hidden: take(HIDDEN),
    logProbs: take(head.outputs),
    probabilities: take(head.outputs),
  }));
  return { encoder, places: wide.map((place) => ({ ...place, entropies: take(1) })) };
}

/** Returns the context c of each row. */
export function encode({ heap, layout, weights, rows, seen }: BatchPass, { encoder }: Activations): Pointer {
  const { count } = seen;
  const [distinct, context] = [heap.temporary(count * CONTEXT), heap.temporary(rows * CONTEXT)];
  heap.zero(encoder[0], count * ENCODER);
  layout.fields.forEach(({ table }, i) => {
    heap.routines.gatherAdd(encoder[0], at(weights, table), at(seen.columns, i * rows), count, ENCODER);
  });
  heap.routines.addRow(encoder[0], encoder[0], at(weights, layout.fieldBias), count, ENCODER, SLOPE);
  denseForward(heap, layout.encoder[0], weights, { x: encoder[0], y: encoder[1], rows: count, slope: SLOPE });
  denseForward(heap, layout.encoder[1], weights, { x: encoder[1], y: distinct, rows: count, slope: 1 });
  heap.routines.gatherAdd(heap.zero(context, rows * CONTEXT), distinct, seen.indices, rows, CONTEXT);
  return context;
}

/** The distribution at one place, given each row's context plus the embeddings of its earlier tokens. */
export function predict(
  pass: BatchPass,
  place: PlaceLayout,
  state: Pointer,
  out: PlaceActivations,
  temperature = 1,
): void {
  const { heap, layout, weights, rows } = pass;
  heap.routines.addRow(out.input, state, at(weights, place.position), rows, CONTEXT, SLOPE);
  denseForward(heap, layout.body, weights, { x: out.input, y: out.hidden, rows, slope: SLOPE });
  denseForward(heap, place.head, weights, { x: out.hidden, y: out.logProbs, rows, slope: 1 });
  const [width, size] = [place.head.outputs, place.size];
  heap.routines.logSoftmax(out.logProbs, out.probabilities, out.entropies, rows, width, size, temperature);
}

/** Walks the places in order and fills in `scores`. `tokensAt` draws or looks up the tokens of a place. */
export function decode(
  pass: BatchPass,
  activations: Activations,
  scores: Pointer,
  temperature: number,
  tokensAt: (place: number) => Pointer,
): void {
  const { heap, layout, weights, rows } = pass;
  const state = encode(pass, activations);
  const channel = layout.places.length * rows;
  const [criticBias] = heap.floats(at(weights, layout.critic + HIDDEN), 1);
  layout.places.forEach((place, t) => {
    const here = activations.places[t];
    predict(pass, place, state, here, temperature);
    const values = at(scores, VALUE * channel + t * rows);
    heap.routines.dotRows(values, here.hidden, at(weights, layout.critic), criticBias, rows, HIDDEN);
    const chosen = tokensAt(t);
    heap.routines.gatherAdd(state, at(weights, place.embedding), chosen, rows, CONTEXT);

    const tokens = heap.integers(chosen, rows);
    const logProbs = heap.floats(here.logProbs, rows * place.head.outputs);
    const entropies = heap.floats(here.entropies, rows);
    const out = heap.floats(at(scores, t * rows), 3 * channel + rows);
    for (let i = 0; i < rows; i++) {
      const blank = tokens[i] < 0;
      out[TOKEN * channel + i] = tokens[i];
      out[LOG_PROB * channel + i] = blank ? 0 : logProbs[i * place.head.outputs + tokens[i]];
      out[ENTROPY * channel + i] = blank ? 0 : entropies[i];
      if (blank) out[VALUE * channel + i] = 0;
    }
  });
}
