/** Which methods a config trains with, and the settings that belong to them. */
import { pathOf } from "../../envs/own/specs";
import type {
  Advantage,
  BatchRewardTerm,
  Controller,
  Filter,
  Loss,
  Method,
  Metric,
  RewardTerm,
  StepInfo,
} from "../methods/contract";
import { isSwitchedOn, KINDS } from "../methods/kinds";
import { type Config, type Path } from "./settings";
import { registryOf, valueOf, type Section } from "./registry";
import { rewardsInUse, type RewardInUse } from "./rewards";

export interface MethodsInUse {
  readonly advantage: Advantage;
  readonly loss: Loss;
  readonly filter: Filter;
  readonly rewards: readonly RewardInUse[];
  readonly rewardTerms: readonly { readonly term: RewardTerm | BatchRewardTerm; readonly weight: number }[];
  readonly metrics: readonly Metric[];
  readonly controllers: readonly Controller[];
}

export function methodsInUse(config: Config): MethodsInUse {
  const { methods } = registryOf(config);
  const weighted = [...methods.rewardTerm.values()].flatMap((term) => {
    if ("pay" in term) return [];
    const { path } = KINDS.rewardTerm.switchOf!(term);
    return { term, weight: valueOf(config, path as Path) as number };
  });
  return {
    advantage: methods.advantage.get(config.advantage)!,
    loss: methods.loss.get(config.loss)!,
    filter: methods.filter.get(config["filter.strategy"])!,
    rewards: rewardsInUse(config),
    rewardTerms: weighted.filter(({ term, weight }) => weight !== 0 || "scoreBatch" in term),
    metrics: [...methods.metric.values()],
    controllers: [...methods.controller.values()].filter((each) => isSwitchedOn("controller", each, config)),
  };
}

/** A method's own settings, by their short names. */
export function ownValues({ name, settings = {} }: Method, config: Config): StepInfo["settings"] {
  const values = Object.keys(settings).map((key) => [key, valueOf(config, pathOf(name, key) as Path)]);
  return Object.fromEntries(values);
}

/** Whether this is the section of a method that the config has switched on. */
export function isInUse({ method }: Section, config: Config): boolean {
  return (
    method !== undefined &&
    isSwitchedOn(method.kind, registryOf(config).methods[method.kind].get(method.name)!, config)
  );
}
