/** Attention over a tree of tokens, in which a beginning that sequences share is one chain of nodes. */
import type { Device } from "./device";
import { listsOf, transposed, uploadLists, type Lists, type UploadedLists } from "./lists";
import type { Pointer } from "./routines";

/** A token after its ancestors. A node without a parent is the root, and stands for no token. */
export class TokenNode {
  readonly position: number;
  readonly children: this[] = [];
  /** Its row in the cache of keys and values. */
  slot = -1;

  constructor(
    readonly parent?: TokenNode,
    readonly token = -1,
  ) {
    this.position = parent ? parent.position + 1 : -1;
    parent?.children.push(this);
  }

  child(token: number): this | undefined {
    for (const child of this.children) if (child.token === token) return child;
    return undefined;
  }

  detach(): void {
    this.parent!.children.splice(this.parent!.children.indexOf(this), 1);
  }
}

/** The slots that each node attends to: its ancestors', oldest first, and then its own. */
export function pathsOf(nodes: readonly TokenNode[]): Lists {
  const trace = (row: number, items: Int32Array, entry: number): void => {
    for (let node = nodes[row]; node.parent; node = node.parent) items[entry + node.position] = node.slot;
  };
  return listsOf(nodes.length, (row) => nodes[row].position + 1, trace);
}

/** Several heads of the queries may share one of the keys and values. */
export type Heads = readonly [heads: number, kvHeads: number, headSize: number];

/** What the backward pass needs of the paths of `rows` nodes, whose items number the first `keys` rows of dCache. */
export interface Attenders {
  readonly rows: number;
  readonly keys: number;
  readonly entries: number;
  readonly lists: readonly [...UploadedLists, entries: Pointer];
}

export function attendersOf(device: Device, paths: Lists, keys: number, rows: number): Attenders {
  const lists = transposed(paths, keys, rows);
  const uploaded = [...uploadLists(device, lists), device.upload(lists.entries)] as const;
  return { rows, keys, entries: lists.entries.length, lists: uploaded };
}

/** Takes dy back through `attend`. It writes dq, and adds to dCache. */
export function attentionBackward(
  device: Device,
  shape: Heads,
  paths: UploadedLists,
  { rows, keys, entries, lists }: Attenders,
  {
    q,
    cache,
    attention,
    dy,
    dq,
    dCache,
  }: Record<"q" | "cache" | "attention" | "dy" | "dq" | "dCache", Pointer>,
): void {
  const [heads, kvHeads] = shape;
  const endScope = device.beginScope();
  const slopes = device.temporary(entries * heads);
  device.run.attendBackward(rows * heads, dq, slopes, attention, dy, cache, ...paths, ...shape);
  device.run.spread(keys * kvHeads, dCache, slopes, attention, dy, q, ...lists, ...shape);
  endScope();
}
