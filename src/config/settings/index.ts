import { ENVIRONMENTS, type EnvironmentName } from "../../../envs/registry";
import type { ValuesOf } from "../../../envs/settings";
import { BUILT_IN_POLICIES } from "../../agents";
import { CONTEXT } from "../../agents/context";
import { ALGORITHM, OPTIMISER, REGULARISERS } from "./learning";
import { MEASURING } from "./measuring";
import { AREW, CARL, FILTER } from "./remedies";
import { REWARD, ROLLOUT, TASK } from "./task";

export { holdsTask, type Setting, type SettingValue } from "../../../envs/settings";
export { MAX_EPISODES } from "./task";

const COMMON = {
  ...TASK,
  ...CONTEXT,
  ...ROLLOUT,
  ...REWARD,
  ...ALGORITHM,
  ...REGULARISERS,
  ...FILTER,
  ...AREW,
  ...CARL,
  ...OPTIMISER,
  ...MEASURING,
};

type Intersect<Union> = (Union extends unknown ? (each: Union) => void : never) extends (
  all: infer All,
) => void
  ? All
  : never;
type OfEnvironments = Intersect<(typeof ENVIRONMENTS)[EnvironmentName]["settings"]>;
type OfPolicies = Intersect<(typeof BUILT_IN_POLICIES)[number]["settings"]>;

/** The settings that every config holds. Those of a method or of a user's environment are only in some. */
export const SHARED_SETTINGS: typeof COMMON & OfPolicies & OfEnvironments = Object.assign(
  {},
  COMMON,
  ...[...BUILT_IN_POLICIES, ...Object.values(ENVIRONMENTS)].map(({ settings }) => settings),
);

/** A value for every path. It is flat, so a path means the same in code, links, files and flags. */
export type Config = ValuesOf<typeof SHARED_SETTINGS>;
export type Path = keyof Config;

/** The sections that belong to no environment, policy or method. The registry puts those between them. */
export const COMMON_SECTIONS = {
  task: { title: "Task", table: TASK },
  learning: [
    { title: "Context", table: CONTEXT },
    { title: "Rollout", table: ROLLOUT },
    { title: "Reward", table: REWARD },
    { title: "Algorithm", table: ALGORITHM },
  ],
  rest: [
    { title: "Regularisers", table: REGULARISERS },
    { title: "Filter", table: FILTER },
    { title: "AReW", table: AREW },
    { title: "CARL", table: CARL },
    { title: "Optimiser", table: OPTIMISER },
    { title: "Measuring", table: MEASURING },
  ],
};
