/** Which of the user's modules a sweep or a comparison trains with. */
import type { Overrides } from "../config";
import { InputError } from "../errors";
import { PLUGINS, type Plugin } from "../plugins/loaded";
import { checkKnown, pluginsUsedBy } from "../plugins/use";
import type { Plan, Seeds } from "./runs";

export interface WithModules {
  /** The digests of the user's modules that it trains with. After an edit of one, it is another sweep. */
  readonly modules: readonly string[];
}

interface Settings {
  readonly set: Overrides;
  readonly changes: readonly { readonly path: string; readonly value?: unknown }[];
}

/** Every value that these settings and their timed changes name. */
export function namedIn({ set, changes }: Settings): Overrides[] {
  return [set, ...changes.map(({ path, value }) => ({ [path]: value }))];
}

/** The modules that these settings name, each once and in their order. */
export function modulesOf(settings: readonly Overrides[]): Plugin[] {
  return [...new Set(settings.flatMap((values) => pluginsUsedBy([values])))];
}

export function digestsOf(settings: readonly Overrides[]): string[] {
  return modulesOf(settings).map(({ digest }) => digest);
}

export function moduleFlags(settings: readonly Overrides[]): string[][] {
  return modulesOf(settings).map(({ file, entries }) => [
    entries.length === 1 && entries[0].kind === "environment" ? "--env" : "--plugin",
    file,
  ]);
}

/** To be called before a stored sweep's settings are read, since those of a missing module are unknown. */
export function checkLoaded({ modules = [] }: Partial<WithModules>, settings: readonly Overrides[]): void {
  if (modules.length === 0) return;
  if (PLUGINS.size === 0)
    throw new InputError(
      "It trains with a module of your own, which is not loaded; add --env FILE or --plugin FILE.",
    );
  settings.forEach(checkKnown);
}

/** Refuses to add runs of an edited module to those of the old one, or runs without a module to those with it. */
export function checkModules({ sweep, arms }: Plan<Seeds & Partial<WithModules>>): void {
  const { modules = [] } = sweep;
  const used = modulesOf(arms.flatMap(({ config, changes }) => namedIn({ set: config, changes })));
  const edited = used.find(({ digest }) => !modules.includes(digest));
  if (edited) throw new InputError(`${edited.file} has changed since this sweep began, so start a new one.`);
  const loaded = [...PLUGINS.values()].map(({ digest }) => digest);
  if (!modules.every((digest) => loaded.includes(digest)))
    throw new InputError("This sweep began with a module that is not loaded now; add its --plugin FILE.");
}
