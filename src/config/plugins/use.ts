/** Which plugins some settings call on, and what to say when one is missing or goes unused. */
import { OPENENV } from "../../../envs/openEnv";
import { KINDS } from "../../methods/kinds";
import { InputError, quote } from "../errors";
import { registryOf, settingsOf, type Entry, type Plugin, type Registry } from "../registry";
import { missingReward, wordsOf } from "../rewards";
import type { Config, Path } from "../settings";
import type { PluginSource } from "./source";

type Values = Readonly<Record<string, unknown>>;

/** The settings that choose among entries, and what they call one. */
const CHOOSERS: Readonly<Partial<Record<string, string>>> = {
  env: "environment",
  algorithm: "algorithm",
  advantage: "advantage",
  loss: "loss",
  "filter.strategy": "filter",
};

/** The plugin that brought an entry, unless the entry is built in. */
export function pluginOf(
  { plugins }: Registry,
  { kind, name }: Pick<Entry, "kind" | "name">,
): Plugin | undefined {
  return plugins.find(({ entries }) => entries.some((each) => each.kind === kind && each.name === name));
}

/** The plugin that brought a config's environment, unless that is built in. */
export function ownEnvironment(config: Config): Plugin | undefined {
  return pluginOf(registryOf(config), { kind: "environment", name: config.env });
}

/** Whether it trains with reward functions or a server that are not here, as they never are in the page. */
export function needsCommandLine(config: Config): boolean {
  return missingReward(config) !== undefined || (config.env === OPENENV && !ownEnvironment(config));
}

/** What to post to a worker, for it to make the same registry. */
export function pluginSources({ plugins }: Registry): PluginSource[] {
  return plugins.flatMap(({ file, digest, code, places = {} }) =>
    code === undefined ? [] : { file, digest, code, places },
  );
}

/** The flag that loads a plugin. */
export function flagOf({ entries, code }: Plugin): string {
  const [{ kind, name, definition }, second] = entries;
  if ("pay" in definition) return "--reward";
  if (name === OPENENV && code === undefined) return "--openenv";
  return kind === "environment" && !second ? "--env" : "--plugin";
}

/** The `--set` that puts an entry to work. A metric needs none. */
function switchFor(entry: Entry): string | undefined {
  if (entry.kind === "environment") return `env=${entry.name}`;
  const { path, value } = KINDS[entry.kind].switchOf?.(entry.definition) ?? {};
  return path && `${path}=${value ?? (settingsOf(entry)[path].type === "boolean" ? true : "NUMBER")}`;
}

function callsOn(values: Values, entry: Entry): boolean {
  const [path, value] = switchFor(entry)?.split("=") ?? [];
  if (path === undefined) return true;
  if (path === "reward.functions") return wordsOf(String(values[path] ?? "")).includes(value);
  const own = entry.kind === "environment" ? [] : Object.keys(settingsOf(entry));
  const bundled = (path === "advantage" || path === "loss") && values.algorithm === value;
  return bundled || values[path] === value || own.some((each) => each in values);
}

/** The plugins that any of these configs, overrides or changes need, each once. One with a metric is always needed. */
export function pluginsUsedBy(settings: readonly Values[], { plugins }: Registry): Plugin[] {
  return plugins.filter(({ entries }) =>
    entries.some((entry) => settings.some((values) => callsOn(values, entry))),
  );
}

/** A sentence for each plugin that is loaded and that none of these settings call on. */
export function unusedPlugins(settings: readonly Values[], registry: Registry): string[] {
  const used = pluginsUsedBy(settings, registry);
  return registry.plugins
    .filter((plugin) => !used.includes(plugin))
    .map(
      ({ file, entries }) =>
        `Nothing of ${file} is in use. Choose with ${entries.map((entry) => `--set ${switchFor(entry)}`).join(" or ")}.`,
    );
}

/** Stored data names a plugin's entries and their settings, and never holds its code. */
export function checkKnown(values: Values, { settings, plugins }: Registry): void {
  for (const [path, value] of Object.entries(values)) {
    const setting = CHOOSERS[path] ? settings[path as Path] : undefined;
    if (setting?.type !== "choice" || typeof value !== "string" || setting.choices.includes(value)) continue;
    throw new InputError(
      `It needs the ${CHOOSERS[path]} ${quote(value)}, which is not loaded. Links and runs carry no code: get its module, and add ${path === "env" ? "--env" : "--plugin"} FILE to collapse-lab serve or train.`,
    );
  }
  const unknown = Object.keys(values).find((path) => !Object.hasOwn(settings, path));
  if (!unknown) return;
  const [owner, key] = unknown.split(".");
  const loaded = plugins.find(({ entries }) => entries.some(({ name }) => name === owner));
  if (loaded)
    throw new InputError(
      `It has the setting ${quote(unknown)}, so it may come from another version of ${loaded.file}.`,
    );
  const ours = key === undefined || Object.keys(settings).some((path) => path.startsWith(`${owner}.`));
  throw new InputError(
    ours
      ? `It has the setting ${quote(unknown)}, so it may come from a newer version of Collapse Lab.`
      : `It has the setting ${quote(unknown)}, so it needs the plugin with ${quote(owner)}, or a newer version of Collapse Lab. Links and runs carry no code: get the plugin's module, and add --plugin FILE to collapse-lab serve or train.`,
  );
}
