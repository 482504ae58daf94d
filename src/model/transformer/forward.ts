import { at, type Pointer } from "../machine";
import type { Wave } from "./forest";
import { NORM_EPSILON, SLOPE } from "./layout";
import type { Pass, Uploaded } from "./pass";

/** What one layer computed, which its gradient reads. `rows` nodes attend and go on to the next layer. */
export interface LayerRecord extends Record<
  "input" | "normed" | "queries" | "shares" | "attended" | "middle" | "normedMiddle" | "hidden",
  Pointer
> {
  readonly rows: number;
}

export interface WaveRecord {
  readonly paths: Uploaded;
  readonly layers: readonly LayerRecord[];
  /** The last layer's output for the asked nodes, and the same normalised. */
  readonly output: Pointer;
  readonly top: Pointer;
}

/** For each layer, room for the keys and values of this many nodes. */
export function allocateCache({ layout, machine, width }: Pass, nodes: number): Pointer[] {
  return layout.layers.map(() => machine.temporary(nodes * 2 * width));
}

/**
 * Takes a wave through the layers. Its keys and values join the cache, which holds those of earlier waves.
 * `embeds` may be given, where earlier work on the machine has written the tokens into it.
 */
export function forward(
  pass: Pass,
  wave: Wave,
  cache: readonly Pointer[],
  given: { embeds?: Uploaded; shares?: readonly Pointer[] } = {},
): WaveRecord {
  const { layout, machine, width, lanes } = pass;
  const normalised = (x: Pointer, rows: number): Pointer => {
    const to = machine.temporary(rows * width);
    machine.normalise(to, x, rows, width, NORM_EPSILON);
    return to;
  };
  const paths = pass.upload(wave.paths);
  let x = pass.gather(
    at(pass.weights, layout.embedding),
    given.embeds ?? pass.upload(wave.embeds),
    wave.count,
  );
  const layers = layout.layers.map((layer, l): LayerRecord => {
    const rows = l + 1 < layout.layers.length ? wave.count : wave.asked;
    const [input, normed] = [x, normalised(x, wave.count)];
    pass.linear(layer.keyValue, normed, wave.count, { to: at(cache[l], wave.first * 2 * width) });
    const queries = pass.linear(layer.query, normed, rows);

    const shares = given.shares?.[l] ?? machine.temporary(wave.paths.starts[rows] * lanes);
    const attended = machine.temporary(rows * width);
    pass.dots(shares, queries, [cache[l], 2 * width], paths, rows);
    machine.listSoftmax(shares, paths.starts, rows, lanes);
    pass.sums([attended, width], [at(cache[l], width), 2 * width], shares, paths, rows);
    const middle = pass.linear(layer.merge, attended, rows, { plus: [input, width] });

    const normedMiddle = normalised(middle, rows);
    const hidden = pass.linear(layer.up, normedMiddle, rows, { slope: SLOPE });
    x = pass.linear(layer.down, hidden, rows, { plus: [middle, width] });
    return { rows, input, normed, queries, shares, attended, middle, normedMiddle, hidden };
  });
  return { paths, layers, output: x, top: normalised(x, wave.asked) };
}

export type Prediction = Readonly<Record<"hidden" | "logProbs" | "probabilities" | "entropies", Pointer>>;

/** The distribution over the tokens of place t, for each row of `hidden`. */
export function predict(pass: Pass, t: number, hidden: Pointer, rows: number, temperature = 1): Prediction {
  const { machine } = pass;
  const { head, size } = pass.layout.places[t];
  const logProbs = pass.linear(head, hidden, rows, { plus: [at(pass.weights, head.bias), 0] });
  const [probabilities, entropies] = [machine.temporary(rows * head.outputs), machine.temporary(rows)];
  machine.logSoftmax(logProbs, probabilities, entropies, rows, head.outputs, size, temperature);
  return { hidden, logProbs, probabilities, entropies };
}

/** Writes the scores of place t's tokens into `scores`, which is [4, places, rows]. */
export function record(
  { layout, machine, weights, width }: Pass,
  t: number,
  { hidden, logProbs, entropies }: Prediction,
  { tokens, scores, rows }: { tokens: Pointer; scores: Pointer; rows: number },
): void {
  const [channel, columns] = [layout.places.length * rows, layout.places[t].head.outputs];
  const [to, critic] = [at(scores, t * rows), at(weights, layout.critic)];
  machine.record(to, channel, tokens, logProbs, columns, entropies, hidden, critic, rows, width);
}
