// AssemblyScript. `device/routines.ts` says what each routine computes. It works on items `from` up to `to`, and no
// two items write to the same place. The module owns no memory: it has no allocator and no static data.
// Stored runs of the small policies replay bit for bit, so no routine that they call may change how it rounds.
export { adam } from "./adam";
export { attend, attendBackward, spread } from "./attention";
export { place, placeAndAttend, placeBackward, swiglu, swigluBackward } from "./decoder";
export { judge, judgeBackward } from "./head";
export { matmul } from "./matmul";
export { embed, packRows, packTransposed, packWeights } from "./packing";
export { draw, logSoftmax, logSoftmaxBackward, record } from "./places";
export { product } from "./product";
export {
  addRow,
  gather,
  leakyBackward,
  normalise,
  normaliseBackward,
  scatter,
  sumLists,
  sumRows,
} from "./rows";
export { setScratch } from "./vectors";
