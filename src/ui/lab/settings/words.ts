import type { SettingValue } from "../../../schema/settings";

/** A ramp or a controller gives values with all of a float's digits, which are cut to `digits`. */
export function showValue(value: SettingValue, digits = 6): string {
  if (typeof value === "boolean") return value ? "on" : "off";
  return String(
    typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(digits)) : value,
  );
}
