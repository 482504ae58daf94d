import type { SettingValue } from "../../schema/settings";

export function showValue(value: SettingValue): string {
  return typeof value === "boolean" ? (value ? "on" : "off") : String(value);
}
