import { ENVIRONMENTS, type EnvironmentName } from "../../../envs/registry";
import type { SettingTable, ValuesOf } from "../../../envs/settings";
import { BUILT_IN_POLICIES } from "../../agents";
import { CONTEXT } from "../../agents/context";
import { BUILT_IN } from "../../methods";
import type { Method, MethodKind } from "../../methods/contract";
import { METHOD_KINDS, methodSettings } from "../../methods/kinds";
import { ALGORITHM, OPTIMISER, REGULARISERS } from "./learning";
import { MEASURING } from "./measuring";
import { AREW, CARL, FILTER } from "./remedies";
import { REWARD, ROLLOUT, TASK } from "./task";

export type { Setting, SettingValue } from "../../../envs/settings";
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

const OUR_METHODS = METHOD_KINDS.flatMap((kind) => BUILT_IN[kind].map((method) => [kind, method] as const));

/** The settings that every config holds. Those of a method or of a user's environment are only in some. */
export const SHARED_SETTINGS: typeof COMMON & OfPolicies & OfEnvironments = Object.assign(
  {},
  COMMON,
  ...[...BUILT_IN_POLICIES, ...Object.values(ENVIRONMENTS)].map(({ settings }) => settings),
);

/** Every setting of the product, by path. */
export const SETTINGS: typeof SHARED_SETTINGS = Object.assign(
  {},
  SHARED_SETTINGS,
  ...OUR_METHODS.map(([kind, method]) => methodSettings(kind, method)),
);

/** A value for every path. It is flat, so a path means the same in code, links, files and flags. */
export type Config = ValuesOf<typeof SETTINGS>;
export type Path = keyof Config;

/** A config's value, or the default of a setting that it does not hold. */
export function valueOf<Of extends Path>(config: Config, path: Of): Config[Of] {
  return config[path] ?? (SETTINGS[path].default as Config[Of]);
}

export interface Section {
  readonly title: string;
  readonly paths: readonly Path[];
  /** Set where the settings belong to one environment. */
  readonly env?: EnvironmentName;
  /** Set where they belong to one method. */
  readonly method?: { readonly kind: MethodKind; readonly name: string };
}

export function section(title: string, table: SettingTable, env?: EnvironmentName): Section {
  return { title, paths: Object.keys(table) as Path[], env };
}

export function methodSection(kind: MethodKind, method: Method): Section {
  const { name, title = name } = method;
  return { ...section(title, methodSettings(kind, method)), method: { kind, name } };
}

/** Kinds of policy that share their settings share a section, under the title of the last. */
const POLICY_SECTIONS = new Map(
  BUILT_IN_POLICIES.map(({ title, settings }) => [settings, section(title, settings)]),
);

/** The settings in the order that the page and the reference list them. */
export const SECTIONS: Section[] = [
  section("Task", TASK),
  ...Object.entries(ENVIRONMENTS).map(([name, { title, settings }]) =>
    section(title, settings, name as EnvironmentName),
  ),
  ...POLICY_SECTIONS.values(),
  section("Context", CONTEXT),
  section("Rollout", ROLLOUT),
  section("Reward", REWARD),
  section("Algorithm", ALGORITHM),
  ...OUR_METHODS.map(([kind, method]) => methodSection(kind, method)),
  section("Regularisers", REGULARISERS),
  section("Filter", FILTER),
  section("AReW", AREW),
  section("CARL", CARL),
  section("Optimiser", OPTIMISER),
  section("Measuring", MEASURING),
].filter(({ paths }) => paths.length > 0);
