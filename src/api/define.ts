/** What defining an environment, a filter or a reward term takes. None of it trains, or needs Node. */
import type { EnvironmentSpec, Filter, RewardTerm, SettingSpecs } from "./types";

export { below, pick, splitOf } from "../../envs/chance";
export { BLANK } from "../../envs/contract";
export { answerPlace, claimPlace, GENERIC, meaningAt, speak } from "../../envs/grammar";
export { GENERIC_PHRASES } from "../../envs/template";

/** Gives the definition back as it is. It is there for the types; a plain object does as well. */
export function defineEnvironment<State, const Settings extends SettingSpecs = Record<never, never>>(
  environment: EnvironmentSpec<State, Settings>,
): EnvironmentSpec<State, Settings> {
  return environment;
}

export function defineFilter<State = unknown>(filter: Filter<State>): Filter<State> {
  return filter;
}

export function defineRewardTerm<State = unknown>(term: RewardTerm<State>): RewardTerm<State> {
  return term;
}
