import { ALGORITHMS } from "./algorithms";
import { findConflict } from "./conflicts";
import { defaultsOf, definitionOf, environmentOf } from "./environment";
import { InputError } from "./errors";
import { SETTINGS, type Config, type Path } from "./settings";
import { parsePath, parseValue } from "./values";

export type { Config, Path } from "./settings";

/** Values by path, as they come from flags, links and files: typed or as text, and not yet checked. */
export type Overrides = Readonly<Record<string, unknown>>;

export const DEFAULTS = defaultsOf(SETTINGS) as Config;

export function parseOverrides(overrides: Overrides): Partial<Config> {
  return Object.fromEntries(
    Object.entries(overrides).map(([given, value]) => {
      const path = parsePath(given);
      return [path, parseValue(path, SETTINGS[path], value)];
    }),
  );
}

/** The settings of a user's environment are in its own configs only, so that no other link needs its module. */
function withOwnSettings(config: Config): Config {
  const own = defaultsOf(definitionOf(config).settings);
  const kept = Object.entries(config).filter(([path]) => path in DEFAULTS || path in own);
  return { ...DEFAULTS, ...own, ...Object.fromEntries(kept) };
}

/**
 * `base` with `overrides` on top, checked. An algorithm brings its bundle, and a change of environment
 * drops `outOfReach` where the new one has no such problems, as the compact policy drops the
 * context. Values given outright win over both.
 */
export function configure(base: Config, overrides: Overrides): Config {
  const given = parseOverrides(overrides);
  const bundle = given.algorithm && ALGORITHMS[given.algorithm].settings;
  let config = withOwnSettings({ ...base, ...bundle, ...given });
  if (given.env && given.outOfReach === undefined && !environmentOf(config).startOutOfReach) {
    config = { ...config, outOfReach: 0 };
  }
  if (given.policy === "compact" && !given["context.mode"]) config = { ...config, "context.mode": "current" };
  const conflict = findConflict(config);
  if (conflict) throw new InputError(conflict);
  return config;
}

/** The paths at which two configs differ. */
export function differences(a: Config, b: Config): Path[] {
  return (Object.keys(SETTINGS) as Path[]).filter((path) => a[path] !== b[path]);
}
