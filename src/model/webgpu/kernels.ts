import type * as tf from "@tensorflow/tfjs-core";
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
} from "../compact/fused";
import type { CompactLayout } from "../compact/layout";
import { BACKWARD, GRADIENT } from "./backward";
import { CROSS_SCORE, SAMPLE, SCORE } from "./forward";
import type { Gpu } from "./gpu";
import { planOf, TILE } from "./plan";
import { THREADS } from "./shader";

/** In cross-scoring, a workgroup takes this many replies, which makes encoding a small part of its work. */
const REPLIES_A_GROUP = 8;

export async function registerCompact(gpu: Gpu): Promise<void> {
  const uploaded = new WeakMap<CompactLayout, ReturnType<typeof upload>>();

  function upload(layout: CompactLayout) {
    const { record, tables } = planOf(layout);
    const [plan, places, terms] = [tables.plan, tables.places, tables.terms].map((t) => gpu.constant(t));
    return { record, tables: { plan, places, terms } };
  }

  /** What every dispatch over a batch needs. `recorded` is the number of floats in the batch's records. */
  function passOver<Inputs extends { observations: tf.TensorInfo }>(layout: CompactLayout, inputs: Inputs) {
    if (!uploaded.has(layout)) uploaded.set(layout, upload(layout));
    const { record, tables } = uploaded.get(layout)!;
    const rows = inputs.observations.shape[1];
    const tiles = Math.ceil(rows / TILE);
    return { buffers: { ...tables, ...inputs }, rows, tiles, recorded: tiles * record * TILE };
  }

  gpu.register<SampleInputs, SampleAttributes>(COMPACT_SAMPLE, (inputs, { layout, temperature }) => {
    const { buffers, rows, tiles } = passOver(layout, inputs);
    const scores = gpu.output([4, layout.places.length, rows]);
    gpu.dispatch(SAMPLE, { ...buffers, scores }, { rows, temperature }, tiles);
    return scores;
  });

  gpu.register<ScoreInputs, CompactAttributes>(COMPACT_SCORE, (inputs, { layout }) => {
    const { buffers, rows, tiles, recorded } = passOver(layout, inputs);
    const [scores, activations] = [gpu.output([4, layout.places.length, rows]), gpu.output([recorded])];
    gpu.dispatch(SCORE, { ...buffers, scores, activations }, { rows }, tiles);
    return [scores, activations];
  });

  gpu.register<ScoreGradInputs, CompactAttributes>(COMPACT_SCORE_GRAD, (inputs, { layout }) => {
    const { buffers, rows, tiles, recorded } = passOver(layout, inputs);
    const { size } = layout;
    const [derivatives, gradient] = [gpu.temporary(recorded), gpu.output([size])];
    gpu.dispatch(BACKWARD, { ...buffers, derivatives }, { rows }, tiles);
    gpu.dispatch(
      GRADIENT,
      { ...buffers, derivatives, gradient },
      { tiles, size },
      Math.ceil(size / 4 / THREADS),
    );
    return gradient;
  });

  gpu.register<ScoreInputs, CompactAttributes>(COMPACT_CROSS_SCORE, (inputs, { layout }) => {
    const { buffers, rows, tiles } = passOver(layout, inputs);
    const count = inputs.replies.shape[1];
    const sums = gpu.output([count, rows]);
    gpu.dispatch(
      CROSS_SCORE,
      { ...buffers, sums },
      { rows, count },
      tiles,
      Math.ceil(count / REPLIES_A_GROUP),
    );
    return sums;
  });

  await gpu.compile([SAMPLE, SCORE, CROSS_SCORE, BACKWARD, GRADIENT]);
}
