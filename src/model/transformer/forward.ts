import type { Heads } from "../device/attention";
import { linear } from "../device/linear";
import { uploadLists, type UploadedLists } from "../device/lists";
import { at, type Pointer } from "../device/routines";
import type { Batch } from "../tuned";
import type { Chunk } from "./chunks";
import { NORM_EPSILON, SLOPE, type TransformerLayout } from "./layout";

export type TransformerBatch = Batch<TransformerLayout>;

/** What one layer computed, which its gradient reads. `rows` nodes attend and go on to the next layer. */
export interface LayerRecord extends Record<
  "input" | "normed" | "queries" | "attention" | "attended" | "middle" | "normedMiddle" | "hidden",
  Pointer
> {
  readonly rows: number;
}

export interface ChunkRecord {
  readonly paths: UploadedLists;
  readonly layers: readonly LayerRecord[];
  /** The last layer's output for the asked nodes. */
  readonly output: Pointer;
  /** The same, normalised, for each of the chunk's picks. It is 0 where nothing is picked. */
  readonly hidden: Pointer;
}

export const headsOf = ({ heads, width }: TransformerLayout): Heads => [heads, heads, width / heads];

/** For each layer, room for the keys and values of this many nodes. */
export function allocateCache({ device, layout }: TransformerBatch, nodes: number): Pointer[] {
  return layout.layers.map(() => device.temporary(nodes * 2 * layout.width));
}

/**
 * Takes a chunk through the layers. Its keys and values join the cache, which holds those of earlier chunks.
 * `embeds` may be given, where earlier work on the device has written the tokens into it. With `keeping`, each
 * layer's record has its attention.
 */
export function forward(
  batch: TransformerBatch,
  chunk: Chunk,
  cache: readonly Pointer[],
  { embeds = uploadLists(batch.device, chunk.embeds), keeping = false } = {},
): ChunkRecord {
  const { device, layout, weights } = batch;
  const { width, heads } = layout;
  const normalised = (x: Pointer, rows: number): Pointer => {
    const to = device.temporary(rows * width);
    device.run.normalise(rows, to, x, 0, width, NORM_EPSILON);
    return to;
  };
  const paths = uploadLists(device, chunk.paths);
  let x = device.temporary(chunk.count * width);
  device.run.sumLists(chunk.count, x, at(weights, layout.embedding), ...embeds, width);
  const layers = layout.layers.map((layer, l): LayerRecord => {
    const rows = l + 1 < layout.layers.length ? chunk.count : chunk.asked;
    const [input, normed] = [x, normalised(x, chunk.count)];
    linear(batch, layer.keyValue, normed, chunk.count, { to: at(cache[l], chunk.first * 2 * width) });
    const queries = linear(batch, layer.query, normed, rows);

    const attention = device.temporary(chunk.paths.starts[rows] * heads);
    const attended = device.temporary(rows * width);
    device.run.attend(
      rows * heads,
      attended,
      attention,
      Number(keeping),
      queries,
      cache[l],
      ...paths,
      ...headsOf(layout),
    );
    const middle = linear(batch, layer.merge, attended, rows, { plus: [input, width] });

    const normedMiddle = normalised(middle, rows);
    const hidden = linear(batch, layer.up, normedMiddle, rows, { slope: SLOPE });
    x = linear(batch, layer.down, hidden, rows, { plus: [middle, width] });
    return { rows, input, normed, queries, attention, attended, middle, normedMiddle, hidden };
  });
  const { picks } = chunk;
  const hidden = device.temporary(picks.length * width);
  device.run.gather(picks.length, hidden, normalised(x, chunk.asked), device.upload(picks), width, width, 0);
  return { paths, layers, output: x, hidden };
}
