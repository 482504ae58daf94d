/**
 * The lab, as the page sees it. Call `startLab()` once at start-up: it opens the link in the address, or the
 * run that this tab had before a reload, or the default preset. From then on it owns the address's `#…`.
 *
 * Read state with the hooks (or `lab.store.getState()`), and act with `lab.play()`, `lab.set({ … })` and the
 * rest of `LabActions`.
 */
export { armDifferences } from "./arms";
export * from "./hooks";
export { lab, pageRegistry } from "./instance";
export { currentLink } from "./links";
export { loadServedEnvironments } from "./served";
export { startLab } from "./start";
export type * from "./types";
