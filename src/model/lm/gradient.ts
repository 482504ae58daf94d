/**
 * The gradient of a loss by the adapter. The tree is taken a chunk at a time from its leaves to its root, and all
 * that a chunk leaves for its ancestors is the slopes by their keys and values. So a token that many replies share
 * goes back through the blocks once, and the activations in memory are one chunk's, however long the episodes are.
 */
import { attendersOf, pathsOf } from "../device/attention";
import { roundUp } from "../device/device";
import type { Pointer } from "../device/routines";
import { blockCost } from "./block";
import { backward } from "./blockBackward";
import { batches, type CachedNode } from "./cache";
import { CHUNK_ROWS, chunksOf, nodesOf } from "./chunk";
import type { WeightedPassage } from "./contract";
import { askBackward, type Call, type WeightedQuestion } from "./head";
import { readingsOf } from "./passages";

/** The rows of a chunk and the nodes of a batch, each times the trained blocks. They fix the order of the sums. */
const TAPE_ROWS = 1536;
const SLOPE_ROWS = 2 ** 15;

async function backThrough(
  call: Call,
  nodes: readonly CachedNode[],
  questions: readonly WeightedQuestion[],
  { gradient, byCritic }: { gradient: Pointer; byCritic: Float32Array },
): Promise<void> {
  const { decoder, adapter } = call;
  const { work, trained } = decoder;
  const { kvHeads, headDim } = decoder.architecture;
  const keyOfSlot = new Int32Array(decoder.tree.capacity);
  nodes.forEach(({ slot }, key) => (keyOfSlot[slot] = key));
  const dCaches = trained.map(() => work.device.zeros(nodes.length * 2 * kvHeads * headDim));

  const most = Math.min(CHUNK_ROWS, roundUp(TAPE_ROWS / trained.length, 4));
  for (const chunk of chunksOf(nodes, most).reverse()) {
    await work.scope(async () => {
      const dx = await askBackward(call, chunk, questions, byCritic);
      const paths = pathsOf(chunk);
      const ownKeys = chunk.map(({ slot }) => keyOfSlot[slot]);
      const byKey = { ...paths, items: paths.items.map((slot) => keyOfSlot[slot]) };
      const attenders = attendersOf(work.device, byKey, ownKeys.at(-1)! + 1, chunk.length);
      const pass = {
        ...decoder.passOf(chunk, adapter, paths),
        gradient,
        attenders,
        ownKeys: work.integers(ownKeys),
      };
      const cost = chunk.length * blockCost(trained[0]);
      const tapes = await decoder.tapesOf(chunk, adapter);
      for (let i = trained.length - 1; i >= 0; i--)
        await work.scope(() => work.piece(cost, () => backward(pass, trained[i], tapes[i], dCaches[i], dx)));
    });
  }
}

const slopesAt = ({ byLogProb, byEntropy, byValue }: WeightedPassage, index: number) => ({
  byLogProb: byLogProb?.[index] ?? 0,
  byEntropy: byEntropy?.[index] ?? 0,
  byValue: byValue?.[index] ?? 0,
});

export async function gradientOf(call: Call, passages: readonly WeightedPassage[]): Promise<Float32Array> {
  const { decoder, adapter } = call;
  const { work, tree, trained } = decoder;
  const { layout } = adapter;
  const gradient = work.device.zeros(layout.size);
  const readings = readingsOf(decoder, passages, (passage, index) =>
    Object.values(slopesAt(passage, index)).some((slope) => slope !== 0),
  );
  const byCritic = adapter.critic.map(() => 0);
  for (const batch of batches(readings, Math.min(tree.capacity, SLOPE_ROWS / trained.length))) {
    const paths = tree.visit(batch.map(({ sequence }) => sequence));
    const questions = batch.flatMap(({ passage, places }, i) =>
      places.map((place) => ({ ...place, ...slopesAt(passage, place.index), node: paths[i][place.after] })),
    );
    const nodes = nodesOf(paths);
    await decoder.compute(nodes, adapter, true);
    await work.scope(() => backThrough(call, nodes, questions, { gradient, byCritic }));
  }
  const [values] = await work.read([gradient, layout.size]);
  return layout.gradientFrom(values, byCritic);
}
