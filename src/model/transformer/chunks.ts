import { pathsOf, TokenNode } from "../device/attention";
import { listsOf, type Lists } from "../device/lists";
import type { TransformerLayout } from "./layout";
import { turnId } from "./transcript";

/** Nodes that go through the layers together. Their slots begin at `first`. */
export interface Chunk {
  readonly first: number;
  readonly count: number;
  /** The first this many predict a token. The last layer needs only keys and values of the others. */
  readonly asked: number;
  /** Each node's two rows of the embedding: its token's, then its turn's. */
  readonly embeds: Lists;
  readonly paths: Lists;
  /** Each wanted node's row of the chunk, or −1 where there is none. */
  readonly picks: Int32Array;
}

/**
 * Cuts a batch's tree of tokens into chunks as it grows. A beginning that several sequences share is computed once:
 * a group's problem, an episode's transcript, a prompt in cross-scoring.
 */
export class Chunker {
  readonly root = new TokenNode();
  size = 0;
  private readonly added: TokenNode[] = [];

  constructor(private readonly layout: TransformerLayout) {}

  /** A node that no other sequence shares. */
  add(parent: TokenNode, id: number): TokenNode {
    const node = new TokenNode(parent, id);
    this.added.push(node);
    this.size++;
    return node;
  }

  /** The node for this token after `parent`. */
  child(parent: TokenNode, id: number): TokenNode {
    return parent.child(id) ?? this.add(parent, id);
  }

  /** The nodes added since the last chunk, with those of `wanted` first. */
  chunk(wanted: readonly (TokenNode | undefined)[]): Chunk {
    const first = this.size - this.added.length;
    const nodes: TokenNode[] = [];
    const enter = (node?: TokenNode): void => {
      if (node && node.slot < 0) node.slot = first + nodes.push(node) - 1;
    };
    wanted.forEach(enter);
    const asked = nodes.length;
    this.added.splice(0).forEach(enter);

    const embed = (row: number, items: Int32Array, entry: number): void => {
      items[entry] = nodes[row].token;
      items[entry + 1] = turnId(this.layout, nodes[row].position);
    };
    const embeds = listsOf(nodes.length, () => 2, embed);
    const picks = new Int32Array(wanted.map((node) => (node ? node.slot - first : -1)));
    return { first, count: nodes.length, asked, embeds, paths: pathsOf(nodes), picks };
  }
}
