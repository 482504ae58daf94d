import { hasPhrases } from "../../../envs/phrases/none";
import { languageModel } from "../../agents/language/kind";
import { ALGORITHMS } from "./algorithms";
import { findConflict } from "./conflicts";
import { defaultsOf, definitionOf, environmentOf, policyOf } from "./environment";
import { InputError } from "../errors";
import { isInUse, methodSections } from "./methods";
import { SETTINGS, SHARED_SETTINGS, valueOf, type Config, type Path } from "../settings";
import { parsePath, parseValue } from "./values";

export type { Config, Path } from "../settings";

/** Values by path, as they come from flags, links and files: typed or as text, and not yet checked. */
export type Overrides = Readonly<Record<string, unknown>>;

export const DEFAULTS = defaultsOf(SHARED_SETTINGS) as Config;

const PLAIN_REPLIES = { "reply.earlyEnd": false, "reply.looseFormat": false };

export function parseOverrides(overrides: Overrides): Partial<Config> {
  return Object.fromEntries(
    Object.entries(overrides).map(([given, value]) => {
      const path = parsePath(given);
      return [path, parseValue(path, SETTINGS[path], value)];
    }),
  );
}

/**
 * The settings of a user's environment are in its own configs only, and a method's only where it is in use or
 * they have been set. So a link needs no plugin that it does not train with.
 */
function withOwnSettings(config: Config, given: Partial<Config>): Config {
  const own = defaultsOf(definitionOf(config).settings);
  for (const section of methodSections()) {
    const wanted = (path: Path): boolean => path in given || valueOf(config, path) !== SETTINGS[path].default;
    for (const path of section.paths)
      if (isInUse(section, config) || wanted(path)) own[path] = SETTINGS[path].default;
  }
  const kept = Object.entries(config).filter(([path]) => path in DEFAULTS || path in own);
  return { ...DEFAULTS, ...own, ...Object.fromEntries(kept) };
}

/** Only a language model can play an environment that has no grammar. */
function policyFor(base: Config, given: Partial<Config>): Config["policy"] {
  return given.env && !hasPhrases(environmentOf({ ...base, ...given, ...PLAIN_REPLIES }))
    ? languageModel.name
    : base.policy;
}

/**
 * `base` with `overrides` on top, checked. An algorithm brings its bundle, and a change of environment
 * drops `outOfReach` where the new one has no such problems, and a change of policy brings what it needs.
 * Values given outright win over all three.
 */
export function configure(base: Config, overrides: Overrides): Config {
  const given = parseOverrides(overrides);
  const bundle = given.algorithm ? ALGORITHMS[given.algorithm].settings : undefined;
  const policy = given.policy ?? policyFor(base, given);
  const brought = policy === base.policy ? undefined : { policy, ...policyOf({ policy }).brings };
  let config = withOwnSettings({ ...base, ...bundle, ...brought, ...given }, given);
  if (given.env && given.outOfReach === undefined && !environmentOf(config).startOutOfReach) {
    config = { ...config, outOfReach: 0 };
  }
  const conflict = findConflict(config);
  if (conflict) throw new InputError(conflict);
  return config;
}

/** The paths at which two configs differ. */
export function differences(a: Config, b: Config): Path[] {
  return (Object.keys(SETTINGS) as Path[]).filter((path) => valueOf(a, path) !== valueOf(b, path));
}
