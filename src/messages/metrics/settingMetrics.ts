/** A setting that a ramp or a controller moves is recorded while they do, as the metric `setting/PATH`. */
import { type Path, type Setting, type SettingValue } from "../../config/settings";
import type { Registry } from "../../config/registry";

const PREFIX = "setting/";

export function settingKey(path: Path): string {
  return PREFIX + path;
}

/** The path that a metric records, if it records one. */
export function settingPath(key: string, { settings }: Registry): Path | undefined {
  const path = key.slice(PREFIX.length);
  return key.startsWith(PREFIX) && Object.hasOwn(settings, path) ? (path as Path) : undefined;
}

/** A switch is recorded as 0 or 1, and a choice as its index among the choices. */
export function settingNumber(setting: Setting, value: SettingValue): number {
  return setting.type === "choice" ? setting.choices.indexOf(value as string) : Number(value);
}

/** The reverse of `settingNumber`. */
export function settingValue(setting: Setting, recorded: number): SettingValue {
  if (setting.type === "choice") return setting.choices[recorded];
  return setting.type === "boolean" ? recorded === 1 : recorded;
}
