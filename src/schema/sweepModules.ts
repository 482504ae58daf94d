/** Which of the user's modules a sweep or a comparison trains with. */
import type { Config } from "./config";
import { InputError } from "./errors";
import { PLUGINS, type Plugin } from "./own";
import { pluginsUsedBy } from "./pluginUse";
import type { Plan, Seeds } from "./sweepRuns";

export interface WithModules {
  /** The digests of the user's modules that it trains with. After an edit of one, it is another sweep. */
  readonly modules: readonly string[];
}

/** The modules that these settings name, each once and in their order. */
export function modulesOf(settings: readonly Partial<Config>[]): Plugin[] {
  return pluginsUsedBy(settings);
}

export function digestsOf(settings: readonly Partial<Config>[]): string[] {
  return modulesOf(settings).map(({ digest }) => digest);
}

export function moduleFlags(settings: readonly Partial<Config>[]): string[][] {
  return modulesOf(settings).map(({ file, entries }) => [
    entries.length === 1 && entries[0].kind === "environment" ? "--env" : "--plugin",
    file,
  ]);
}

/** To be called before a stored sweep's settings are read, since those of a missing module are unknown. */
export function checkLoaded({ modules = [] }: Partial<WithModules>): void {
  if (modules.length > 0 && PLUGINS.size === 0)
    throw new InputError(
      "It trains with a module of your own, which is not loaded; add --env FILE or --plugin FILE.",
    );
}

/** Refuses to add runs of an edited module to those of the old one. */
export function checkModules({ sweep, arms }: Plan<Seeds & WithModules>): void {
  const edited = modulesOf(arms.map(({ config }) => config)).find(
    ({ digest }) => !sweep.modules.includes(digest),
  );
  if (edited) throw new InputError(`${edited.file} has changed since this sweep began, so start a new one.`);
}
