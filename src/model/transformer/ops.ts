import type { Machine } from "../machine";
import { at, type Pointer } from "../signatures";
import type { Linear, TransformerLayout } from "./layout";
import type { Lists } from "./lists";

/** Lists in a machine's memory. */
export type Uploaded = Readonly<Record<"starts" | "items" | "entries", Pointer>>;

/** Rows that lie `stride` floats apart. */
type Strided = readonly [start: Pointer, stride: number];

/** An entry of attention has a number for each head, filled up to whole SIMD vectors. */
export function lanesOf({ heads }: TransformerLayout): number {
  return 4 * Math.ceil(heads / 4);
}

/** One program's machine and weights, with the routines' long argument lists filled in. */
export class Ops {
  readonly width: number;
  readonly lanes: number;
  private readonly headSize: number;

  constructor(
    readonly layout: TransformerLayout,
    readonly machine: Machine,
    readonly weights: Pointer,
  ) {
    this.width = layout.width;
    this.lanes = lanesOf(layout);
    this.headSize = layout.width / layout.heads;
  }

  upload({ starts, items, entries }: Lists & { entries?: Int32Array }): Uploaded {
    const { upload } = this.machine;
    return { starts: upload(starts), items: upload(items), entries: entries ? upload(entries) : 0 };
  }

  /** f(plus + x·W), with f(x) = max(x, slope·x). */
  linear(
    { inputs, outputs, weights }: Linear,
    x: Pointer,
    rows: number,
    options: { to?: Pointer; plus?: Strided; slope?: number } = {},
  ): Pointer {
    const { to = this.machine.temporary(rows * outputs), plus = [0, 0], slope = 1 } = options;
    const w = at(this.weights, weights);
    this.machine.matmul(to, rows, outputs, inputs, x, inputs, 1, w, outputs, 1, ...plus, slope);
    return to;
  }

  /** Each entry's a[row]·b[item] / √(head size), head by head. */
  dots(to: Pointer, a: Pointer, b: Strided, { starts, items }: Uploaded, rows: number): void {
    const { width, headSize, lanes } = this;
    this.machine.listDots(to, a, ...b, starts, items, rows, width, headSize, lanes, 1 / Math.sqrt(headSize));
  }

  /** Each row's Σ scale·x[item], head by head. Null scales are all 1. */
  sums(to: Strided, x: Strided, scales: Pointer, { starts, items, entries }: Uploaded, rows: number): void {
    const { width, headSize, lanes } = this;
    this.machine.listSums(...to, ...x, scales, starts, items, entries, rows, width, headSize, lanes);
  }

  /** Each row's Σ x[item], in new memory. */
  gather(x: Pointer, lists: Uploaded, rows: number): Pointer {
    const to = this.machine.temporary(rows * this.width);
    this.sums([to, this.width], [x, this.width], 0, lists, rows);
    return to;
  }
}
