/** The blocks and their cache. A token passes the frozen blocks once, and the trained ones once for each adapter. */
import { chunk as inChunks } from "simple-statistics";
import { pathsOf } from "../device/attention";
import { uploadLists } from "../device/lists";
import type { Pointer } from "../device/routines";
import type { DeviceAdapter } from "./adapter";
import { blockCost, forward, taped, tapeWidths, type Block, type Pass, type Tape } from "./block";
import { TokenCache, type CachedNode } from "./cache";
import { chunksOf } from "./chunk";
import type { Architecture } from "./contract";
import { KEPT_BYTES, KeptRows } from "./keptRows";
import { rotaryTable } from "./rotary";
import type { Weights } from "./weights";
import type { Workspace } from "./workspace";

export class Decoder {
  readonly tree: TokenCache;
  readonly blocks: readonly Block[];
  /** For each slot, what left the last frozen block and what left the last block of all. */
  readonly frozenOutputs: Pointer;
  readonly outputs: Pointer;
  readonly keptLogits: KeptRows;
  private readonly keptTapes: KeptRows;
  /** How many blocks count as frozen in the cache. */
  private frozenBlocks = 0;
  private readonly anglesAt: (position: number) => Float32Array;

  constructor(
    readonly architecture: Architecture,
    readonly weights: Weights,
    readonly work: Workspace,
    capacity: number,
  ) {
    const { hiddenSize, kvHeads, headDim } = architecture;
    const table = (width: number): Pointer => work.device.allocate(capacity * width);
    this.tree = new TokenCache(capacity);
    this.blocks = weights.blocks.map((block, index) => ({
      ...block,
      index,
      cache: table(2 * kvHeads * headDim),
    }));
    [this.frozenOutputs, this.outputs] = [table(hiddenSize), table(hiddenSize)];
    this.keptLogits = new KeptRows(work.device, KEPT_BYTES.logits);
    this.keptTapes = new KeptRows(work.device, KEPT_BYTES.tapes);
    this.anglesAt = rotaryTable(architecture);
  }

  get trained(): readonly Block[] {
    return this.blocks.slice(this.frozenBlocks);
  }

  /** Networks that train different numbers of blocks cannot share what is cached. */
  setTrainedBlocks(count: number): void {
    if (this.trained.length !== count) this.tree.clear();
    this.frozenBlocks = this.blocks.length - count;
  }

  passOf(nodes: readonly CachedNode[], adapter: DeviceAdapter, paths = pathsOf(nodes)): Pass {
    const { architecture, work } = this;
    const angles = new Float32Array(nodes.length * architecture.headDim);
    nodes.forEach(({ position }, row) => angles.set(this.anglesAt(position), row * architecture.headDim));
    const members = new Set<unknown>(nodes);
    return {
      architecture,
      device: work.device,
      adapter,
      rows: nodes.length,
      slots: work.integers(nodes.map(({ slot }) => slot)),
      angles: work.device.upload(angles),
      paths: uploadLists(work.device, paths),
      entries: paths.items.length,
      independent: !nodes.some(({ parent }) => members.has(parent)),
    };
  }

  /**
   * Fills in whatever the cache lacks of these nodes, among which every node's parent comes before it. With
   * `keeping`, their tapes are kept for a gradient.
   */
  async compute(nodes: readonly CachedNode[], adapter: DeviceAdapter, keeping = false): Promise<void> {
    const { work } = this;
    const { hiddenSize } = this.architecture;
    for (const chunk of chunksOf(nodes.filter(({ frozen }) => !frozen))) {
      await work.scope(() => {
        const x = work.device.temporary(chunk.length * hiddenSize);
        this.weights.embedding.embed(chunk.length, x, work.integers(chunk.map(({ token }) => token)));
        const frozen = this.blocks.slice(0, this.frozenBlocks);
        return this.through(frozen, this.passOf(chunk, adapter), x, this.frozenOutputs);
      });
      for (const node of chunk) node.frozen = true;
    }
    for (const chunk of chunksOf(nodes.filter(({ version }) => version !== adapter.version))) {
      // If the call is given up halfway, their keys are of two versions.
      for (const node of chunk) node.version = undefined;
      const widths = this.trained.flatMap(() => tapeWidths(this.architecture));
      const kept =
        keeping && work.device.copiesCheaply
          ? this.keptTapes.reserve(chunk, adapter.version, widths)
          : undefined;
      await work.scope(() => {
        const pass = this.passOf(chunk, adapter);
        const x = work.gather(this.frozenOutputs, pass.slots, pass.rows, hiddenSize);
        return this.through(this.trained, pass, x, this.outputs, kept?.to);
      });
      kept?.confirm();
      for (const node of chunk) node.version = adapter.version;
    }
  }

  /** Of each trained block, for a chunk of computed nodes. */
  async tapesOf(nodes: readonly CachedNode[], adapter: DeviceAdapter): Promise<Tape[]> {
    const { work, architecture, keptTapes } = this;
    const parts = await keptTapes.recall(nodes, adapter.version, async (missing) => {
      const pass = this.passOf(missing, adapter);
      const x = work.gather(this.frozenOutputs, pass.slots, pass.rows, architecture.hiddenSize);
      const tapes: Tape[] = [];
      for (const block of this.trained)
        tapes.push(await work.piece(pass.rows * blockCost(block), () => taped(pass, block, x)));
      return tapes.flat();
    });
    return inChunks(parts, tapeWidths(architecture).length) as unknown as Tape[];
  }

  /** Takes x through the blocks and into a table. Any `tapes` are where the parts of theirs go, one after another. */
  private async through(
    blocks: readonly Block[],
    pass: Pass,
    x: Pointer,
    table: Pointer,
    tapes?: Pointer[],
  ): Promise<void> {
    const [{ work, architecture }, { device, rows, slots }] = [this, pass];
    const widths = tapeWidths(architecture);
    const take = (block: Block): void =>
      tapes
        ? taped(pass, block, x).forEach((part, i) => device.copy(tapes.shift()!, part, rows * widths[i]))
        : forward(pass, block, x);
    for (const block of blocks)
      await work.scope(() => work.piece(rows * blockCost(block), () => take(block)));
    device.run.scatter(rows, table, x, slots, architecture.hiddenSize);
  }
}
