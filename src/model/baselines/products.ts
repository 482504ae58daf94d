import * as tf from "@tensorflow/tfjs-core";
import { compactLayout } from "../compact/layout";
import { runProgram } from "../device/program";
import type { PolicyShape, Sample } from "../policy";
import { Chunker } from "../transformer/chunks";
import { transformerLayout } from "../transformer/layout";
import { promptIds, replyIds } from "../transformer/transcript";

/** Three matrices of this side stay in a CPU's second-level cache. */
const SIDE = 128;
/** About 10 ms of work, since some browsers' clocks count whole milliseconds. */
const PRODUCTS_A_TRY = 64;

/**
 * The best rate, in floating-point operations a second, that a bare matrix product reaches on the WASM
 * backend: by our kernel or by TensorFlow.js's own, whichever is quicker.
 */
export function productRate(tries: number, now: () => number): number {
  return tf.tidy(() => {
    const [left, right] = [0.5, 0.25].map((value) => tf.fill([SIDE, SIDE], value));
    const repeat = (product: () => void): void => Array.from({ length: PRODUCTS_A_TRY }).forEach(product);
    const products = [
      () =>
        runProgram([left, right], [[SIDE, SIDE]], ({ run }, [a, b], [c]) =>
          repeat(() => run.matmul(SIDE, c, SIDE, SIDE, a, SIDE, 1, b, SIDE, 1, 0, 0, 0, 1)),
        ),
      () => repeat(() => tf.matMul(left, right).dispose()),
    ];
    let bestMs = Infinity;
    for (let i = 0; i < tries; i++) {
      for (const product of products) {
        const start = now();
        product();
        bestMs = Math.min(bestMs, now() - start);
      }
    }
    return (PRODUCTS_A_TRY * 2 * SIDE ** 3) / (bestMs / 1000);
  });
}

/**
 * The operations in the tuned path's matrix products, for one forward pass over these turns. Equal
 * observations count once, and look-ups and padding not at all. A backward pass has twice as many.
 */
export function forwardOperations(shape: PolicyShape, turns: readonly Sample[]): number {
  const { encoder, body, places } = compactLayout(shape);
  const distinct = new Set(turns.map(({ observation }) => observation.join())).size;
  const encoding = encoder.reduce((sum, { inputs, outputs }) => sum + inputs * outputs, 0);
  const decoding = places.reduce((sum, { size }) => sum + (body.inputs + size) * body.outputs, 0);
  return 2 * (distinct * encoding + turns.length * decoding);
}

/** The share of a transformer's input tokens that repeat the beginning of an earlier turn of the batch. */
export function repeatedTokenShare(shape: PolicyShape, turns: readonly Sample[]): number {
  const layout = transformerLayout(shape);
  const tree = new Chunker(layout);
  let tokens = 0;
  for (const turn of turns) {
    const ids = [
      ...promptIds(layout, turn).filter((id) => id >= 0),
      ...replyIds(layout, turn.reply).slice(0, -1),
    ];
    ids.reduce((node, id) => tree.child(node, id), tree.root);
    tokens += ids.length;
  }
  return 1 - tree.size / tokens;
}
