/** The user's environments that this thread has loaded. Each thread and worker has its own list. */
import type { EnvironmentName } from "../../envs/registry";

/** A module with all its imports, as one piece of code. It is plain data, so it can be posted to a worker. */
export interface EnvironmentSource {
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
  readonly sources: readonly EnvironmentSource[];
  readonly faults: readonly string[];
}

/** There is no code where the API was handed the definition itself. */
export type OwnEnvironment = Pick<EnvironmentSource, "file" | "digest"> & Partial<EnvironmentSource>;

export const OWN_ENVIRONMENTS = new Map<EnvironmentName, OwnEnvironment>();

/** What to post to a worker, for it to hand to `loadEnvironments`. */
export function environmentSources(): EnvironmentSource[] {
  return [...OWN_ENVIRONMENTS.values()].filter((own): own is EnvironmentSource => own.code !== undefined);
}

/** Makes these modules' environments available in this thread, and gives their names. */
export async function loadEnvironments(
  sources: readonly EnvironmentSource[] = [],
): Promise<EnvironmentName[]> {
  const names: EnvironmentName[] = [];
  for (const source of sources) names.push(await (await import("./ownRegistry")).addModule(source));
  return names;
}
