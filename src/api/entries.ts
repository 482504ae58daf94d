/** The user's objects among the options of `train`, as a registry of their own. */
import { fileURLToPath } from "node:url";
import type { Author } from "../../envs/own/guard";
import { guardedFunction } from "../methods/guard";
import { InputError, quote } from "../config/errors";
import { checkEntry, completeEntry } from "../config/plugins/entries";
import { withPlugin } from "../config/plugins/register";
import { BUILT_IN_REGISTRY, type Entry, type Registry } from "../config/registry";
import { rewardSettings } from "../config/rewards";
import { loadModules, rewardEntries } from "../node/modules";
import { rewardFunction } from "../node/rewards/javaScript";
import type { Reward, TrainOptions, Value } from "./types";

/** The `filter` and `rewardTerms` options may have any name, so they are listed under names that no plugin can have. */
const FILTER = "the option filter";
const weightOf = (name: string): string => `rewardTerms: ${name}`;

/** The innermost place in a stack that lies outside this package. */
const locate: Author["locate"] = (stack) => {
  const places = stack.match(/file:\/\/[^\s)]+?:\d+(?=:\d+)/g) ?? [];
  const place = places.find((address) => !address.startsWith(new URL(".", import.meta.url).href));
  return place && fileURLToPath(place);
};

const rewardName = ({ name }: Reward, index: number): string =>
  name.replace(/[\s,/]/g, "-") || `reward-${index + 1}`;

/** A task without a name of its own is called "task". */
export const environmentName = (env: NonNullable<TrainOptions["env"]>): string => env.name ?? "task";

function checkHook(hook: unknown, option: string, method: string): void {
  const { name, [method]: call } = Object(hook);
  if (typeof name !== "string" || name === "" || typeof call !== "function")
    throw new InputError(`${option} must be an object with a name and a function ${method}.`);
}

async function checked(given: unknown, file: string, name?: string): Promise<Entry> {
  const entry = completeEntry(given, { file, locate }, name);
  await checkEntry(given, entry, { file, locate });
  return entry;
}

export async function registryFor(options: TrainOptions): Promise<Registry> {
  const { env, openenv, plugins = [], filter, rewards = [], rewardTerms = [] } = options;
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
  const functions = rewards.flatMap((given, i) =>
    typeof given === "string" ? [] : rewardFunction(rewardName(given, i), given, { locate }),
  );
  const entries = [
    ...rewardEntries(functions, "the option rewards"),
    ...(env
      ? [await checked(env, `the environment ${quote(environmentName(env))}`, environmentName(env))]
      : []),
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
  const registry = withPlugin(BUILT_IN_REGISTRY, { file: "the options of train", digest: "", entries });
  return loadModules({ reward: rewards.filter((given) => typeof given === "string"), openenv }, { registry });
}

/** The setting that puts the `rewards` option to work. */
export function rewardsOption({ rewards = [] }: TrainOptions, registry: Registry): Record<string, Value> {
  const listed = rewards.map((given, i) => (typeof given === "string" ? given : rewardName(given, i)));
  return rewardSettings(registry, listed);
}

/** The settings that put the `filter` and `rewardTerms` options to work. */
export function hookSettings({ filter, rewardTerms = [] }: TrainOptions): Record<string, Value> {
  return {
    ...(filter && { "filter.strategy": FILTER }),
    ...Object.fromEntries(rewardTerms.map(({ name }) => [weightOf(name), 1])),
  };
}
