/** The preset's main switch. */
import type { Config, Overrides, Path } from "../../config";
import { presetConfig, PRESETS, type PresetName } from "../../config/presets";

export function isRemedyOn(preset: PresetName, config: Config): boolean {
  return Object.entries(PRESETS[preset].remedy.settings).every(
    ([path, value]) => config[path as Path] === value,
  );
}

/** What the main switch sets. Off goes back to the preset's own values. */
export function remedySettings(preset: PresetName, on: boolean): Overrides {
  const { settings } = PRESETS[preset].remedy;
  const usual = presetConfig(preset);
  return on ? settings : Object.fromEntries(Object.keys(settings).map((path) => [path, usual[path as Path]]));
}
