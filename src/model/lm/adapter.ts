/** The trained weights as the routines read them. */
import { sumSimple } from "simple-statistics";
import { roundUp, type Linear, type LowRank } from "../device/device";
import type { OnDevice } from "../device/linear";
import type { AdapterShape, Architecture } from "./contract";
import { adapterLayout, shapeOf, STACKS, type Stack } from "./layout";

/**
 * The projections of a stack share one pair of matrices. Their A's stand side by side, transposed, and their B's lie
 * along the diagonal, transposed and times the scale. The rank is filled up to a multiple of 8.
 */
export class DeviceLayout {
  /** By block, for those that are trained. */
  readonly blocks = new Map<number, Record<Stack, LowRank>>();
  readonly size: number;
  /** For each weight of the flat layout before the value head's, where it lies here and by what it is multiplied. */
  private readonly places: Int32Array;
  private readonly factors: Float32Array;

  constructor(architecture: Architecture, shape: AdapterShape) {
    const flat = adapterLayout(architecture, shape);
    [this.places, this.factors] = [new Int32Array(flat.critic), new Float32Array(flat.critic)];
    let [size, next] = [0, 0];
    const reserve = (inputs: number, outputs: number): Linear => ({
      inputs,
      outputs,
      weights: (size += inputs * outputs) - inputs * outputs,
    });
    /** Takes the flat layout's next matrix, transposed, to a place in one of these. */
    const put = ({ outputs, weights }: Linear, row: number, column: number, factor: number): void => {
      const [rows, columns] = flat.matrices[next].shape;
      const { offset } = flat.matrices[next++];
      this.factors.fill(factor, offset, offset + rows * columns);
      for (let i = 0; i < rows * columns; i++)
        this.places[offset + i] =
          weights + (row + (i % columns)) * outputs + column + Math.floor(i / columns);
    };
    for (let block = architecture.layers - shape.trainedBlocks; block < architecture.layers; block++) {
      const stacks = Object.entries(STACKS).map(([stack, projections]) => {
        const shapes = projections.map((projection) => shapeOf(architecture, projection));
        const rank = roundUp(shapes.length * shape.rank, 8);
        const a = reserve(shapes[0][1], rank);
        const b = reserve(rank, sumSimple(shapes.map(([outputs]) => outputs)));
        let column = 0;
        shapes.forEach(([outputs], i) => {
          put(a, 0, i * shape.rank, 1);
          put(b, i * shape.rank, (column += outputs) - outputs, shape.scale);
        });
        return [stack, [a, b]];
      });
      this.blocks.set(block, Object.fromEntries(stacks));
    }
    this.size = size;
  }

  toDevice(weights: Float32Array): Float32Array {
    const values = new Float32Array(this.size);
    for (let i = 0; i < this.places.length; i++) values[this.places[i]] = this.factors[i] * weights[i];
    return values;
  }

  /** From a gradient by what `toDevice` gives to one in the flat layout. */
  gradientFrom(values: Float32Array, byCritic: Float32Array): Float32Array {
    const gradient = new Float32Array(this.places.length + byCritic.length);
    for (let i = 0; i < this.places.length; i++) gradient[i] = this.factors[i] * values[this.places[i]];
    gradient.set(byCritic, this.places.length);
    return gradient;
  }
}

/** An adapter on its device, for the length of one call. */
export interface DeviceAdapter extends OnDevice {
  /** Differs whenever the weights do. */
  readonly version: number;
  readonly layout: DeviceLayout;
  /** The value head, which is so small that it stays off the device. */
  readonly critic: Float32Array;
}
