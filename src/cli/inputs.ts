import { modelFolders } from "../hub/node";
import type { Config } from "../config";
import { policyOf } from "../config/environment";
import { pluginSources } from "../config/plugins/use";
import { registryOf } from "../config/registry";
import { splitRewardFlag } from "../config/rewards";
import type { OwnOptions } from "./own";

/** What runs with these flags and configs read: the user's task, modules with all their imports, models and adapters. */
export function inputsOf(
  { levels, payoffs, reward = [] }: OwnOptions,
  configs: readonly Config[],
): (string | undefined)[] {
  const modules = pluginSources(registryOf(configs[0])).flatMap(({ file, places }) => [
    file,
    ...Object.values(places).map((place) => place.replace(/:\d+$/, "")),
  ]);
  const models = configs
    .filter((config) => "lm.model" in policyOf(config).settings)
    .flatMap((config) => [...modelFolders(config["lm.model"]), config["lm.adapter"]]);
  const data = registryOf(configs[0]).dataFiles.map(({ file }) => file);
  return [
    ...data,
    levels,
    payoffs,
    ...reward.map((flag) => splitRewardFlag(flag).file),
    ...modules,
    ...models,
  ];
}
