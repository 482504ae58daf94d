import type { TransformerLayout } from "./layout";
import { listsOf, type Lists } from "./lists";
import { turnId } from "./transcript";

/** Nodes that go through the layers together. They are numbered from `first`. */
export interface Chunk {
  readonly first: number;
  readonly count: number;
  /** The first this many predict a token. The last layer needs only keys and values of the others. */
  readonly asked: number;
  /** Each node's two rows of the embedding: its token's, then its turn's. */
  readonly embeds: Lists;
  /** What each node attends to: its ancestors, oldest first, and then itself. */
  readonly paths: Lists;
}

/**
 * A batch of token sequences, in which a beginning that several share is one chain of nodes and so is
 * computed once: a group's problem, an episode's transcript, a prompt in cross-scoring.
 */
export class PrefixTree {
  private ids: number[] = [];
  private parents: number[] = [];
  private positions: number[] = [];
  private readonly children = new Map<number, number>();
  /** A node's number in the cache of keys and values, which it gets when its chunk is made. */
  private numbers: number[] = [];
  private chunked = 0;

  constructor(private readonly layout: TransformerLayout) {}

  get size(): number {
    return this.ids.length;
  }

  /** A node that no other sequence shares. A parent of −1 starts a sequence. */
  add(parent: number, id: number): number {
    this.parents.push(parent);
    this.positions.push(parent < 0 ? 0 : this.positions[parent] + 1);
    return this.ids.push(id) - 1;
  }

  /** The node for this token after `parent`. */
  child(parent: number, id: number): number {
    const key = (parent + 1) * this.layout.ids + id;
    let node = this.children.get(key);
    if (node === undefined) this.children.set(key, (node = this.add(parent, id)));
    return node;
  }

  /**
   * The nodes added since the last chunk, with those of `wanted` first. `picks` has a list for each wanted
   * node, which names its row of the chunk, and is empty for a node of −1.
   */
  chunk(wanted: readonly number[]): { chunk: Chunk; picks: Lists } {
    const { numbers, parents, positions, chunked: first } = this;
    const nodes: number[] = [];
    while (numbers.length < this.size) numbers.push(-1);
    const enter = (node: number): void => {
      if (node >= 0 && numbers[node] < 0) numbers[node] = first + nodes.push(node) - 1;
    };
    wanted.forEach(enter);
    const asked = nodes.length;
    for (; this.chunked < this.size; this.chunked++) enter(this.chunked);

    const embed = (row: number, items: Int32Array, entry: number): void => {
      items[entry] = this.ids[nodes[row]];
      items[entry + 1] = turnId(this.layout, positions[nodes[row]]);
    };
    const trace = (row: number, items: Int32Array, entry: number): void => {
      for (let node = nodes[row]; node >= 0; node = parents[node])
        items[entry + positions[node]] = numbers[node];
    };
    const pick = (i: number, items: Int32Array, entry: number): void => {
      items[entry] = numbers[wanted[i]] - first;
    };
    const embeds = listsOf(nodes.length, () => 2, embed);
    const paths = listsOf(nodes.length, (row) => positions[nodes[row]] + 1, trace);
    const picks = listsOf(wanted.length, (i) => Number(wanted[i] >= 0), pick);
    return { chunk: { first, count: nodes.length, asked, embeds, paths }, picks };
  }
}
