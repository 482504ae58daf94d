// AssemblyScript. Every routine works on items `from` up to `to`, and no two items write to the same place.
export { attend, attendBack, spread } from "./attention";
export { judge, judgeBack } from "./head";
export { expand, outer, project } from "./lowRank";
export { embed, packRows, packTransposed, packWeights } from "./packing";
export { product } from "./product";
export { gather, norm, normBack, rotate, scatter, swiglu, swigluBack } from "./rows";
export { setScratch } from "./vectors";
