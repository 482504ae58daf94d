/** Some nodes that pass the blocks together, as the rows of one batch. */
import type { CachedNode } from "./cache";

/** These bound the activations, and the attention that a backward pass keeps. */
export const CHUNK_ROWS = 256;
const CHUNK_ENTRIES = 2 ** 18;

/** Splits nodes, in which parents come before their children, into chunks. */
export function chunksOf(nodes: readonly CachedNode[], most = CHUNK_ROWS): CachedNode[][] {
  const chunks: CachedNode[][] = [];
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

/** The nodes of some paths, each once, with parents before their children. */
export function nodesOf(paths: readonly (readonly CachedNode[])[]): CachedNode[] {
  const nodes = new Set<CachedNode>();
  for (const path of paths) for (const node of path) nodes.add(node);
  return [...nodes];
}
