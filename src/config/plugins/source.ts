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
