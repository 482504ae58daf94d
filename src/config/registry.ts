/** All that settings can name: what is built in, and what a user's plugins add. A registry never changes. */
import type { EnvironmentDefinition } from "../../envs/contract";
import { DATASET, datasetEnvironment } from "../../envs/data";
import type { DataFile } from "../../envs/data/rows";
import { OPENENV, openEnv } from "../../envs/openEnv";
import { ENVIRONMENTS, type EnvironmentName } from "../../envs/registry";
import type { SettingTable } from "../../envs/settings";
import { BUILT_IN_POLICIES } from "../agents";
import type { PolicyKind } from "../agents/contract";
import { BUILT_IN } from "../methods";
import { algorithmsOf, type Algorithm } from "../methods/algorithms";
import type { Method, MethodKind, Methods } from "../methods/contract";
import { METHOD_KINDS, methodSettings } from "../methods/kinds";
import type { PluginSource } from "./plugins/source";
import { COMMON_SECTIONS, SHARED_SETTINGS, type Config, type Path, type Setting } from "./settings";

export type { DataFile };

/** An environment or a method, under the name that settings give it. */
export type Entry =
  | { readonly kind: "environment"; readonly name: string; readonly definition: EnvironmentDefinition }
  | { readonly kind: MethodKind; readonly name: string; readonly definition: Method };

/** A loaded module. There is no code where the API was handed the entries themselves. */
export interface Plugin
  extends Pick<PluginSource, "file" | "digest">, Partial<Pick<PluginSource, "code" | "places">> {
  readonly entries: readonly Entry[];
}

/** Settings that the page and the reference list together. */
export interface Section {
  readonly title: string;
  readonly paths: readonly Path[];
  /** Set where the settings belong to one environment. */
  readonly env?: EnvironmentName;
  /** Set where they belong to one method. */
  readonly method?: { readonly kind: MethodKind; readonly name: string };
}

export interface Registry {
  readonly plugins: readonly Plugin[];
  /** The user's files of prompts, which settings name by their digests. */
  readonly dataFiles: readonly DataFile[];
  readonly environments: Readonly<Record<EnvironmentName, EnvironmentDefinition>>;
  readonly policies: ReadonlyMap<string, PolicyKind>;
  readonly methods: { readonly [Kind in MethodKind]: ReadonlyMap<string, Methods[Kind]> };
  readonly algorithms: Readonly<Record<string, Algorithm<Partial<Config>>>>;
  readonly settings: Readonly<Record<Path, Setting>>;
  readonly sections: readonly Section[];
}

export function settingsOf({ kind, definition }: Entry): SettingTable {
  return kind === "environment" ? definition.settings : methodSettings(kind, definition);
}

interface SectionWithTable extends Omit<Section, "paths"> {
  readonly table: SettingTable;
}

function sectionOf(entry: Entry): SectionWithTable {
  const { kind, name, definition } = entry;
  const owner = kind === "environment" ? { env: name as EnvironmentName } : { method: { kind, name } };
  return { title: definition.title ?? name, table: settingsOf(entry), ...owner };
}

const OUR_METHODS = METHOD_KINDS.flatMap((kind) =>
  BUILT_IN[kind].map((definition): Entry => ({ kind, name: definition.name, definition })),
);

export function createRegistry(
  plugins: readonly Plugin[],
  kinds: readonly PolicyKind[] = BUILT_IN_POLICIES,
  dataFiles: readonly DataFile[] = [],
): Registry {
  const added = plugins.flatMap(({ entries }) => entries);
  // A server's environment takes the place of the one that stands in for it.
  const ourEnvironments = Object.entries({
    ...ENVIRONMENTS,
    [DATASET]: datasetEnvironment(dataFiles),
    [OPENENV]: openEnv,
  })
    .map(([name, definition]) => ({ kind: "environment", name, definition }) as Entry)
    .filter(({ kind, name }) => !added.some((entry) => entry.kind === kind && entry.name === name));
  const listed = (kind: Entry["kind"]): [string, Entry["definition"]][] =>
    [...ourEnvironments, ...OUR_METHODS, ...added]
      .filter((entry) => entry.kind === kind)
      .map(({ name, definition }) => [name, definition]);
  const environments = Object.fromEntries(listed("environment")) as Registry["environments"];
  const methods = Object.fromEntries(
    METHOD_KINDS.map((kind) => [kind, new Map(listed(kind))]),
  ) as unknown as Registry["methods"];
  const policies = new Map(kinds.map((kind) => [kind.name, kind]));
  const algorithms = algorithmsOf({ advantage: methods.advantage.values(), loss: methods.loss.values() });

  // Kinds of policy that share their settings share a section, under the title of the last.
  const ofPolicies = new Map(kinds.map(({ title, settings }) => [settings, { title, table: settings }]));
  const { task, learning, rest } = COMMON_SECTIONS;
  const sections: SectionWithTable[] = [
    task,
    ...[...added, ...ourEnvironments].map(sectionOf),
    ...ofPolicies.values(),
    ...learning,
    ...OUR_METHODS.map(sectionOf),
    ...rest,
  ];
  const settings = Object.assign({}, SHARED_SETTINGS, ...sections.map(({ table }) => table));
  const choices = {
    env: Object.keys(environments),
    policy: policies.keys(),
    algorithm: Object.keys(algorithms),
    advantage: methods.advantage.keys(),
    loss: methods.loss.keys(),
    "filter.strategy": methods.filter.keys(),
  };
  for (const [path, names] of Object.entries(choices))
    settings[path] = { ...settings[path], choices: [...names] };

  return {
    plugins,
    dataFiles,
    environments,
    policies,
    methods,
    algorithms,
    settings,
    sections: sections
      .map(({ table, ...section }) => ({ ...section, paths: Object.keys(table) as Path[] }))
      .filter(({ paths }) => paths.length > 0),
  };
}

export const BUILT_IN_REGISTRY = createRegistry([]);

/** A registry with these files too, each in place of any that has the same rows. */
export function withDataFiles(
  { plugins, policies, dataFiles }: Registry,
  added: readonly DataFile[],
): Registry {
  const files = new Map([...dataFiles, ...added].map((file) => [file.digest, file]));
  return createRegistry(plugins, [...policies.values()], [...files.values()]);
}

/**
 * A config carries the registry that gives its names their meaning. The key is a symbol, so `{ ...config }` keeps
 * it, while JSON and messages to workers leave it out: no link or file ever holds code.
 */
const REGISTRY = Symbol("registry");

export function registryOf(config: Partial<Config> & { readonly [REGISTRY]?: Registry }): Registry {
  return config[REGISTRY] ?? BUILT_IN_REGISTRY;
}

export function withRegistry<Values extends Partial<Config>>(config: Values, registry: Registry): Values {
  return registry === registryOf(config) ? config : { ...config, [REGISTRY]: registry };
}

export function settingOf(config: Partial<Config>, path: Path): Setting {
  return registryOf(config).settings[path];
}

/** A config's value, or the default of a setting that it does not hold. */
export function valueOf<Of extends Path>(config: Config, path: Of): Config[Of] {
  return config[path] ?? (settingOf(config, path).default as Config[Of]);
}
