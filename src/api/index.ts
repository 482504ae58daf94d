/** `collapse-lab`. Every name here is a promise to users, and a test pins the list. */
export * from "./define";
export { loadModel } from "./model";
export { train } from "./train";
export type * from "./types";
