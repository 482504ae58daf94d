import { hash } from "../../envs/chance";
import type { Environment, EnvironmentDefinition } from "../../envs/contract";
import { DATASET, datasetIn, missingFiles, type DataSettings } from "../../envs/data";
import type { Dataset } from "../../envs/data/dataset";
import { withEarlyEnd, withLooseFormat } from "../../envs/play/options";
import type { SettingTable } from "../../envs/settings";
import type { PolicyKind, Setup } from "../agents/contract";
import { briefingText } from "../agents/language/prompt";
import { InputError } from "./errors";
import { type Config, type Path, type Setting, type SettingValue } from "./settings";
import { registryOf, settingOf } from "./registry";
import { ownEnvironment } from "./plugins/use";

export type { Environment } from "../../envs/contract";
export { adapterShapeOf } from "../agents/language/kind";

export function definitionOf(config: Pick<Config, "env">): EnvironmentDefinition {
  return registryOf(config).environments[config.env];
}

export function defaultsOf(settings: SettingTable): Record<string, SettingValue> {
  return Object.fromEntries(Object.entries(settings).map(([path, setting]) => [path, setting.default]));
}

/** The environment that a config describes, reply options included. */
export function environmentOf(config: Config): Environment {
  let env: Environment;
  try {
    const { create, settings } = definitionOf(config);
    env = create({ ...defaultsOf(settings), ...config });
  } catch (error) {
    throw new InputError((error as Error).message, { cause: error });
  }
  if (config["reply.earlyEnd"]) env = withEarlyEnd(env);
  return config["reply.looseFormat"] ? withLooseFormat(env) : env;
}

/** What a config says of its data, if it trains on a file of the user's. */
export function dataSettingsOf(config: Config): DataSettings | undefined {
  return config.env === DATASET ? (config as Config & DataSettings) : undefined;
}

/** The files that a config trains on and that its registry lacks. */
export function missingData(config: Config): ReturnType<typeof missingFiles> {
  const values = dataSettingsOf(config);
  return values ? missingFiles(values, registryOf(config).dataFiles) : [];
}

/**
 * What suits a file of prompts: replies as TRL samples them, and enough held-out ones to see a change. On a smaller
 * batch or at a higher rate, a model that sorts words can stop naming a kind before it has learned that one.
 */
export const DATA_DEFAULTS = {
  "lm.action": "free",
  formatPenalty: 0,
  groups: 16,
  groupSize: 8,
  learningRate: 0.001,
  "metrics.validationSize": 64,
} as const satisfies Partial<Config>;

/** The rows that a config trains on, if its task is a file of the user's. */
export function datasetOf(config: Config): Dataset | undefined {
  const values = dataSettingsOf(config);
  return values && datasetIn(values, registryOf(config).dataFiles);
}

export function policyOf(config: Pick<Config, "policy">): PolicyKind {
  return registryOf(config).policies.get(config.policy)!;
}

export function setupOf(config: Config): Setup<SettingTable> & { readonly config: Config } {
  const env = environmentOf(config);
  return { config, env, summary: env.summary ?? definitionOf(config).summary };
}

/** The instruction and the examples that a language model reads. */
export function briefingOf(config: Config): ReturnType<typeof briefingText> {
  return briefingText(setupOf(config));
}

/** The settings by which this config's base policy differs from its environment's default one. */
export function baseSettings(config: Config): Partial<Config> {
  const paths = [
    "reply.earlyEnd",
    "reply.looseFormat",
    ...Object.keys(definitionOf(config).settings),
  ] as Path[];
  const changed = paths.filter((path) => {
    const setting = settingOf(config, path);
    return setting.changesBase && config[path] !== setting.default;
  });
  return Object.fromEntries(changed.map((path) => [path, config[path]]));
}

/** The user's text has no place in a file's name, so its hash stands there. */
function inName({ type }: Setting, value: SettingValue): string {
  if (type !== "text") return value === true ? "" : String(value);
  return hash(Array.from(String(value), (letter) => letter.codePointAt(0)!)).toString(16);
}

/**
 * Names the base policy that a config starts from, such as `sokoban-v1` or `sokoban-v1-earlyEnd`. That of the
 * user's module ends in a digest of its code, so that no edit meets the weights of an earlier one.
 */
export function baseName(config: Config): string {
  const options = Object.entries(baseSettings(config)).map(
    ([path, value]) => `${path.split(".").at(-1)}${inName(settingOf(config, path as Path), value)}`,
  );
  options.push(...policyOf(config).baseOptions(setupOf(config)));
  const digest = ownEnvironment(config)?.digest ?? [];
  return [config.env, `v${definitionOf(config).version}`, ...options].concat(digest).join("-");
}

/** The settings that make a config's task the user's own, or nothing if it is one of ours. */
export function ownTask(config: Config): Partial<Config> | undefined {
  const paths = Object.keys(definitionOf(config).settings) as Path[];
  // The form of a reply, and the model's prompt, were chosen for the data.
  const suited = Object.keys(config).filter(
    (path) => path.startsWith("lm.") || path in DATA_DEFAULTS,
  ) as Path[];
  if (config.env === DATASET) paths.push(...suited);
  const own =
    ownEnvironment(config) || config.env === DATASET
      ? paths
      : paths.filter((path) => settingOf(config, path).type === "text" && config[path] !== "");
  if (own.length === 0 && !ownEnvironment(config)) return undefined;
  return { env: config.env, ...Object.fromEntries(own.map((path) => [path, config[path]])) };
}

/** What to call a run of the user's own task. */
export function ownTitle(config: Config): string | undefined {
  if (ownEnvironment(config)) return definitionOf(config).title;
  if (config.env === DATASET) return dataSettingsOf(config)!["data.file"].replace(/^.*[\\/]/, "");
  const [, path] = Object.keys(ownTask(config) ?? {}) as Path[];
  return path && settingOf(config, path).label;
}
