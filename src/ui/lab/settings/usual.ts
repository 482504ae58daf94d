import type { Config, Path } from "../../../config";
import { defaultsOf, definitionOf } from "../../../config/environment";
import type { Experiment } from "../../../formats/experiment";
import { OWN_PRESET, presetConfig } from "../../../config/presets";
import { registryOf } from "../../../config/registry";
import { CLOSE_WATCH } from "../../state/experiments";

/** The values that count as unchanged: the preset's, with the page's own schedules where the run began with those. */
export function usualConfig({ preset, config }: Experiment): Config {
  const watched = Object.entries(CLOSE_WATCH).filter(([path, value]) => config[path as Path] === value);
  // A file of prompts and its columns have no usual values to go back to.
  const ofData = Object.entries(config).filter(
    ([path]) => path.startsWith("data.") && path !== "data.heldOut",
  );
  return {
    ...defaultsOf(definitionOf(config).settings),
    ...presetConfig(preset, {}, registryOf(config)),
    ...Object.fromEntries([...watched, ...ofData]),
    ...(preset === OWN_PRESET && { env: config.env }),
  };
}
