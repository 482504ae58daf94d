import type { Environment, EnvironmentDefinition } from "../../envs/contract";
import { withEarlyEnd, withLooseFormat } from "../../envs/options";
import { ENVIRONMENTS } from "../../envs/registry";
import { InputError } from "./errors";
import { SETTINGS, type Config, type Path, type Setting } from "./settings";

export type { Environment } from "../../envs/contract";

export function definitionOf(config: Pick<Config, "env">): EnvironmentDefinition {
  return ENVIRONMENTS[config.env] as EnvironmentDefinition;
}

/** The environment that a config describes, reply options included. */
export function environmentOf(config: Config): Environment {
  let env: Environment;
  try {
    env = definitionOf(config).create(config);
  } catch (error) {
    throw new InputError((error as Error).message, { cause: error });
  }
  if (config["reply.earlyEnd"]) env = withEarlyEnd(env);
  return config["reply.looseFormat"] ? withLooseFormat(env) : env;
}

/** The settings by which this config's base policy differs from its environment's default one. */
export function baseSettings(config: Config): Partial<Config> {
  const paths = [
    "reply.earlyEnd",
    "reply.looseFormat",
    ...Object.keys(definitionOf(config).settings),
  ] as Path[];
  const changed = paths.filter((path) => {
    const setting: Setting = SETTINGS[path];
    return setting.changesBase && config[path] !== setting.default;
  });
  return Object.fromEntries(changed.map((path) => [path, config[path]]));
}

/** Names the base policy that a config starts from, such as `sokoban-v1` or `sokoban-v1-earlyEnd`. */
export function baseName(config: Config): string {
  const options = Object.entries(baseSettings(config)).map(
    ([path, value]) => `${path.split(".").at(-1)}${value === true ? "" : value}`,
  );
  return [config.env, `v${definitionOf(config).version}`, ...options].join("-");
}
