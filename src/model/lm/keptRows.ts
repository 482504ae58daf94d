import { sumSimple } from "simple-statistics";
import type { Device } from "../device/device";
import { at, type Pointer } from "../device/routines";
import type { CachedNode } from "./cache";

/** Enough for a usual step. The logits are within what any GPU lets one binding be. */
export const KEPT_BYTES = { logits: 2 ** 27, tapes: 3 * 2 ** 26 };

/**
 * Rows of some matrices for the first nodes that are sampled under one version of the adapter, so that the gradient
 * need not compute them again. A row has the same bits either way, so nothing depends on which were kept.
 */
export class KeptRows {
  private memory?: Pointer;
  private readonly rows = new Map<CachedNode, number>();
  private used = 0;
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
      [this.used, this.version] = [0, version];
    }
    if (this.used + nodes.length > capacity) return undefined;
    const confirm = (): void => nodes.forEach((node) => this.rows.set(node, this.used++));
    return { to: this.tables.map(({ start, width }) => at(start, this.used * width)), confirm };
  }

  /** The places of those nodes that were not kept. */
  missing(nodes: readonly CachedNode[], version: number): number[] {
    return nodes.flatMap((node, i) => (version === this.version && this.rows.has(node) ? [] : i));
  }

  /** Each matrix for these nodes, in new memory, with zeros for those that are missing. */
  recall(nodes: readonly CachedNode[]): Pointer[] {
    const { device } = this;
    const rows = device.upload(Int32Array.from(nodes, (node) => this.rows.get(node) ?? -1));
    return this.tables.map(({ start, width }) => {
      const out = device.temporary(nodes.length * width);
      device.run.gather(nodes.length, out, start, rows, width, width, 0);
      return out;
    });
  }
}
