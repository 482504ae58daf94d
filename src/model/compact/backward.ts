import { linearBackward } from "../device/linear";
import { singletons, sumBackward } from "../device/lists";
import { at, type Pointer } from "../device/routines";
import type { Dense } from "../layout";
import { VALUE } from "../network";
import { logitsBackward } from "../places";
import { decode, encode, type CompactBatch } from "./forward";
import { CONTEXT, ENCODER, HIDDEN, SLOPE } from "./layout";

/** Writes the gradient of Σ byScores·scores. `replies` is [places, rows], and `byScores` [4, places, rows]. */
export function gradientOf(
  batch: CompactBatch,
  replies: Int32Array,
  byScores: Float32Array,
  gradient: Pointer,
): void {
  const { device, layout, rows } = batch;
  const [{ run }, encoded] = [device, encode(batch)];
  const given = { tokens: device.upload(replies), byScores: device.upload(byScores) };
  const places = decode(batch, encoded, 1, (t) => at(given.tokens, t * rows));
  const [byHidden, byInput] = [device.temporary(rows * ENCODER), device.temporary(rows * ENCODER)];
  const byState = device.zeros(rows * CONTEXT);
  const addRows = (offset: number, dy: Pointer, count: number, width: number, scales: Pointer = 0): void =>
    run.sumRows(width / 4, at(gradient, offset), dy, scales, count, width);
  /** Back through a layer, and through the leaky ReLU that gave its input. */
  const through = (layer: Dense, flow: Parameters<typeof linearBackward>[3]): void => {
    linearBackward(batch, gradient, layer, { ...flow, again: true });
    addRows(layer.bias, flow.dy, flow.rows, layer.outputs);
    run.leakyBackward((flow.rows * layer.inputs) / 4, flow.dx, flow.x, SLOPE);
  };

  const byCriticBias = new Float32Array(1);
  for (let t = places.length - 1; t >= 0; t--) {
    const { head, size, embedding, position } = layout.places[t];
    const { input, hidden } = places[t];
    const endScope = device.beginScope();
    const tokens = replies.subarray(t * rows, (t + 1) * rows);
    // So far `byState` covers the later places, which are the ones that read this token.
    sumBackward(device, singletons(tokens), {
      out: at(gradient, embedding),
      targets: size,
      dy: byState,
      width: CONTEXT,
    });
    // The critic reads the hidden state but sends no gradient into it. Blank places have no value.
    const byValue = byScores.subarray(VALUE * replies.length + t * rows).subarray(0, rows);
    if (byValue.some((derivative) => derivative !== 0)) {
      const scales = byValue.map((derivative, i) => (tokens[i] < 0 ? 0 : derivative));
      addRows(layout.critic, hidden, rows, HIDDEN, device.upload(scales));
      byCriticBias[0] += scales.reduce((sum, scale) => sum + scale, 0);
    }
    through(head, { x: hidden, dx: byHidden, dy: logitsBackward(batch, t, places[t], given), rows });
    through(layout.body, { x: input, dx: byInput, dy: byHidden, rows });
    addRows(position, byInput, rows, CONTEXT);
    run.gather(rows, byState, byInput, 0, CONTEXT, CONTEXT, 1);
    endScope();
  }

  const { fields, indices, inputs } = encoded;
  const count = fields.starts.length - 1;
  sumBackward(device, singletons(indices), { out: byInput, targets: count, dy: byState, width: CONTEXT });
  through(layout.encoder[1], { x: inputs[1], dx: byHidden, dy: byInput, rows: count });
  through(layout.encoder[0], { x: inputs[0], dx: byInput, dy: byHidden, rows: count });
  addRows(layout.fieldBias, byInput, count, ENCODER);
  sumBackward(device, fields, {
    out: at(gradient, layout.table),
    targets: layout.values,
    dy: byInput,
    width: ENCODER,
  });
  device.write(at(gradient, layout.critic + HIDDEN), byCriticBias);
}
