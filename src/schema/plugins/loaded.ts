/** The user's plugins that this thread has loaded. Each thread and worker has its own list. */
import type { EnvironmentName } from "../../../envs/registry";
import type { MethodKind } from "../../methods/contract";

/** A module with all its imports, as one piece of code. It is plain data, so it can be posted to a worker. */
export interface PluginSource {
  /** As the user named it. */
  readonly file: string;
  readonly code: string;
  /** Changes with any edit of the module or of what it imports. */
  readonly digest: string;
  /** For each line of `code` that is the user's, the file and line that it came from. */
  readonly places: Readonly<Record<number, string>>;
}

/** What `serve` answers at this path beside the page: the modules that passed their checks, and why others did not. */
export const SERVED_ENVIRONMENTS = "environments.json";

export interface ServedEnvironments {
  readonly sources: readonly PluginSource[];
  readonly faults: readonly string[];
}

export interface EntryName {
  readonly kind: MethodKind | "environment";
  readonly name: string;
}

/** A loaded module. There is no code where the API was handed the entries themselves. */
export interface Plugin
  extends Pick<PluginSource, "file" | "digest">, Partial<Pick<PluginSource, "code" | "places">> {
  readonly entries: readonly EntryName[];
}

/** By file. */
export const PLUGINS = new Map<string, Plugin>();

/** The plugin that each of the user's environments came from. */
export const PLUGIN_ENVIRONMENTS = new Map<EnvironmentName, Plugin>();

/** The plugin that brought an entry, unless the entry is ours. */
export function pluginOf({ kind, name }: EntryName): Plugin | undefined {
  return [...PLUGINS.values()].find(({ entries }) =>
    entries.some((each) => each.kind === kind && each.name === name),
  );
}

/** What to post to a worker, for it to load. */
export function pluginSources(): PluginSource[] {
  return [...PLUGINS.values()].flatMap(({ file, digest, code, places = {} }) =>
    code === undefined ? [] : { file, digest, code, places },
  );
}
