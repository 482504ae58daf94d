/** What a set of runs depends on beside its settings: the user's modules, and a language model's files. */
import { changedPart } from "../../agents/language/fingerprint";
import type { Overrides } from "../../config";
import { InputError } from "../../config/errors";
import { checkKnown, flagOf, pluginsUsedBy } from "../../config/plugins/use";
import type { Plan, Seeds } from "./runs";
import { registryOf, type Plugin, type Registry } from "../../config/registry";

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
export function modulesOf(settings: readonly Overrides[], registry: Registry): Plugin[] {
  return [...new Set(settings.flatMap((values) => pluginsUsedBy([values], registry)))];
}

export function digestsOf(settings: readonly Overrides[], registry: Registry): string[] {
  return modulesOf(settings, registry).map(({ digest }) => digest);
}

export function moduleFlags(settings: readonly Overrides[], registry: Registry): string[][] {
  return modulesOf(settings, registry).map((plugin) => [flagOf(plugin), plugin.file]);
}

/** To be called before a stored sweep's settings are read, since those of a missing module are unknown. */
export function checkLoaded(
  { modules = [] }: Partial<WithModules>,
  settings: readonly Overrides[],
  registry: Registry,
): void {
  if (modules.length === 0) return;
  if (registry.plugins.length === 0)
    throw new InputError(
      "It trains with a module of your own, which is not loaded; add --env FILE or --plugin FILE, or the --reward or --openenv that it began with.",
    );
  for (const values of settings) checkKnown(values, registry);
}

/** Refuses to add runs of an edited module to those of the old one, or runs without a module to those with it. */
export function checkModules({ sweep, arms }: Plan<Seeds & Partial<WithModules>>): void {
  const { modules = [] } = sweep;
  const registry = registryOf(arms[0].config);
  const used = modulesOf(
    arms.flatMap(({ config, changes }) => namedIn({ set: config, changes })),
    registry,
  );
  const edited = used.find(({ digest }) => !modules.includes(digest));
  if (edited) throw new InputError(`${edited.file} has changed since this sweep began, so start a new one.`);
  const loaded = registry.plugins.map(({ digest }) => digest);
  if (!modules.every((digest) => loaded.includes(digest)))
    throw new InputError("This sweep began with a module that is not loaded now; add its --plugin FILE.");
}

/** Which part of its models has changed, by their fingerprints then and now. Older sets have stored none. */
export function changedModel(stored: readonly string[] = [], here: readonly string[]): string | undefined {
  return stored.map((model, place) => changedPart(model, here[place] ?? "")).find(Boolean);
}
