import type { Algorithm } from "../methods/algorithms";
import type { Config } from "./settings";
import { registryOf } from "./registry";

export type AlgorithmName = Config["algorithm"];

/** One of the algorithms that a config can choose; by default the one that it has. */
export function algorithmOf(config: Config, name = config.algorithm): Algorithm<Partial<Config>> {
  return registryOf(config).algorithms[name];
}

export function usesCritic(config: Config): boolean {
  return registryOf(config).methods.advantage.get(config.advantage)?.critic ?? false;
}

/** Whether the advantage compares an episode with the others of its group. */
export function isGroupRelative(config: Config): boolean {
  return registryOf(config).methods.advantage.get(config.advantage)?.groupRelative ?? !usesCritic(config);
}
