/** The trained weights as the routines read them: like the flat layout, but with each B transposed to [rank, outputs]. */
import type { AdapterShape } from "./contract";
import type { AdapterLayout, Projection } from "./layout";
import type { Buffer } from "./routines";

/** An adapter on its device, for the length of one call. */
export interface Adapter extends AdapterShape {
  /** Differs whenever the weights do. */
  readonly version: number;
  readonly weights: Buffer;
  readonly layout: AdapterLayout;
  readonly valueBias: number;
}

export function offsetsOf(
  { layout }: Adapter,
  block: number,
  projection: Projection,
): { a: number; b: number } {
  const a = layout.matrices.findIndex((each) => each.block === block && each.projection === projection);
  return { a: layout.matrices[a].offset, b: layout.matrices[a + 1].offset };
}

/** From the flat layout to the device's, or back. */
export function transposeB(
  { matrices }: AdapterLayout,
  values: Float32Array,
  to: "device" | "layout",
): Float32Array {
  const result = values.slice();
  for (const { side, shape, offset } of matrices) {
    if (side === "A") continue;
    const [rows, columns] = to === "device" ? shape : [shape[1], shape[0]];
    for (let i = 0; i < rows; i++)
      for (let j = 0; j < columns; j++) result[offset + j * rows + i] = values[offset + i * columns + j];
  }
  return result;
}
