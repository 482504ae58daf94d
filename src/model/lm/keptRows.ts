import type { Device } from "../device/device";
import { at, type Pointer } from "../device/routines";
import type { CachedNode } from "./cache";

/** Enough for the logits of a usual step, and within what any GPU lets one binding be. */
export const KEPT_BYTES = 2 ** 27;
const MOST_ROWS = 2 ** 12;

/**
 * A row for each of the first nodes that are sampled under one version of the adapter, so that the gradient need not
 * compute it again. A row has the same bits either way, so nothing depends on which were kept.
 */
export class KeptRows {
  private readonly capacity: number;
  private readonly table: Pointer;
  private readonly rows = new Map<CachedNode, number>();
  private used = 0;
  private version?: number;

  constructor(
    private readonly device: Device,
    private readonly width: number,
  ) {
    this.capacity = Math.min(MOST_ROWS, Math.floor(KEPT_BYTES / 4 / width));
    this.table = device.allocate(this.capacity * width);
  }

  /** Where a product may write these nodes' rows, if there is room. They count as kept once that is confirmed. */
  reserve(nodes: readonly CachedNode[], version: number): { to: Pointer; confirm(): void } | undefined {
    if (version !== this.version) {
      this.rows.clear();
      [this.used, this.version] = [0, version];
    }
    if (this.used + nodes.length > this.capacity) return undefined;
    const confirm = (): void => nodes.forEach((node) => this.rows.set(node, this.used++));
    return { to: at(this.table, this.used * this.width), confirm };
  }

  /** Copies the rows that were kept to `out`, and gives the places of the others. */
  recall(nodes: readonly CachedNode[], version: number, out: Pointer): number[] {
    const { device, width } = this;
    const rows = nodes.map((node) => (version === this.version ? (this.rows.get(node) ?? -1) : -1));
    device.run.gather(nodes.length, out, this.table, device.upload(new Int32Array(rows)), width, width, 0);
    return rows.flatMap((row, i) => (row < 0 ? i : []));
  }
}
