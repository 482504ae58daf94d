/** Runs a plugin's code in this thread, and reads what it exports. */
import { thrown, type Author } from "../../../envs/own/guard";
import { InputError } from "../errors";
import { checkEntry, completeEntry, isBareTask, kindsOf } from "./entries";
import { withPlugin } from "./register";
import { BUILT_IN_REGISTRY, type Plugin, type Registry } from "../registry";
import type { PluginSource } from "./source";

/** `My Env.js` gives `my-env`. */
export function nameOf(file: string): string {
  const stem = file.replace(/^.*[\\/]|\.\w+$/g, "");
  return (stem.toLowerCase().match(/[a-z0-9]+/g) ?? []).join("-");
}

/** The default export, which is a list or one entry. Without one, whichever named exports are entries, or a task's functions. */
function entriesIn(exported: Record<string, unknown>, file: string): unknown[] {
  const named = isBareTask(exported)
    ? [{ ...exported }]
    : Object.values(exported).filter((value) => kindsOf(value).length > 0);
  const listed = exported.default === undefined ? named : [exported.default].flat();
  if (listed.length === 0 || listed.some((entry) => typeof entry !== "object" || entry === null)) {
    throw new InputError(
      `${file} must export its environment, as in: export default { start, describe, act }, or a list, as in: export default [defineAdvantage({ name, estimate })].`,
    );
  }
  return listed;
}

/** What a module exports, and how to name its lines. */
export async function runModule(
  source: PluginSource,
): Promise<{ exported: Record<string, unknown>; author: Author }> {
  const { file, code, digest, places } = source;
  const locate = (stack: string): string | undefined =>
    [...stack.matchAll(new RegExp(`${digest}:(\\d+)`, "g"))]
      .map(([, line]) => places[Number(line)])
      .find(Boolean);
  const author: Author = { file, locate };
  // Without a name of its own, the module's whole text would stand in every line of a stack.
  const address = `data:text/javascript,${encodeURIComponent(`${code}\n//# sourceURL=plugin-${digest}`)}`;
  const exported: Record<string, unknown> = await import(/* @vite-ignore */ address).catch(
    (error: unknown) => {
      throw new InputError(`While it was loading, ${file} threw ${thrown(error, author)}.`, { cause: error });
    },
  );
  return { exported, author };
}

/** With `check`, environments play their conformance checks and losses have their derivatives checked first. */
export async function loadPlugin(source: PluginSource, { check = false } = {}): Promise<Plugin> {
  const { exported, author } = await runModule(source);
  const given = entriesIn(exported, source.file);
  // A lone entry may take its name from the file.
  const usualName = given.length === 1 ? nameOf(source.file) : undefined;
  const entries = given.map((each) => completeEntry(each, author, usualName));
  if (check) for (const [i, entry] of entries.entries()) await checkEntry(given[i], entry, author);
  return { ...source, entries };
}

/** The registry of these modules, for a thread that has been posted their code. */
export async function loadRegistry(sources: readonly PluginSource[] = []): Promise<Registry> {
  let registry = BUILT_IN_REGISTRY;
  for (const source of sources) registry = withPlugin(registry, await loadPlugin(source));
  return registry;
}
