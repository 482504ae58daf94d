/** The reward functions that a config names. It holds their names and weights, and never their code. */
import type { RewardFunction } from "../methods/contract";
import { InputError, quote } from "./errors";
import { registryOf, type Registry } from "./registry";
import type { Config } from "./settings";

/** Stands for the task's own reward, as one function among the others. */
export const BUILT_IN_REWARD = "built-in";

export interface RewardWeight {
  readonly name: string;
  readonly weight: number;
}

export interface RewardInUse extends RewardWeight {
  /** Absent for the task's own reward. */
  readonly pay?: RewardFunction["pay"];
}

export const wordsOf = (list: string): string[] => list.match(/[^\s,/]+/g) ?? [];

/** The parts of `FILE[:NAME]`. */
export function splitRewardFlag(flag: string): { file: string; name?: string } {
  const [, file = flag, name] = /^(.+\.\w+):([^:\\/]+)$/.exec(flag) ?? [];
  return { file, name };
}

export function rewardWeights(config: Config): RewardWeight[] {
  const names = wordsOf(config["reward.functions"]);
  const weights = wordsOf(config["reward.weights"]).map(Number);
  if (weights.length > 0 && !(weights.length === names.length && weights.every(Number.isFinite)))
    throw new InputError(
      `reward.weights must be one number for each reward function (${names.join(", ") || "there is none"}); got ${quote(config["reward.weights"])}.`,
    );
  return names.map((name, i) => ({ name, weight: weights[i] ?? 1 }));
}

/** Throws if one is not loaded, since training without it would be another run. */
export function rewardsInUse(config: Config): RewardInUse[] {
  return rewardWeights(config).map(({ name, weight }) => {
    const term = registryOf(config).methods.rewardTerm.get(name);
    if (term && "pay" in term) return { name, weight, pay: term.pay };
    if (name === BUILT_IN_REWARD) return { name, weight };
    throw new InputError(
      `This run needs the reward function ${quote(name)}, which is not loaded. Links and runs carry no code: get its file, and add --reward FILE to collapse-lab train.`,
    );
  });
}

/** The setting that puts the functions of these flags to work, in their order. */
export function rewardSettings({ plugins }: Registry, flags: readonly string[] = []): Record<string, string> {
  const names = [...new Set(flags)].flatMap(
    (flag) => plugins.find(({ file }) => file === flag)?.entries.map(({ name }) => name) ?? flag,
  );
  return names.length > 0 ? { "reward.functions": names.join(" ") } : {};
}
