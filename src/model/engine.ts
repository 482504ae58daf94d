// Older addresses of these exports.
export { initialWeights, layoutOf } from "./networks";
export type { PolicyFactory as Engine } from "./policy";
export { startWasm } from "./wasm";
