/** Some nodes that pass the blocks together, as the rows of one batch. */
import type { Node } from "./prefixTree";

/** These bound the activations, and the attention that a backward pass keeps. */
export const CHUNK_ROWS = 256;
const CHUNK_ENTRIES = 2 ** 18;

/** Splits nodes, in which parents come before their children, into chunks. */
export function chunksOf(nodes: readonly Node[], most = CHUNK_ROWS): Node[][] {
  const chunks: Node[][] = [];
  let entries = Infinity;
  for (const node of nodes) {
    entries += node.position + 1;
    if (entries > CHUNK_ENTRIES || chunks.at(-1)!.length === most) {
      chunks.push([]);
      entries = node.position + 1;
    }
    chunks.at(-1)!.push(node);
  }
  return chunks;
}

/** For each row, the slots that it attends to, from the first token to itself, as a list of lists. */
export function pathsOf(nodes: readonly Node[]): Int32Array {
  const paths = new Int32Array(nodes.reduce((sum, { position }) => sum + position + 2, 1));
  paths[0] = nodes.length + 1;
  nodes.forEach((last, row) => {
    paths[row + 1] = paths[row] + last.position + 1;
    for (let node: Node | undefined = last; node; node = node.parent)
      paths[paths[row] + node.position] = node.slot;
  });
  return paths;
}

/** The inverse: for each of `keys` keys, the (row, entry of `paths`) pairs that attend to it. */
export function readersOf(paths: Int32Array, keyOfSlot: Int32Array, keys: number): Int32Array {
  const rows = paths[0] - 1;
  const readers = new Int32Array(keys + 1 + 2 * (paths.length - paths[0]));
  readers[0] = keys + 1;
  for (let entry = paths[0]; entry < paths.length; entry++) readers[keyOfSlot[paths[entry]] + 1] += 2;
  for (let key = 0; key < keys; key++) readers[key + 1] += readers[key];
  const next = readers.slice(0, keys);
  for (let row = 0; row < rows; row++) {
    for (let entry = paths[row]; entry < paths[row + 1]; entry++) {
      const key = keyOfSlot[paths[entry]];
      readers[next[key]++] = row;
      readers[next[key]++] = entry;
    }
  }
  return readers;
}
