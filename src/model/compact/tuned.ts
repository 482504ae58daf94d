import { at, type Pointer } from "../device/routines";
import type { Network } from "../network";
import { record, sampler, type Sampler } from "../places";
import { tuned } from "../tuned";
import { gradientOf } from "./backward";
import { append, decode, distinctColumns, encode, predictFrom, type CompactBatch } from "./forward";
import { CONTEXT, HIDDEN, type CompactLayout } from "./layout";

function writeScores(batch: CompactBatch, scores: Pointer, temperature: number, tokensAt: Sampler): void {
  const bias = at(batch.weights, batch.layout.critic + HIDDEN);
  decode(batch, encode(batch), temperature, (t, prediction) => {
    const tokens = tokensAt(t, prediction);
    record(batch, t, prediction, { tokens, scores, bias });
    return tokens;
  });
}

/**
 * Adds up `sums`, which is [rows, count], for `count` replies under each row's context. Place by place, the state has
 * a row for each context and each distinct beginning of a reply, so replies that begin alike share their predictions.
 */
function crossScore(
  batch: CompactBatch,
  context: Pointer,
  replies: Int32Array,
  count: number,
  sums: Pointer,
): void {
  const { device, layout, rows } = batch;
  /** For each context, an integer for each of `length` things. */
  const table = (length: number, entry: (row: number, i: number) => number): Pointer => {
    const values = new Int32Array(rows * length);
    for (let row = 0; row < rows; row++)
      for (let i = 0; i < length; i++) values[row * length + i] = entry(row, i);
    return device.upload(values);
  };
  let [state, beginnings, beginningOf]: [Pointer, number, Int32Array] = [context, 1, new Int32Array(count)];
  const last = Math.floor(replies.findLastIndex((token) => token >= 0) / count);
  for (let t = 0; t <= last; t++) {
    const tokens = replies.subarray(t * count, (t + 1) * count);
    const { outputs } = layout.places[t].head;
    const rowOf = (row: number, reply: number): number => row * beginnings + beginningOf[reply];
    const endScope = device.beginScope();
    const { logProbs } = predictFrom({ ...batch, rows: rows * beginnings }, t, state);
    const picks = table(count, (row, reply) =>
      tokens[reply] < 0 ? -1 : rowOf(row, reply) * outputs + tokens[reply],
    );
    device.run.gather(rows * count, sums, logProbs, picks, 1, 1, 1);
    endScope();
    if (t === last) break;

    const { firsts, indices } = distinctColumns(replies.subarray(0, (t + 1) * count), count);
    const longer = { ...batch, rows: rows * firsts.length };
    const next = device.temporary(longer.rows * CONTEXT);
    device.run.gather(
      longer.rows,
      next,
      state,
      table(firsts.length, (row, i) => rowOf(row, firsts[i])),
      CONTEXT,
      CONTEXT,
      0,
    );
    append(
      longer,
      t,
      next,
      table(firsts.length, (_, i) => tokens[firsts[i]]),
    );
    [state, beginnings, beginningOf] = [next, firsts.length, indices];
  }
}

/** The compact policy on the general routines. */
export function tunedCompact(layout: CompactLayout, maxRows: number): Network {
  return tuned(layout, maxRows, {
    inputsOf: (prompt) => prompt.observation,
    sample: (batch, noise, temperature, scores) =>
      writeScores(batch, scores, temperature, sampler(batch, noise)),
    score(batch, replies, scores) {
      const tokens = batch.device.upload(replies);
      writeScores(batch, scores, 1, (t) => at(tokens, t * batch.rows));
    },
    gradient: gradientOf,
    crossScore(batch, replies, count, sums) {
      const { context } = encode(batch);
      for (let row = 0, most = Math.ceil(maxRows / count); row < batch.rows; row += most) {
        const endScope = batch.device.beginScope();
        const piece = { ...batch, rows: Math.min(most, batch.rows - row) };
        crossScore(piece, at(context, row * CONTEXT), replies, count, at(sums, row * count));
        endScope();
      }
    },
  });
}
