import type { Preset } from "./preset";

/** A preset for each environment that has no failure of its own to show. */
export const ENVIRONMENT_PRESETS = {} satisfies Record<string, Preset>;
