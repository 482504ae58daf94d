import type { Algorithm } from "../../methods/algorithms";
import { ALGORITHM_TABLE, METHODS } from "../plugins/registry";
import type { Config } from "../settings";

export type AlgorithmName = Config["algorithm"];

export const ALGORITHMS: Readonly<Record<AlgorithmName, Algorithm<Partial<Config>>>> = ALGORITHM_TABLE;

export function usesCritic(config: Config): boolean {
  return METHODS.advantage.get(config.advantage)?.critic ?? false;
}

/** Whether the advantage compares an episode with the others of its group. */
export function isGroupRelative(config: Config): boolean {
  return METHODS.advantage.get(config.advantage)?.groupRelative ?? !usesCritic(config);
}
