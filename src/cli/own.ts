import { OWN_PRESET } from "../schema/presets";
import { loadModules } from "./environments";
import type { SpecOptions } from "./spec";

export interface OwnOptions extends SpecOptions {
  readonly env?: readonly string[];
  readonly resume?: string;
}

/** Loads the user's own task, and gives the same flags with the preset and the settings that choose it. */
export async function withOwnTask<Options extends OwnOptions>(options: Options): Promise<Options> {
  const [env] = await loadModules(options.env);
  if (env === undefined || options.resume !== undefined) return options;
  return { ...options, preset: options.preset ?? OWN_PRESET, set: [`env=${env}`, ...(options.set ?? [])] };
}
