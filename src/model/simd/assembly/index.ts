// AssemblyScript. The module owns no memory: it has no allocator and no static data.
export { adam } from "./adam";
export { matmul } from "./matmul";
export { add, addRow, dot, dotRows, gatherAdd, leakyBackward, scatterAdd, sumRows } from "./rows";
export { draw, logSoftmax, logSoftmaxBackward } from "./softmax";
export { listDots, listSoftmax, listSoftmaxBackward, listSums } from "./lists";
export { normalise, normaliseBackward } from "./norm";
export { follow, record } from "./tokens";
