/**
 * What writing a plugin takes. None of it trains, or needs Node. Each `define` function gives its argument back as
 * it is: they are there for the types, and a plain object does as well.
 */
import type {
  Advantage,
  BareTaskSpec,
  Controller,
  EnvironmentSpec,
  Filter,
  Loss,
  Metric,
  RewardTerm,
  SettingSpecs,
  TaskSpec,
} from "./types";

export { below, pick, splitOf } from "../../envs/chance";
export { BLANK } from "../../envs/contract";
export { answerPlace, claimPlace, GENERIC, meaningAt, speak } from "../../envs/phrases/grammar";
export { GENERIC_PHRASES } from "../../envs/phrases/template";

type None = Record<never, never>;

export function defineEnvironment<State, const Settings extends SettingSpecs = None>(
  environment: EnvironmentSpec<State, Settings>,
): EnvironmentSpec<State, Settings>;
export function defineEnvironment<State, const Settings extends SettingSpecs = None>(
  environment: TaskSpec<State, Settings>,
): TaskSpec<State, Settings>;
export function defineEnvironment<State>(environment: BareTaskSpec<State>): BareTaskSpec<State>;
export function defineEnvironment(environment: object): object {
  return environment;
}

export function defineAdvantage<const Settings extends SettingSpecs = None>(
  advantage: Advantage<Settings>,
): Advantage<Settings> {
  return advantage;
}

export function defineLoss<const Settings extends SettingSpecs = None>(loss: Loss<Settings>): Loss<Settings> {
  return loss;
}

export function defineFilter<State = unknown, const Settings extends SettingSpecs = SettingSpecs>(
  filter: Filter<State, Settings>,
): Filter<State, Settings> {
  return filter;
}

export function defineRewardTerm<State = unknown, const Settings extends SettingSpecs = SettingSpecs>(
  term: RewardTerm<State, Settings>,
): RewardTerm<State, Settings> {
  return term;
}

export function defineMetric<const Settings extends SettingSpecs = None>(
  metric: Metric<Settings>,
): Metric<Settings> {
  return metric;
}

export function defineController<const Settings extends SettingSpecs = None>(
  controller: Controller<Settings>,
): Controller<Settings> {
  return controller;
}
