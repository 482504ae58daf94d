/** What both small networks do with the hidden state at one place of a reply, on a device. */
import { linear } from "./device/linear";
import { at, type Pointer } from "./device/routines";
import { ENTROPY, LOG_PROB } from "./network";
import type { Batch } from "./tuned";

export type Prediction = Readonly<Record<"hidden" | "logProbs" | "probabilities" | "entropies", Pointer>>;

/** The distribution over the tokens of place t, for each row of `hidden`. */
export function predict(batch: Batch, t: number, hidden: Pointer, temperature = 1): Prediction {
  const { device, weights, layout, rows } = batch;
  const { head, size } = layout.places[t];
  const logProbs = linear(batch, head, hidden, rows, { plus: [at(weights, head.bias), 0] });
  const [probabilities, entropies] = [device.temporary(rows * head.outputs), device.temporary(rows)];
  device.run.logSoftmax(rows, logProbs, probabilities, entropies, head.outputs, size, temperature);
  return { hidden, logProbs, probabilities, entropies };
}

/** Gives the tokens of a place. It also writes their ids into a list of two for each row, if it is given one. */
export type Sampler = (
  place: number,
  prediction: Prediction,
  ids?: [list: Pointer, first: number],
) => Pointer;

/** Draws the tokens of each place in turn, by `noise`, which is [places, rows], and follows the grammar. */
export function sampler({ device, layout, rows }: Batch, noise: Float32Array): Sampler {
  const [draws, nextPlaces] = [device.upload(noise), device.zeros(rows)];
  return (t, { probabilities }, [ids, firstId] = [0, 0]) => {
    const { head, size, next } = layout.places[t];
    const written = [device.temporary(rows), nextPlaces, ids] as const;
    const read = [probabilities, at(draws, t * rows), device.upload(Int32Array.from(next))] as const;
    device.run.draw(rows, ...written, ...read, head.outputs, size, t, firstId);
    return written[0];
  };
}

/** Writes the scores of place t's tokens into `scores`, which is [4, places, rows]. `bias` is the critic's. */
export function record(
  { device, weights, layout, rows }: Batch,
  t: number,
  { hidden, logProbs, entropies }: Prediction,
  { tokens, scores, bias = 0 }: { tokens: Pointer; scores: Pointer; bias?: Pointer },
): void {
  const { inputs, outputs } = layout.places[t].head;
  const [to, channel, critic] = [
    at(scores, t * rows),
    layout.places.length * rows,
    at(weights, layout.critic),
  ];
  device.run.record(rows, to, channel, tokens, logProbs, outputs, entropies, hidden, critic, bias, inputs);
}

/** The gradient by the logits of place t. `tokens` is [places, rows], and `byScores` [4, places, rows]. */
export function logitsBackward(
  { device, layout, rows }: Batch,
  t: number,
  { logProbs, probabilities, entropies }: Prediction,
  { tokens, byScores }: Record<"tokens" | "byScores", Pointer>,
): Pointer {
  const { outputs } = layout.places[t].head;
  const by = (channel: number): Pointer => at(byScores, (channel * layout.places.length + t) * rows);
  const [dy, softmax] = [device.temporary(rows * outputs), [logProbs, probabilities, entropies] as const];
  device.run.logSoftmaxBackward(
    rows,
    dy,
    ...softmax,
    at(tokens, t * rows),
    by(LOG_PROB),
    by(ENTROPY),
    outputs,
  );
  return dy;
}
