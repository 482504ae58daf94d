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
  const weights = wordsOf(config["reward.weights"]).map(Number);
  return wordsOf(config["reward.functions"]).map((name, i) => ({ name, weight: weights[i] ?? 1 }));
}

/** Why the weights do not suit the functions, if they do not. */
export function weightsFault(config: Config): string | undefined {
  const [names, weights] = [wordsOf(config["reward.functions"]), wordsOf(config["reward.weights"])];
  if (weights.length === 0 || (weights.length === names.length && weights.map(Number).every(Number.isFinite)))
    return undefined;
  return `reward.weights must be one number for each reward function (${names.join(", ") || "there is none"}); got ${quote(config["reward.weights"])}.`;
}

function loaded(config: Config, name: string): RewardFunction | undefined {
  const term = registryOf(config).methods.rewardTerm.get(name);
  return term && "pay" in term ? term : undefined;
}

/** Training without it would be another run. */
function refuse(name: string): never {
  throw new InputError(
    `This run needs the reward function ${quote(name)}, which is not loaded. Links and runs carry no code: get its file, and add --reward FILE to collapse-lab train.`,
  );
}

/** One that is not loaded throws only when it is to pay, so that a run of it can be opened and shown. */
export function rewardsInUse(config: Config): RewardInUse[] {
  return rewardWeights(config).map(({ name, weight }) => ({
    name,
    weight,
    pay:
      name === BUILT_IN_REWARD
        ? undefined
        : (...given) => (loaded(config, name) ?? refuse(name)).pay(...given),
  }));
}

export function missingReward(config: Config): string | undefined {
  return wordsOf(config["reward.functions"]).find(
    (name) => name !== BUILT_IN_REWARD && !loaded(config, name),
  );
}

export function refuseMissingRewards(config: Config): void {
  const name = missingReward(config);
  if (name) refuse(name);
}

/** The setting that puts the functions of these flags to work, in their order. */
export function rewardSettings({ plugins }: Registry, flags: readonly string[] = []): Record<string, string> {
  const names = [...new Set(flags)].flatMap(
    (flag) => plugins.find(({ file }) => file === flag)?.entries.map(({ name }) => name) ?? flag,
  );
  return names.length > 0 ? { "reward.functions": names.join(" ") } : {};
}
