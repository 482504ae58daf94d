/** The tokens that the cache holds, as a tree in which sequences that begin alike share their nodes. */
import { TokenNode } from "../device/attention";

export interface TokenScore {
  readonly logProb: number;
  readonly entropy: number;
  readonly value: number;
}

export class CachedNode extends TokenNode {
  /** Whether it has passed the frozen blocks. */
  frozen = false;
  /** The version of the adapter with which it has passed the trained blocks, if any. */
  version?: number;
  /** Of tokens that might follow it. */
  scores?: Map<string, TokenScore>;
  /** The rounds in which it was added and last visited. No node was visited later than its parent. */
  born = 0;
  visited = 0;
}

export class TokenCache {
  private readonly root = new CachedNode();
  private readonly nodes = new Set<CachedNode>();
  private readonly freeSlots: number[] = [];
  private round = 0;
  private sweptAt = 0;

  constructor(readonly capacity: number) {}

  /** Each sequence's nodes, which stay until the next visit at least. Together they must fit the capacity. */
  visit(sequences: readonly (readonly number[])[]): CachedNode[][] {
    this.round++;
    // All that is there already is marked first, so that none of it makes room for the rest.
    const paths = sequences.map((tokens) => {
      const path: CachedNode[] = [];
      for (let node = this.root.child(tokens[0]); node; node = node.child(tokens[path.length])) {
        node.visited = this.round;
        path.push(node);
      }
      return path;
    });
    paths.forEach((path, i) => {
      while (path.length < sequences[i].length)
        path.push(this.child(path.at(-1) ?? this.root, sequences[i][path.length]));
    });
    return paths;
  }

  /** Drops what the last visit added to a path past its first `keep` nodes. */
  retract(path: readonly CachedNode[], keep: number): void {
    for (const node of path.slice(keep).reverse())
      if (node.born === this.round && node.children.length === 0 && this.nodes.has(node)) this.remove(node);
  }

  /** Drops what has not been visited since the last sweep, so that a long run touches no more memory than a step. */
  sweep(): void {
    for (const node of this.nodes) {
      node.scores = undefined;
      if (node.visited <= this.sweptAt) this.remove(node);
    }
    this.sweptAt = this.round;
  }

  clear(): void {
    for (const node of this.nodes) this.remove(node);
  }

  private child(parent: CachedNode, token: number): CachedNode {
    const known = parent.child(token);
    if (known) return known;
    if (this.nodes.size === this.capacity) this.evict();
    const node = new CachedNode(parent, token);
    node.slot = this.freeSlots.pop() ?? this.nodes.size;
    node.born = node.visited = this.round;
    this.nodes.add(node);
    return node;
  }

  /** Frees an eighth of the slots: the longest unvisited first, and children before their parents. */
  private evict(): void {
    const idle = [...this.nodes].filter(({ visited }) => visited < this.round);
    idle.sort((a, b) => a.visited - b.visited || b.position - a.position);
    for (const node of idle.slice(0, Math.ceil(this.capacity / 8))) this.remove(node);
  }

  private remove(node: CachedNode): void {
    node.detach();
    this.nodes.delete(node);
    this.freeSlots.push(node.slot);
  }
}

function sharedLength(a: readonly number[], b: readonly number[]): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/**
 * Splits items into batches of at most `most` items and `limit` nodes, keeping those that begin alike together. An
 * item that is longer than the limit is a batch by itself.
 */
export function batches<Item extends { readonly sequence: readonly number[] }>(
  items: readonly Item[],
  limit: number,
  most = Infinity,
): Item[][] {
  const sorted = items.toSorted(({ sequence: a }, { sequence: b }) => {
    const shared = sharedLength(a, b);
    return (a[shared] ?? -1) - (b[shared] ?? -1);
  });
  const result: Item[][] = [];
  let nodes = Infinity;
  sorted.forEach((item, i) => {
    nodes += item.sequence.length - sharedLength(item.sequence, sorted[i - 1]?.sequence ?? []);
    if (nodes > limit || result.at(-1)!.length === most) {
      result.push([]);
      nodes = item.sequence.length;
    }
    result.at(-1)!.push(item);
  });
  return result;
}
