/** The user's objects among the options of `train`, as a registry of their own. */
import { fileURLToPath } from "node:url";
import type { Author } from "../../envs/own/guard";
import { guardedFunction } from "../methods/guard";
import { InputError, quote } from "../config/errors";
import { checkEntry, completeEntry } from "../config/plugins/entries";
import { withPlugin } from "../config/plugins/register";
import { BUILT_IN_REGISTRY, type Entry, type Registry } from "../config/registry";
import type { TrainOptions, Value } from "./types";

/** The `filter` and `rewardTerms` options may have any name, so they are listed under names that no plugin can have. */
const FILTER = "the option filter";
const weightOf = (name: string): string => `rewardTerms: ${name}`;

/** The innermost place in a stack that lies outside this package. */
const locate: Author["locate"] = (stack) => {
  const places = stack.match(/file:\/\/[^\s)]+?:\d+(?=:\d+)/g) ?? [];
  const place = places.find((address) => !address.startsWith(new URL(".", import.meta.url).href));
  return place && fileURLToPath(place);
};

function checkHook(hook: unknown, option: string, method: string): void {
  const { name, [method]: call } = Object(hook);
  if (typeof name !== "string" || name === "" || typeof call !== "function")
    throw new InputError(`${option} must be an object with a name and a function ${method}.`);
}

async function checked(given: unknown, file: string): Promise<Entry> {
  const entry = completeEntry(given, { file, locate });
  await checkEntry(given, entry, { file, locate });
  return entry;
}

export async function registryFor({ env, plugins = [], filter, rewardTerms = [] }: TrainOptions): Promise<Registry> {
  if (filter !== undefined) checkHook(filter, "filter", "keep");
  for (const term of rewardTerms) checkHook(term, "Each of rewardTerms", "score");
  const twice = rewardTerms.find(
    ({ name }, index) => rewardTerms.findIndex((term) => term.name === name) < index,
  );
  if (twice) throw new InputError(`Two reward terms have the name ${quote(twice.name)}.`);
  const hooks = [
    ...(filter ? [{ kind: "filter", given: filter, name: FILTER } as const] : []),
    ...rewardTerms.map((given) => ({ kind: "rewardTerm", given, name: given.name }) as const),
  ];
  const entries = [
    ...(env ? [await checked(env, `the environment ${quote(env.name)}`)] : []),
    ...(await Promise.all(plugins.flat().map((given) => checked(given, "plugins")))),
    ...hooks.map(({ kind, given, name }) => {
      const { settings, crossScored } = Object(given);
      const definition = {
        name,
        settings,
        crossScored,
        weight: weightOf(name),
        ...guardedFunction(kind, given, { locate }),
      };
      return { kind, name, definition };
    }),
  ];
  return withPlugin(BUILT_IN_REGISTRY, { file: "the options of train", digest: "", entries });
}

/** The settings that put the `filter` and `rewardTerms` options to work. */
export function hookSettings({ filter, rewardTerms = [] }: TrainOptions): Record<string, Value> {
  return {
    ...(filter && { "filter.strategy": FILTER }),
    ...Object.fromEntries(rewardTerms.map(({ name }) => [weightOf(name), 1])),
  };
}
