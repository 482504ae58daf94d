import { sumSimple } from "simple-statistics";
import type { Device } from "../device/device";
import { at, type Pointer } from "../device/routines";
import type { CachedNode } from "./cache";

/** Enough for a usual step. The logits are within what any GPU lets one binding be. */
export const KEPT_BYTES = { logits: 2 ** 27, tapes: 3 * 2 ** 26 };

/**
 * Rows of some matrices for the latest nodes that were computed under one version of the adapter, so that the gradient
 * need not compute them again. A row has the same bits either way, so nothing depends on which were kept.
 */
export class KeptRows {
  private memory?: Pointer;
  private readonly rows = new Map<CachedNode, number>();
  /** The node of each row, which are used in turn and then from the first again. */
  private readonly owners: CachedNode[] = [];
  private next = 0;
  private version?: number;
  private tables: { start: Pointer; width: number }[] = [];

  constructor(
    private readonly device: Device,
    private readonly bytes: number,
  ) {}

  /** Where these nodes' rows of each matrix may be written, if there is room. They are kept once that is confirmed. */
  reserve(
    nodes: readonly CachedNode[],
    version: number,
    widths: number[],
  ): { to: Pointer[]; confirm(): void } | undefined {
    const capacity = Math.floor(this.bytes / 4 / sumSimple(widths));
    if (version !== this.version) {
      const memory = (this.memory ??= this.device.allocate(this.bytes / 4));
      this.tables = widths.map((width, i) => ({
        start: at(memory, capacity * sumSimple(widths.slice(0, i))),
        width,
      }));
      this.rows.clear();
      this.owners.length = 0;
      [this.next, this.version] = [0, version];
    }
    if (nodes.length > capacity) return undefined;
    if (this.next + nodes.length > capacity) this.next = 0;
    for (const owner of this.owners.slice(this.next, this.next + nodes.length)) this.rows.delete(owner);
    const confirm = (): void =>
      nodes.forEach((node) => {
        this.owners[this.next] = node;
        this.rows.set(node, this.next++);
      });
    return { to: this.tables.map(({ start, width }) => at(start, this.next * width)), confirm };
  }

  /** Each matrix for these nodes, in new memory. `compute` gives the same for those that were not kept. */
  async recall(
    nodes: readonly CachedNode[],
    version: number,
    compute: (nodes: readonly CachedNode[]) => Promise<Pointer[]>,
  ): Promise<Pointer[]> {
    const { device, tables } = this;
    const rows = Int32Array.from(nodes, (node) =>
      version === this.version ? (this.rows.get(node) ?? -1) : -1,
    );
    const missing = [...rows.keys()].filter((i) => rows[i] < 0);
    if (missing.length === nodes.length) return compute(nodes);
    const uploaded = device.upload(rows);
    const recalled = tables.map(({ start, width }) => {
      const out = device.temporary(nodes.length * width);
      device.run.gather(nodes.length, out, start, uploaded, width, width, 0);
      return out;
    });
    if (missing.length === 0) return recalled;
    const endScope = device.beginScope();
    const places = device.upload(Int32Array.from(missing));
    const computed = await compute(missing.map((i) => nodes[i]));
    computed.forEach((part, i) =>
      device.run.scatter(missing.length, recalled[i], part, places, tables[i].width),
    );
    endScope();
    return recalled;
  }
}
