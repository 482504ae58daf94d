import { ENVIRONMENTS, type EnvironmentName } from "../../../envs/registry";
import type { SettingTable, ValuesOf } from "../../../envs/settings";
import { ALGORITHM, OPTIMISER, REGULARISERS } from "./learning";
import { MEASURING } from "./measuring";
import { TRANSFORMER } from "./policy";
import { AREW, CARL, FILTER } from "./remedies";
import { REWARD, ROLLOUT, TASK } from "./task";

export type { Setting, SettingValue } from "../../../envs/settings";
export { MAX_EPISODES } from "./task";

const COMMON = {
  ...TASK,
  ...TRANSFORMER,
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

/** Every setting of the product, by path. */
export const SETTINGS: typeof COMMON & OfEnvironments = Object.assign(
  {},
  COMMON,
  ...Object.values(ENVIRONMENTS).map((definition) => definition.settings),
);

/** A value for every path. It is flat, so a path means the same in code, links, files and flags. */
export type Config = ValuesOf<typeof SETTINGS>;
export type Path = keyof Config;

export interface Section {
  readonly title: string;
  readonly paths: readonly Path[];
  /** Set where the settings belong to one environment. */
  readonly env?: EnvironmentName;
}

function section(title: string, table: SettingTable, env?: EnvironmentName): Section {
  return { title, paths: Object.keys(table) as Path[], env };
}

/** The settings in the order that the page and the reference list them. */
export const SECTIONS: readonly Section[] = [
  section("Task", TASK),
  ...Object.entries(ENVIRONMENTS).map(([name, { title, settings }]) =>
    section(title, settings, name as EnvironmentName),
  ),
  section("Transformer", TRANSFORMER),
  section("Rollout", ROLLOUT),
  section("Reward", REWARD),
  section("Algorithm", ALGORITHM),
  section("Regularisers", REGULARISERS),
  section("Filter", FILTER),
  section("AReW", AREW),
  section("CARL", CARL),
  section("Optimiser", OPTIMISER),
  section("Measuring", MEASURING),
].filter(({ paths }) => paths.length > 0);
