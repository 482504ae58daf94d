/** Follows the modules that `serve --plugin` and `serve --env` were given. */
import { createStore, type StoreApi } from "zustand/vanilla";
import { KINDS } from "../../methods/kinds";
import { SERVED_ENVIRONMENTS, type PluginSource, type ServedEnvironments } from "../../config/plugins/source";
import { lab, pageRegistry } from "./instance";
import { isLocal } from "./links";

const POLL_MS = 1000;

export interface ServedState {
  /** Why a module, as it is saved now, cannot be loaded. */
  readonly faults: readonly string[];
  /** Names the answer that was last acted on. */
  readonly version: string;
}

export const served: StoreApi<ServedState> = createStore<ServedState>(() => ({
  faults: [],
  version: "",
}));

/** Nothing, unless the modules have changed. The service worker keeps only the build, so this reaches the server. */
async function fetchChanged(): Promise<ServedEnvironments | undefined> {
  const response = await fetch(SERVED_ENVIRONMENTS, {
    cache: "no-store",
    headers: { "If-None-Match": served.getState().version },
  });
  if (!response.ok) return undefined;
  const modules: ServedEnvironments = await response.json();
  served.setState({ version: response.headers.get("ETag") ?? "" });
  return modules;
}

/** Gives whether there was any module to load. */
async function refresh(): Promise<boolean> {
  const { sources = [], faults: refused = [] } = (await fetchChanged().catch(() => undefined)) ?? {};
  if (sources.length + refused.length === 0) return false;
  const faults = [...refused];
  const isLoaded = (source: PluginSource): boolean =>
    pageRegistry().plugins.some(({ file, digest }) => file === source.file && digest === source.digest);
  for (const source of sources.filter((each) => !isLoaded(each))) {
    try {
      await (await import("./plugins")).adoptPlugin(lab, source);
    } catch (error) {
      faults.push((error as Error).message);
    }
  }
  served.setState({ faults });
  return true;
}

async function follow(): Promise<void> {
  if (!document.hidden) await refresh();
  setTimeout(() => void follow(), POLL_MS);
}

/** Methods do nothing until they are chosen, so the page says where they are. */
function introduce(): void {
  for (const { file, entries } of pageRegistry().plugins) {
    const methods = entries.flatMap(({ kind, name }) =>
      kind === "environment" ? [] : `the ${KINDS[kind].noun} “${name}”`,
    );
    if (methods.length > 0)
      lab.say(
        `Loaded ${file}, with ${new Intl.ListFormat("en").format(methods)}. See All settings, under More.`,
      );
  }
}

/** Loads the served modules, and from then on each saved edit. `serve` is for this machine, so no other host is asked. */
export async function loadServedEnvironments(): Promise<void> {
  if (!isLocal(location.href) || !(await refresh())) return;
  introduce();
  setTimeout(() => void follow(), POLL_MS);
}
