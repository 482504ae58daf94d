/** A setting that a ramp or a controller moves is recorded at every step, as the metric `setting/PATH`. */
import { SETTINGS, type Path, type Setting, type SettingValue } from "../settings";

const PREFIX = "setting/";

export function settingKey(path: Path): string {
  return PREFIX + path;
}

/** The path that a metric records, if it records one. */
export function settingPath(key: string): Path | undefined {
  const path = key.slice(PREFIX.length);
  return key.startsWith(PREFIX) && Object.hasOwn(SETTINGS, path) ? (path as Path) : undefined;
}

/** A switch is recorded as 0 or 1, and a choice as its index among the choices. */
export function settingNumber(path: Path, value: SettingValue): number {
  const setting: Setting = SETTINGS[path];
  return setting.type === "choice" ? setting.choices.indexOf(value as string) : Number(value);
}

/** The reverse of `settingNumber`. */
export function settingValue(path: Path, recorded: number): SettingValue {
  const setting: Setting = SETTINGS[path];
  if (setting.type === "choice") return setting.choices[recorded];
  return setting.type === "boolean" ? recorded === 1 : recorded;
}
