/** The blocks and their cache. A token passes the frozen blocks once, and the trained ones once for each adapter. */
import type { Adapter } from "./adapter";
import { blockCost, forward, gather, type Block, type Pass } from "./block";
import { CHUNK_ROWS, chunksOf, pathsOf } from "./chunk";
import type { Architecture } from "./contract";
import { PrefixTree, type Node } from "./prefixTree";
import { rotaryTable } from "./rotary";
import type { Buffer } from "./routines";
import type { Weights } from "./weights";
import type { Workspace } from "./workspace";

export class Decoder {
  readonly tree: PrefixTree;
  readonly blocks: readonly Block[];
  /** For each slot, what left the last frozen block and what left the last block of all. */
  readonly frozenOutputs: Buffer;
  readonly outputs: Buffer;
  /** How many blocks count as frozen in the cache. */
  private frozenBlocks = 0;
  private readonly anglesAt: (position: number) => Float32Array;
  private readonly indices: Pick<Pass, "everyRow" | "firstRow">;

  constructor(
    readonly architecture: Architecture,
    readonly weights: Weights,
    readonly work: Workspace,
    capacity: number,
  ) {
    const { hiddenSize, kvHeads, headDim } = architecture;
    const table = (width: number): Buffer => work.device.allocate(capacity * width);
    this.tree = new PrefixTree(capacity);
    this.blocks = weights.blocks.map((block, index) => ({
      ...block,
      index,
      keys: table(kvHeads * headDim),
      values: table(kvHeads * headDim),
    }));
    [this.frozenOutputs, this.outputs] = [table(hiddenSize), table(hiddenSize)];
    this.anglesAt = rotaryTable(architecture);
    const zeros = new Int32Array(CHUNK_ROWS);
    this.indices = { firstRow: work.upload(zeros), everyRow: work.upload(zeros.map((_, i) => i)) };
  }

  get trained(): readonly Block[] {
    return this.blocks.slice(this.frozenBlocks);
  }

  /** Networks that train different numbers of blocks cannot share what is cached. */
  setTrainedBlocks(count: number): void {
    if (this.trained.length !== count) this.tree.clear();
    this.frozenBlocks = this.blocks.length - count;
  }

  passOf(nodes: readonly Node[], adapter?: Adapter, paths = pathsOf(nodes)): Pass {
    const { architecture, work } = this;
    const angles = new Float32Array(nodes.length * architecture.headDim);
    nodes.forEach(({ position }, row) => angles.set(this.anglesAt(position), row * architecture.headDim));
    return {
      ...this.indices,
      architecture,
      work,
      adapter,
      rows: nodes.length,
      slots: work.integers(nodes.map(({ slot }) => slot)),
      angles: work.upload(angles),
      paths: work.upload(paths),
      entries: paths.length,
    };
  }

  /** Fills in whatever the cache lacks of these nodes, among which every node's parent comes before it. */
  async compute(nodes: readonly Node[], adapter: Adapter): Promise<void> {
    const {
      work,
      architecture: { hiddenSize },
    } = this;
    for (const chunk of chunksOf(nodes.filter(({ frozen }) => !frozen))) {
      await work.scope(async () => {
        const x = work.rows(chunk.length, hiddenSize);
        this.weights.embedding.embed(x, work.integers(chunk.map(({ token }) => token)), chunk.length);
        await this.through(
          this.blocks.slice(0, this.frozenBlocks),
          this.passOf(chunk),
          x,
          this.frozenOutputs,
        );
      });
      for (const node of chunk) node.frozen = true;
    }
    const { version } = adapter;
    for (const chunk of chunksOf(nodes.filter((node) => node.version !== version))) {
      // If the call is given up halfway, their keys are of two versions.
      for (const node of chunk) node.version = undefined;
      await work.scope(() => {
        const pass = this.passOf(chunk, adapter);
        return this.through(
          this.trained,
          pass,
          gather(pass, this.frozenOutputs, pass.slots, hiddenSize),
          this.outputs,
        );
      });
      for (const node of chunk) node.version = version;
    }
  }

  private async through(blocks: readonly Block[], pass: Pass, x: Buffer, table: Buffer): Promise<void> {
    const {
      work,
      rows,
      slots,
      architecture: { hiddenSize: width },
    } = pass;
    for (const block of blocks)
      await work.scope(() => work.piece(rows * blockCost(block), () => forward(pass, block, x)));
    work.device.call("scatter", rows, width, { table, x, indices: slots, width });
  }
}

/** The nodes of some paths, each once, with parents before their children. */
export function nodesOf(paths: readonly (readonly Node[])[]): Node[] {
  const nodes = new Set<Node>();
  for (const path of paths) for (const node of path) nodes.add(node);
  return [...nodes];
}
