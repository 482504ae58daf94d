/** Adds a plugin's entries to the tables that list ours, and takes them out again. Nothing else changes those. */
import type { EnvironmentDefinition } from "../../../envs/contract";
import { ENVIRONMENTS, type EnvironmentName } from "../../../envs/registry";
import type { SettingTable } from "../../../envs/settings";
import type { Method, MethodKind } from "../../methods/contract";
import { KINDS, methodSettings } from "../../methods/kinds";
import { InputError, quote } from "../errors";
import { PLUGIN_ENVIRONMENTS, pluginOf, PLUGINS, type EntryName, type Plugin } from "./loaded";
import { listAlgorithms, METHODS } from "./registry";
import { methodSection, section, SECTIONS, SETTINGS, type Section } from "../settings";

/** An entry that has been checked, with its functions guarded. */
export type Entry =
  | { readonly kind: "environment"; readonly entry: EnvironmentDefinition & { readonly name: string } }
  | { readonly kind: MethodKind; readonly entry: Method };

export const nounOf = (kind: Entry["kind"]): string => (kind === "environment" ? kind : KINDS[kind].noun);

const belongsTo = ({ env, method }: Section, { kind, name }: EntryName): boolean =>
  kind === "environment" ? env === name : method?.kind === kind && method.name === name;

function settingsOf({ kind, entry }: Entry): SettingTable {
  return kind === "environment" ? entry.settings : methodSettings(kind, entry);
}

export function removePlugin(file: string): void {
  for (const entry of PLUGINS.get(file)?.entries ?? []) {
    const index = SECTIONS.findIndex((each) => belongsTo(each, entry));
    for (const path of index < 0 ? [] : SECTIONS.splice(index, 1)[0].paths)
      Reflect.deleteProperty(SETTINGS, path);
    if (entry.kind !== "environment") METHODS[entry.kind].delete(entry.name);
    else if (PLUGIN_ENVIRONMENTS.delete(entry.name as EnvironmentName))
      Reflect.deleteProperty(ENVIRONMENTS, entry.name);
  }
  PLUGINS.delete(file);
  listAlgorithms();
}

/** Refuses what another plugin has, or we do. What an earlier version of this one has will make room. */
function refuseClashes(file: string, entries: readonly Entry[]): void {
  const earlier = PLUGINS.get(file)?.entries ?? [];
  const freed = SECTIONS.filter((each) => earlier.some((entry) => belongsTo(each, entry))).flatMap(
    ({ paths }) => paths,
  );
  const paths = new Set(Object.keys(SETTINGS).filter((path) => !(freed as string[]).includes(path)));
  entries.forEach((each, index) => {
    const {
      kind,
      entry: { name },
    } = each;
    const other = pluginOf({ kind, name })?.file;
    const listed = kind === "environment" ? Object.hasOwn(ENVIRONMENTS, name) : METHODS[kind].has(name);
    if (listed && other === undefined)
      throw new InputError(
        `In ${file}, the name ${quote(name)} is a built-in ${nounOf(kind)}'s; give it another name.`,
      );
    if (listed && other !== file)
      throw new InputError(`${other} and ${file} both have the name ${quote(name)}; rename one.`);
    if (entries.slice(0, index).some((before) => before.kind === kind && before.entry.name === name))
      throw new InputError(`In ${file}, the ${nounOf(kind)} ${quote(name)} is there twice; rename one.`);
    for (const path of Object.keys(settingsOf(each))) {
      if (paths.has(path))
        throw new InputError(`In ${file}, the setting ${quote(path)} exists already; rename it.`);
      paths.add(path);
    }
  });
}

/** Lists all of a plugin's entries, in place of those of an earlier version of its file, or throws and changes nothing. */
export function addPlugin(origin: Omit<Plugin, "entries">, entries: readonly Entry[]): Plugin {
  refuseClashes(origin.file, entries);
  removePlugin(origin.file);
  const plugin = { ...origin, entries: entries.map(({ kind, entry }) => ({ kind, name: entry.name })) };
  PLUGINS.set(origin.file, plugin);
  for (const each of entries) {
    const settings = settingsOf(each);
    const { name } = each.entry;
    Object.assign(SETTINGS, settings);
    if (each.kind === "environment") {
      Object.assign(ENVIRONMENTS, { [name]: each.entry });
      PLUGIN_ENVIRONMENTS.set(name as EnvironmentName, plugin);
    } else (METHODS[each.kind] as Map<string, Method>).set(name, each.entry);
    const own =
      each.kind === "environment"
        ? section(each.entry.title, settings, name as EnvironmentName)
        : methodSection(each.kind, each.entry);
    if (own.paths.length > 0) SECTIONS.splice(1, 0, own);
  }
  listAlgorithms();
  return plugin;
}
