import { attendersOf, attentionBackward, type Attenders } from "../device/attention";
import { linearBackward } from "../device/linear";
import { singletons, sumBackward } from "../device/lists";
import { at, type Pointer } from "../device/routines";
import { VALUE } from "../network";
import { logitsBackward, type Prediction } from "../places";
import type { Chunk } from "./chunks";
import { headsOf, type ChunkRecord, type TransformerBatch } from "./forward";
import { EXPANSION, NORM_EPSILON, SLOPE } from "./layout";

/** A whole batch after its forward pass. `tokens` is [places, rows], and `hidden` [places, rows, width]. */
export interface Scored extends ChunkRecord {
  readonly chunk: Chunk;
  readonly cache: readonly Pointer[];
  readonly tokens: Pointer;
  readonly predictions: readonly Prediction[];
}

/** Through the heads and the critic. Returns the gradient by the asked nodes' normalised outputs. */
function headsBackward(
  batch: TransformerBatch,
  scored: Scored,
  byScores: Pointer,
  gradient: Pointer,
): Pointer {
  const { device, layout, rows } = batch;
  const { chunk, tokens } = scored;
  const { width } = layout;
  const all = layout.places.length * rows;
  /** Writes Σ scale·x over `count` rows to the gradient, where the scales lie `step` apart. */
  const sumRows = (
    offset: number,
    scales: Pointer,
    step: number,
    x: Pointer,
    count: number,
    n: number,
  ): void => device.run.matmul(1, at(gradient, offset), n, count, scales, 0, step, x, n, 1, 0, 0, 0, 1);
  const [dHidden, one] = [device.temporary(all * width), device.upload(Float32Array.of(1))];
  scored.predictions.forEach((prediction, t) => {
    const { head } = layout.places[t];
    const dy = logitsBackward(batch, t, prediction, { tokens, byScores });
    sumRows(head.bias, one, 0, dy, rows, head.outputs);
    linearBackward(batch, gradient, head, {
      x: prediction.hidden,
      dx: at(dHidden, t * rows * width),
      dy,
      rows,
    });
  });
  // The value's gradient reaches the critic alone. A blank place picks no node, so its `hidden` is 0.
  sumRows(layout.critic, at(byScores, VALUE * all), 1, scored.hidden, all, width);
  const out = device.temporary(chunk.asked * width);
  sumBackward(device, singletons(chunk.picks), { out, targets: chunk.asked, dy: dHidden, width });
  return out;
}

/** Writes the gradient of Σ byScores·scores by every weight. `byScores` is [4, places, rows]. */
export function backward(
  batch: TransformerBatch,
  scored: Scored,
  byScores: Pointer,
  gradient: Pointer,
): void {
  const { device, layout } = batch;
  const { chunk, paths, cache } = scored;
  const [{ count }, { width }] = [chunk, layout];
  const through = linearBackward.bind(null, batch, gradient);
  const [dNormed, dAttended, dQueries, dCache, dHidden] = [1, 1, 1, 2, EXPANSION].map((times) =>
    device.temporary(count * times * width),
  );

  // The gradient by the residual stream, which every branch adds to.
  const dx = device.zeros(count * width);
  const addThroughNorm = (dy: Pointer, x: Pointer, rows: number): void =>
    device.run.normaliseBackward(rows, dx, dy, x, 0, width, NORM_EPSILON);
  addThroughNorm(headsBackward(batch, scored, byScores, gradient), scored.output, chunk.asked);

  let attenders: Attenders | undefined;
  for (let l = layout.layers.length - 1; l >= 0; l--) {
    const layer = layout.layers[l];
    const { rows, input, normed, queries, attention, attended, middle, normedMiddle, hidden } =
      scored.layers[l];
    through(layer.down, { x: hidden, dx: dHidden, dy: dx, rows });
    device.run.leakyBackward((rows * EXPANSION * width) / 4, dHidden, hidden, SLOPE);
    through(layer.up, { x: normedMiddle, dx: dNormed, dy: dHidden, rows });
    addThroughNorm(dNormed, middle, rows);

    through(layer.merge, { x: attended, dx: dAttended, dy: dx, rows });
    if (attenders?.rows !== rows) attenders = attendersOf(device, chunk.paths, count, rows);
    device.clear(dCache, count * 2 * width);
    const flow = { q: queries, cache: cache[l], attention, dy: dAttended, dq: dQueries, dCache };
    attentionBackward(device, headsOf(layout), paths, attenders, flow);
    through(layer.keyValue, { x: normed, dx: dNormed, dy: dCache, rows: count });
    through(layer.query, { x: normed, dx: dNormed, dy: dQueries, rows, add: true });
    addThroughNorm(dNormed, input, count);
  }
  sumBackward(device, chunk.embeds, {
    out: at(gradient, layout.embedding),
    targets: layout.ids,
    dy: dx,
    width,
  });
}
