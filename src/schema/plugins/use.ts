/** Which plugins some settings call on, and what to say when one is missing or goes unused. */
import type { Method } from "../../methods/contract";
import { KINDS } from "../../methods/kinds";
import { InputError, quote } from "../errors";
import { PLUGINS, type EntryName, type Plugin } from "./loaded";
import { METHODS } from "./registry";
import { SECTIONS, SETTINGS, type Path, type Setting } from "../settings";

type Values = Readonly<Record<string, unknown>>;

/** The settings that choose among entries, and what they call one. */
const CHOOSERS: Readonly<Partial<Record<string, string>>> = {
  env: "environment",
  algorithm: "algorithm",
  advantage: "advantage",
  loss: "loss",
  "filter.strategy": "filter",
};

/** The `--set` that puts an entry to work. A metric needs none. */
function switchFor({ kind, name }: EntryName): string | undefined {
  if (kind === "environment") return `env=${name}`;
  const { path, value } = KINDS[kind].switchOf?.(METHODS[kind].get(name) as Method) ?? {};
  return path && `${path}=${value ?? (SETTINGS[path as Path].type === "boolean" ? true : "NUMBER")}`;
}

function callsOn(values: Values, entry: EntryName): boolean {
  const [path, value] = switchFor(entry)?.split("=") ?? [];
  if (path === undefined) return true;
  const own = SECTIONS.find(({ method }) => method?.kind === entry.kind && method.name === entry.name);
  const bundled = (path === "advantage" || path === "loss") && values.algorithm === value;
  return bundled || values[path] === value || (own?.paths.some((each) => each in values) ?? false);
}

/** The plugins that any of these configs, overrides or changes need, each once. One with a metric is always needed. */
export function pluginsUsedBy(settings: readonly Values[]): Plugin[] {
  return [...PLUGINS.values()].filter(({ entries }) =>
    entries.some((entry) => settings.some((values) => callsOn(values, entry))),
  );
}

/** A sentence for each plugin that is loaded and that none of these settings call on. */
export function unusedPlugins(settings: readonly Values[]): string[] {
  const used = pluginsUsedBy(settings);
  return [...PLUGINS.values()]
    .filter((plugin) => !used.includes(plugin))
    .map(
      ({ file, entries }) =>
        `Nothing of ${file} is in use. Choose with ${entries.map((entry) => `--set ${switchFor(entry)}`).join(" or ")}.`,
    );
}

/** Stored data names a plugin's entries and their settings, and never holds its code. */
export function checkKnown(values: Values): void {
  for (const [path, value] of Object.entries(values)) {
    const setting: Setting | undefined = CHOOSERS[path] ? SETTINGS[path as Path] : undefined;
    if (setting?.type !== "choice" || typeof value !== "string" || setting.choices.includes(value)) continue;
    throw new InputError(
      `It needs the ${CHOOSERS[path]} ${quote(value)}, which is not loaded. Links and runs carry no code: get its module, and add ${path === "env" ? "--env" : "--plugin"} FILE to collapse-lab serve or train.`,
    );
  }
  const unknown = Object.keys(values).find((path) => !Object.hasOwn(SETTINGS, path));
  if (!unknown) return;
  const [owner, key] = unknown.split(".");
  const loaded = [...PLUGINS.values()].find(({ entries }) => entries.some(({ name }) => name === owner));
  if (loaded)
    throw new InputError(
      `It has the setting ${quote(unknown)}, so it may come from another version of ${loaded.file}.`,
    );
  const ours = key === undefined || Object.keys(SETTINGS).some((path) => path.startsWith(`${owner}.`));
  throw new InputError(
    ours
      ? `It has the setting ${quote(unknown)}, so it may come from a newer version of Collapse Lab.`
      : `It has the setting ${quote(unknown)}, so it needs the plugin with ${quote(owner)}, or a newer version of Collapse Lab. Links and runs carry no code: get the plugin's module, and add --plugin FILE to collapse-lab serve or train.`,
  );
}
