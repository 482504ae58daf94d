import { linear } from "../device/linear";
import { listsOf, uploadLists, type Lists } from "../device/lists";
import { at, type Pointer } from "../device/routines";
import type { Dense } from "../layout";
import { predict, type Prediction } from "../places";
import type { Batch } from "../tuned";
import { CONTEXT, ENCODER, SLOPE, type CompactLayout } from "./layout";

export type CompactBatch = Batch<CompactLayout>;

/** The encoder's work on each distinct observation: a group's episodes begin alike, and often stay so. */
export interface Encoded {
  /** The rows of the fields' tables that each distinct observation has, and which of those observations a row has. */
  readonly fields: Lists;
  readonly indices: Int32Array;
  /** What the encoder's layers read. */
  readonly inputs: readonly [Pointer, Pointer];
  /** The context c of every row. */
  readonly context: Pointer;
}

/** Of a matrix with `width` columns: those that differ from all before them, and where each column is among them. */
export function distinctColumns(
  matrix: Int32Array,
  width: number,
): { firsts: number[]; indices: Int32Array } {
  const [firsts, indices]: [number[], Int32Array] = [[], new Int32Array(width)];
  // By hash. A column that collides with a different one is merely kept again.
  const latest = new Map<number, number>();
  for (let j = 0; j < width; j++) {
    let hash = 0;
    for (let i = j; i < matrix.length; i += width) hash = (Math.imul(hash, 131) + matrix[i]) & 0x3fffffff;
    let index = latest.get(hash);
    for (let i = 0; i < matrix.length && index !== undefined; i += width)
      if (matrix[i + firsts[index]] !== matrix[i + j]) index = undefined;
    if (index === undefined) latest.set(hash, (index = firsts.push(j) - 1));
    indices[j] = index;
  }
  return { firsts, indices };
}

function dense(batch: CompactBatch, layer: Dense, x: Pointer, rows: number, slope: number): Pointer {
  return linear(batch, layer, x, rows, { plus: [at(batch.weights, layer.bias), 0], slope });
}

export function encode(batch: CompactBatch): Encoded {
  const { device, weights, layout, rows, prompts: observations } = batch;
  const { firsts, indices } = distinctColumns(observations, rows);
  const count = firsts.length;
  const valueOf = (seen: number, field: number): number => observations[field * rows + firsts[seen]];
  const fields = listsOf(
    count,
    (seen) => layout.fields.reduce((sum, _, field) => sum + Number(valueOf(seen, field) >= 0), 0),
    (seen, items, entry) =>
      layout.fields.forEach(({ firstRow }, field) => {
        if (valueOf(seen, field) >= 0) items[entry++] = firstRow + valueOf(seen, field);
      }),
  );
  const [sums, first] = [device.temporary(count * ENCODER), device.temporary(count * ENCODER)];
  device.run.sumLists(count, sums, at(weights, layout.table), ...uploadLists(device, fields), ENCODER);
  device.run.addRow(count, first, sums, at(weights, layout.fieldBias), ENCODER, SLOPE);
  const second = dense(batch, layout.encoder[0], first, count, SLOPE);
  const distinct = dense(batch, layout.encoder[1], second, count, 1);
  const context = device.temporary(rows * CONTEXT);
  device.run.gather(rows, context, distinct, device.upload(indices), CONTEXT, CONTEXT, 0);
  return { fields, indices, inputs: [first, second], context };
}

/** `input` is what the body read. */
export type PlaceRecord = Prediction & { readonly input: Pointer };

/** The distribution at place t, given each row's context plus the embeddings of its earlier tokens. */
export function predictFrom(batch: CompactBatch, t: number, state: Pointer, temperature = 1): PlaceRecord {
  const { device, weights, layout, rows } = batch;
  const input = device.temporary(rows * CONTEXT);
  device.run.addRow(rows, input, state, at(weights, layout.places[t].position), CONTEXT, SLOPE);
  return { input, ...predict(batch, t, dense(batch, layout.body, input, rows, SLOPE), temperature) };
}

/** Adds the embeddings of place t's tokens to the state. */
export function append(
  { device, weights, layout, rows }: CompactBatch,
  t: number,
  state: Pointer,
  tokens: Pointer,
): void {
  device.run.gather(rows, state, at(weights, layout.places[t].embedding), tokens, CONTEXT, CONTEXT, 1);
}

/** Walks the places in order, from the context, which it overwrites. `tokensAt` draws or looks up a place's tokens. */
export function decode(
  batch: CompactBatch,
  { context }: Encoded,
  temperature: number,
  tokensAt: (place: number, prediction: Prediction) => Pointer,
): PlaceRecord[] {
  return batch.layout.places.map((_, t, { length }) => {
    const prediction = predictFrom(batch, t, context, temperature);
    const tokens = tokensAt(t, prediction);
    if (t + 1 < length) append(batch, t, context, tokens);
    return prediction;
  });
}
