import { at, type Pointer } from "../signatures";
import type { Chunk } from "./prefixTree";
import { NORM_EPSILON, SLOPE } from "./layout";
import type { Ops, Uploaded } from "./ops";

/** What one layer computed, which its gradient reads. `rows` nodes attend and go on to the next layer. */
export interface LayerRecord extends Record<
  "input" | "normed" | "queries" | "attention" | "attended" | "middle" | "normedMiddle" | "hidden",
  Pointer
> {
  readonly rows: number;
}

export interface ChunkRecord {
  readonly paths: Uploaded;
  readonly layers: readonly LayerRecord[];
  /** The last layer's output for the asked nodes, and the same normalised. */
  readonly output: Pointer;
  readonly top: Pointer;
}

/** For each layer, room for the keys and values of this many nodes. */
export function allocateCache({ layout, machine, width }: Ops, nodes: number): Pointer[] {
  return layout.layers.map(() => machine.temporary(nodes * 2 * width));
}

/**
 * Takes a chunk through the layers. Its keys and values join the cache, which holds those of earlier chunks.
 * `embeds` may be given, where earlier work on the machine has written the tokens into it.
 */
export function forward(
  ops: Ops,
  chunk: Chunk,
  cache: readonly Pointer[],
  given: { embeds?: Uploaded; attention?: readonly Pointer[] } = {},
): ChunkRecord {
  const { layout, machine, width, lanes } = ops;
  const normalised = (x: Pointer, rows: number): Pointer => {
    const to = machine.temporary(rows * width);
    machine.normalise(to, x, rows, width, NORM_EPSILON);
    return to;
  };
  const paths = ops.upload(chunk.paths);
  let x = ops.gather(
    at(ops.weights, layout.embedding),
    given.embeds ?? ops.upload(chunk.embeds),
    chunk.count,
  );
  const layers = layout.layers.map((layer, l): LayerRecord => {
    const rows = l + 1 < layout.layers.length ? chunk.count : chunk.asked;
    const [input, normed] = [x, normalised(x, chunk.count)];
    ops.linear(layer.keyValue, normed, chunk.count, { to: at(cache[l], chunk.first * 2 * width) });
    const queries = ops.linear(layer.query, normed, rows);

    const attention = given.attention?.[l] ?? machine.temporary(chunk.paths.starts[rows] * lanes);
    const attended = machine.temporary(rows * width);
    ops.dots(attention, queries, [cache[l], 2 * width], paths, rows);
    machine.listSoftmax(attention, paths.starts, rows, lanes);
    ops.sums([attended, width], [at(cache[l], width), 2 * width], attention, paths, rows);
    const middle = ops.linear(layer.merge, attended, rows, { plus: [input, width] });

    const normedMiddle = normalised(middle, rows);
    const hidden = ops.linear(layer.up, normedMiddle, rows, { slope: SLOPE });
    x = ops.linear(layer.down, hidden, rows, { plus: [middle, width] });
    return { rows, input, normed, queries, attention, attended, middle, normedMiddle, hidden };
  });
  return { paths, layers, output: x, top: normalised(x, chunk.asked) };
}

export type Prediction = Readonly<Record<"hidden" | "logProbs" | "probabilities" | "entropies", Pointer>>;

/** The distribution over the tokens of place t, for each row of `hidden`. */
export function predict(ops: Ops, t: number, hidden: Pointer, rows: number, temperature = 1): Prediction {
  const { machine } = ops;
  const { head, size } = ops.layout.places[t];
  const logProbs = ops.linear(head, hidden, rows, { plus: [at(ops.weights, head.bias), 0] });
  const [probabilities, entropies] = [machine.temporary(rows * head.outputs), machine.temporary(rows)];
  machine.logSoftmax(logProbs, probabilities, entropies, rows, head.outputs, size, temperature);
  return { hidden, logProbs, probabilities, entropies };
}

/** Writes the scores of place t's tokens into `scores`, which is [4, places, rows]. */
export function record(
  { layout, machine, weights, width }: Ops,
  t: number,
  { hidden, logProbs, entropies }: Prediction,
  { tokens, scores, rows }: { tokens: Pointer; scores: Pointer; rows: number },
): void {
  const [channel, columns] = [layout.places.length * rows, layout.places[t].head.outputs];
  const [to, critic] = [at(scores, t * rows), at(weights, layout.critic)];
  machine.record(to, channel, tokens, logProbs, columns, entropies, hidden, critic, rows, width);
}
