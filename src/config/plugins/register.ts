import { OPENENV } from "../../../envs/openEnv";
import { KINDS } from "../../methods/kinds";
import { InputError, quote } from "../errors";
import { createRegistry, settingsOf, type Entry, type Plugin, type Registry } from "../registry";
import { pluginOf } from "./use";

const nounOf = (kind: Entry["kind"]): string => (kind === "environment" ? kind : KINDS[kind].noun);

function refuseClashes(others: Registry, { file, entries }: Plugin): void {
  const paths = new Set(Object.keys(others.settings));
  entries.forEach((entry, index) => {
    const { kind, name } = entry;
    const other = pluginOf(others, entry)?.file;
    if (other !== undefined)
      throw new InputError(`${other} and ${file} both have the name ${quote(name)}; rename one.`);
    // Ours of this name only stands in until a server is named.
    if (kind === "environment" && name === OPENENV) return;
    if (kind === "environment" ? Object.hasOwn(others.environments, name) : others.methods[kind].has(name))
      throw new InputError(
        `In ${file}, the name ${quote(name)} is a built-in ${nounOf(kind)}'s; give it another name.`,
      );
    if (entries.slice(0, index).some((before) => before.kind === kind && before.name === name))
      throw new InputError(`In ${file}, the ${nounOf(kind)} ${quote(name)} is there twice; rename one.`);
    for (const path of Object.keys(settingsOf(entry))) {
      if (paths.has(path))
        throw new InputError(`In ${file}, the setting ${quote(path)} exists already; rename it.`);
      paths.add(path);
    }
  });
}

/** A registry with this plugin too, in place of any earlier version of its file. Throws if a name is taken. */
export function withPlugin({ plugins, policies, dataFiles }: Registry, plugin: Plugin): Registry {
  const others = plugins.filter(({ file }) => file !== plugin.file);
  refuseClashes(createRegistry(others), plugin);
  return createRegistry([...others, plugin], [...policies.values()], dataFiles);
}
