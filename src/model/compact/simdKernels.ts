import type * as tf from "@tensorflow/tfjs-core";
import { distinctColumns } from "../simd/distinct";
import { at, type Pointer } from "../signatures";
import type { Heap } from "../simd/heap";
import {
  COMPACT_CROSS_SCORE,
  COMPACT_SAMPLE,
  COMPACT_SCORE,
  COMPACT_SCORE_GRAD,
  type CompactAttributes,
  type SampleAttributes,
  type SampleInputs,
  type ScoreGradInputs,
  type ScoreInputs,
} from "./fused";
import { CONTEXT, type CompactLayout } from "./layout";
import { backward } from "./simdBackward";
import { activationCount, activationsAt, decode, encode, predict, type BatchPass } from "./simdForward";

function passOver(
  heap: Heap,
  layout: CompactLayout,
  inputs: Record<"weights" | "observations", tf.TensorInfo>,
): BatchPass {
  const { weights, observations } = inputs;
  return {
    heap,
    layout,
    weights: heap.pointer(weights),
    seen: distinctColumns(heap, observations),
    rows: observations.shape[1],
  };
}

function sample(pass: BatchPass, noise: Pointer, temperature: number): tf.TensorInfo {
  const { heap, layout, rows } = pass;
  const scores = heap.output([4, layout.places.length, rows]);
  const activations = activationsAt(heap.temporary(activationCount(pass)), pass);
  const drawn = heap.temporary(rows);
  const nextPlace = new Int32Array(rows);
  decode(pass, activations, heap.pointer(scores), temperature, (t) => {
    const { head, size, next } = layout.places[t];
    const { probabilities } = activations.places[t];
    heap.routines.draw(drawn, probabilities, at(noise, t * rows), rows, head.outputs, size);
    const tokens = heap.integers(drawn, rows);
    for (let i = 0; i < rows; i++) {
      if (nextPlace[i] === t) nextPlace[i] = next[tokens[i]];
      else tokens[i] = -1;
    }
    return drawn;
  });
  return scores;
}

/** Encodes each observation once, and predicts once for all the replies that begin alike. */
function crossScore(pass: BatchPass, replies: tf.TensorInfo): tf.TensorInfo {
  const { heap, layout, weights, rows } = pass;
  const [places, count] = replies.shape;
  const result = heap.output([count, rows]);
  const activations = activationsAt(heap.temporary(activationCount(pass)), pass);
  const states = layout.places.map(() => heap.temporary(rows * CONTEXT));
  const context = encode(pass, activations);
  const tokens = heap.integers(heap.pointer(replies), places * count);
  const sums = heap.floats(heap.pointer(result), count * rows).fill(0);

  const visit = (t: number, state: Pointer, members: readonly number[]): void => {
    if (t === places) return;
    const place = layout.places[t];
    const byToken = new Map<number, number[]>();
    for (const member of members) {
      const token = tokens[t * count + member];
      if (!byToken.get(token)?.push(member)) byToken.set(token, [member]);
    }
    if (byToken.size > 1 || !byToken.has(-1)) predict(pass, place, state, activations.places[t]);
    const logProbs = heap.floats(activations.places[t].logProbs, rows * place.head.outputs);
    for (const [token, alike] of byToken) {
      if (token >= 0) {
        for (const member of alike) {
          for (let j = 0; j < rows; j++) sums[member * rows + j] += logProbs[j * place.head.outputs + token];
        }
        const embedding = at(weights, place.embedding + token * CONTEXT);
        heap.routines.addRow(states[t], state, embedding, rows, CONTEXT, 1);
      }
      visit(t + 1, token >= 0 ? states[t] : state, alike);
    }
  };
  visit(0, context, [...Array(count).keys()]);
  return result;
}

export function registerCompact(heap: Heap): void {
  heap.register<SampleInputs, SampleAttributes>(COMPACT_SAMPLE, (inputs, { layout, temperature }) =>
    sample(passOver(heap, layout, inputs), heap.pointer(inputs.noise), temperature),
  );

  heap.register<ScoreInputs, CompactAttributes>(COMPACT_SCORE, (inputs, { layout }) => {
    const pass = passOver(heap, layout, inputs);
    const scores = heap.output([4, layout.places.length, pass.rows]);
    const saved = heap.output([activationCount(pass)]);
    const tokensAt = (t: number): Pointer => at(heap.pointer(inputs.replies), t * pass.rows);
    decode(pass, activationsAt(heap.pointer(saved), pass), heap.pointer(scores), 1, tokensAt);
    return [scores, saved];
  });

  heap.register<ScoreGradInputs, CompactAttributes>(COMPACT_SCORE_GRAD, (inputs, { layout }) => {
    const pass = passOver(heap, layout, inputs);
    const gradient = heap.output([layout.size]);
    const activations = activationsAt(heap.pointer(inputs.activations), pass);
    const total = heap.zero(heap.pointer(gradient), layout.size);
    backward(pass, activations, heap.pointer(inputs.replies), heap.pointer(inputs.byScores), total);
    return gradient;
  });

  heap.register<ScoreInputs, CompactAttributes>(COMPACT_CROSS_SCORE, (inputs, { layout }) =>
    crossScore(passOver(heap, layout, inputs), inputs.replies),
  );
}
