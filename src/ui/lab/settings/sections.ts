import { KINDS } from "../../../methods/kinds";
import { isInUse } from "../../../config/methods";
import { type Config, type Path } from "../../../config/settings";
import { registryOf, type Section } from "../../../config/registry";
import { pluginOf } from "../../../config/plugins/use";

/**
 * The sections that All settings lists. Each plugin comes first, with the settings that choose its methods and those
 * that belong to them. A built-in method's own are left out while it is not in use, unless `all` are wanted.
 */
export function listedSections(config: Config, all: boolean): Section[] {
  const registry = registryOf(config);
  const { plugins, sections } = registry;
  const ofPlugins = plugins.map(({ file, entries }) => {
    const paths = entries.flatMap(({ kind, name }) => {
      if (kind === "environment") return [];
      const own = sections.find(({ method }) => method?.kind === kind && method.name === name)?.paths ?? [];
      const chooser = KINDS[kind].switchOf?.({ name }).path as Path | undefined;
      return [
        ...(kind === "filter" ? (["filter.enabled"] as const) : []),
        ...(chooser ? [chooser] : []),
        ...own,
      ];
    });
    return { title: file, paths: [...new Set(paths)] };
  });
  const moved = new Set(ofPlugins.flatMap(({ paths }) => paths));
  const others = sections.filter((section) => {
    const { env, method } = section;
    return method
      ? !pluginOf(registry, method) && (all || isInUse(section, config))
      : !env || env === config.env;
  });
  return [
    ...ofPlugins,
    ...others.map((section) => ({ ...section, paths: section.paths.filter((path) => !moved.has(path)) })),
  ];
}
