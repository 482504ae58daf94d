import { hasPhrases } from "../../envs/phrases/none";
import { languageModel } from "../agents/language/kind";
import { findConflict } from "./conflicts";
import { defaultsOf, definitionOf, environmentOf, policyOf } from "./environment";
import { InputError } from "./errors";
import { isInUse } from "./methods";
import { SHARED_SETTINGS, type Config, type Path, type Setting } from "./settings";
import { parsePath, parseValue } from "./values";
import { registryOf, valueOf, withRegistry, type Registry } from "./registry";
import { algorithmOf } from "./algorithms";

export type { Config, Path } from "./settings";

/** Values by path, as they come from flags, links and files: typed or as text, and not yet checked. */
export type Overrides = Readonly<Record<string, unknown>>;

export const DEFAULTS = defaultsOf(SHARED_SETTINGS) as Config;

const PLAIN_REPLIES = { "reply.earlyEnd": false, "reply.looseFormat": false };

export function parseOverrides(overrides: Overrides, registry: Registry): Partial<Config> {
  return Object.fromEntries(
    Object.entries(overrides).map(([given, value]) => {
      const path = parsePath(given, registry);
      return [path, parseValue(path, registry.settings[path], value)];
    }),
  );
}

/**
 * The settings of a user's environment are in its own configs only, and a method's only where it is in use or
 * they have been set. So a link needs no plugin that it does not train with.
 */
function withOwnSettings(config: Config, given: Partial<Config>): Config {
  const own = defaultsOf(definitionOf(config).settings);
  const registry = registryOf(config);
  const { sections, settings } = registry;
  for (const section of sections.filter(({ method }) => method)) {
    const wanted = (path: Path): boolean => path in given || valueOf(config, path) !== settings[path].default;
    for (const path of section.paths)
      if (isInUse(section, config) || wanted(path)) own[path] = settings[path].default;
  }
  const kept = Object.entries(config).filter(([path]) => path in DEFAULTS || path in own);
  return withRegistry({ ...DEFAULTS, ...own, ...Object.fromEntries(kept) }, registry);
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
  const given = parseOverrides(overrides, registryOf(base));
  const bundle = given.algorithm ? algorithmOf(base, given.algorithm).settings : undefined;
  const policy = given.policy ?? policyFor(base, given);
  const brought = policy === base.policy ? undefined : { policy, ...policyOf({ ...base, policy }).brings };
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
  const settings = Object.entries({ ...registryOf(a).settings, ...registryOf(b).settings }) as [
    Path,
    Setting,
  ][];
  return settings.flatMap(([path, { default: usual }]) =>
    (a[path] ?? usual) === (b[path] ?? usual) ? [] : path,
  );
}
