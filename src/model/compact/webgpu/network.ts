/** The compact policy on a GPU, where so small a network is fast only if a whole reply is one dispatch. */
import type { Pointer } from "../../device/routines";
import type { Network } from "../../network";
import { tuned, type Batch } from "../../tuned";
import { THREADS, type Dispatcher, type Shader } from "../../webgpu/shader";
import type { CompactLayout } from "../layout";
import { BACKWARD, GRADIENT } from "./backward";
import { CROSS_SCORE, SAMPLE, SCORE } from "./forward";
import { planOf, TILE } from "./plan";

export { MAX_TOKENS } from "./plan";
export const FUSED_SHADERS = [SAMPLE, SCORE, CROSS_SCORE, BACKWARD, GRADIENT];

/** A piece of a batch has at most this many rows, and its record takes at most half of the default limit on a buffer. */
const MAX_ROWS = 4096;
const MAX_RECORD_BYTES = 64 * 2 ** 20;
/** In cross-scoring, a workgroup takes this many replies, which makes encoding a small part of its work. */
const REPLIES_A_GROUP = 8;

export function fusedCompact(device: Dispatcher, layout: CompactLayout): Network {
  const { record, tables } = planOf(layout);
  const [plan, places, terms] = tables.map((table) => {
    const pointer = device.allocate(table.length);
    device.write(pointer, table);
    return pointer;
  });
  const tilesOf = ({ rows }: Batch): number => Math.ceil(rows / TILE);
  const recordOf = (batch: Batch): Pointer => device.temporary(tilesOf(batch) * record * TILE);
  function overTiles(shader: Shader, batch: Batch, args: number[], groupsATile = 1): void {
    const first = [plan, places, batch.weights, batch.rows, device.upload(batch.prompts)];
    device.dispatch(shader, tilesOf(batch) * groupsATile, [...first, ...args]);
  }
  return tuned(layout, Math.min(MAX_ROWS, TILE * Math.floor(MAX_RECORD_BYTES / 16 / record)), {
    inputsOf: (prompt) => prompt.observation,
    sample: (batch, noise, temperature, scores) =>
      overTiles(SAMPLE, batch, [device.upload(noise), scores, temperature]),
    score: (batch, replies, scores) =>
      overTiles(SCORE, batch, [device.upload(replies), scores, recordOf(batch)]),
    gradient(batch, replies, byScores, gradient) {
      const [activations, derivatives] = [recordOf(batch), recordOf(batch)];
      overTiles(SCORE, batch, [device.upload(replies), device.temporary(byScores.length), activations]);
      overTiles(BACKWARD, batch, [activations, device.upload(byScores), derivatives]);
      const args = [plan, terms, activations, derivatives, gradient, tilesOf(batch), layout.size];
      device.dispatch(GRADIENT, Math.ceil(layout.size / 4 / THREADS), args);
    },
    crossScore(batch, replies, count, sums) {
      const args = [device.upload(replies), sums, count, tilesOf(batch)];
      overTiles(CROSS_SCORE, batch, args, Math.ceil(count / REPLIES_A_GROUP));
    },
  });
}
