/**
 * The gradient of a loss by the adapter. The tree is taken a chunk at a time from its leaves to its root, and all
 * that a chunk leaves for its ancestors is the slopes by their keys and values. So a token that many replies share
 * goes back through the blocks once, and the activations in memory are one chunk's, however long the episodes are.
 */
import { transposeB } from "./adapter";
import { blockCost, forward, gather, type Tape } from "./block";
import { backward, type KeySlopes } from "./blockBack";
import { CHUNK_ROWS, chunksOf, pathsOf, readersOf } from "./chunk";
import type { WeightedPassage } from "./contract";
import { nodesOf } from "./decoder";
import { askBack, type Call, type WeightedQuestion } from "./head";
import { readingsOf } from "./passages";
import { batches, type Node } from "./prefixTree";
import { roundUp, type Buffer } from "./routines";

/** The rows of a chunk and the nodes of a batch, each times the trained blocks. They fix the order of the sums. */
export const TAPE_ROWS = 1536;
export const SLOPE_ROWS = 2 ** 15;

async function backThrough(
  call: Call,
  nodes: readonly Node[],
  questions: readonly WeightedQuestion[],
  gradient: Buffer,
): Promise<void> {
  const { decoder, adapter } = call;
  const {
    work,
    trained,
    architecture: { hiddenSize, kvHeads, headDim },
  } = decoder;
  const keyOfSlot = new Int32Array(decoder.tree.capacity);
  nodes.forEach(({ slot }, key) => (keyOfSlot[slot] = key));
  const table = (): Buffer => work.zeros(nodes.length, kvHeads * headDim);
  const keySlopes = trained.map((): KeySlopes => ({ dKeys: table(), dValues: table() }));

  for (const chunk of chunksOf(
    nodes,
    Math.min(CHUNK_ROWS, roundUp(TAPE_ROWS / trained.length, 4)),
  ).reverse()) {
    await work.scope(async () => {
      const members = new Set(chunk);
      const dx = await askBack(
        call,
        chunk,
        questions.filter(({ node }) => members.has(node)),
        gradient,
      );
      const paths = pathsOf(chunk);
      const ownKeys = chunk.map(({ slot }) => keyOfSlot[slot]);
      const keyCount = ownKeys.at(-1)! + 1;
      const readers = work.upload(readersOf(paths, keyOfSlot, keyCount));
      const pass = {
        ...decoder.passOf(chunk, adapter, paths),
        gradient,
        readers,
        keyCount,
        ownKeys: work.integers(ownKeys),
      };
      const cost = chunk.length * blockCost(trained[0]);
      const x = gather(pass, decoder.frozenOutputs, pass.slots, hiddenSize);
      const tapes: Tape[] = [];
      for (const block of trained) tapes.push(await work.piece(cost, () => forward(pass, block, x)));
      for (let i = trained.length - 1; i >= 0; i--)
        await work.scope(() =>
          work.piece(cost, () => backward(pass, trained[i], tapes[i], keySlopes[i], dx)),
        );
    });
  }
}

const slopesAt = (
  { byLogProb, byEntropy, byValue }: WeightedPassage,
  index: number,
): Omit<WeightedQuestion, "node" | "choice"> => ({
  byLogProb: byLogProb?.[index] ?? 0,
  byEntropy: byEntropy?.[index] ?? 0,
  byValue: byValue?.[index] ?? 0,
});

export async function gradientOf(call: Call, passages: readonly WeightedPassage[]): Promise<Float32Array> {
  const { decoder, adapter } = call;
  const { work, tree, trained } = decoder;
  const { layout } = adapter!;
  const gradient = work.floats(layout.size);
  work.device.clear(gradient, layout.size);
  const readings = readingsOf(decoder, passages, (passage, index) =>
    Object.values(slopesAt(passage, index)).some((slope) => slope !== 0),
  );
  let byValueBias = 0;
  for (const batch of batches(readings, Math.min(tree.capacity, SLOPE_ROWS / trained.length))) {
    const paths = tree.visit(batch.map(({ sequence }) => sequence));
    const questions = batch.flatMap(({ passage, places }, i) =>
      places.map((place) => ({ ...place, ...slopesAt(passage, place.index), node: paths[i][place.after] })),
    );
    for (const { byValue } of questions) byValueBias += byValue;
    const nodes = nodesOf(paths);
    await decoder.compute(nodes, adapter);
    await work.scope(() => backThrough(call, nodes, questions, gradient));
  }
  const [values] = await work.device.read([[gradient, layout.size]]);
  values[layout.size - 1] = byValueBias;
  return transposeB(layout, values, "layout");
}
