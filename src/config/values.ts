import * as z from "zod/mini";
import { InputError, quote } from "./errors";
import { type Path, type Setting, type SettingValue } from "./settings";
import type { Registry } from "./registry";

/** What a setting accepts, in words that finish "must be …". */
export function allowedValues(setting: Setting): string {
  if (setting.type === "boolean") return "true or false";
  if (setting.type === "choice") return `one of ${setting.choices.join(", ")}`;
  if (setting.type === "text") return `text of at most ${setting.maxLength.toLocaleString("en")} characters`;
  const [min, max] = [setting.min, setting.max].map((n) =>
    n.toLocaleString("en", { maximumFractionDigits: 9 }),
  );
  return `a ${setting.type === "integer" ? "whole number" : "number"} from ${min} to ${max}`;
}

/** Accepts a value of the setting's type, or the text that someone would type for it. */
function parser(setting: Setting): z.ZodMiniType<SettingValue> {
  if (setting.type === "boolean") return z.union([z.boolean(), z.stringbool()]);
  if (setting.type === "text") return z.string().check(z.maxLength(setting.maxLength));
  if (setting.type === "choice") {
    const spelled = z.string().check(
      z.toLowerCase(),
      z.overwrite((text) => text.replaceAll("_", "-")),
    );
    return z.pipe(spelled, z.enum(setting.choices));
  }
  const typed = z.pipe(
    z.string().check(z.regex(/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i)),
    z.transform(Number),
  );
  const base = setting.type === "integer" ? z.int() : z.number();
  return z.pipe(z.union([z.number(), typed]), base.check(z.gte(setting.min), z.lte(setting.max)));
}

/** Checks one value, typed or as text. `name` is what the error calls it. */
export function parseValue(name: string, setting: Setting, given: unknown): SettingValue {
  const value = typeof given === "string" ? given.trim() : given;
  const parsed = parser(setting).safeParse(value);
  if (parsed.success) return parsed.data;
  const fault = value === "" ? "it is empty" : `got ${quote(value)}`;
  const hasComma = typeof setting.default === "number" && typeof value === "string" && /\d,\d/.test(value);
  const hint = hasComma ? " Write it without a comma, and with a point before any decimals." : "";
  throw new InputError(`${name} must be ${allowedValues(setting)}; ${fault}.${hint}`);
}

export function parsePath(given: string, { settings }: Registry): Path {
  if (Object.hasOwn(settings, given)) return given as Path;
  const paths = Object.keys(settings);
  const stem = given.toLowerCase().slice(0, 4);
  const near = stem ? paths.filter((path) => path.toLowerCase().includes(stem)) : [];
  const hint = near.length > 0 ? `Did you mean ${near.join(", ")}?` : `The settings are ${paths.join(", ")}.`;
  throw new InputError(`Unknown setting ${quote(given)}. ${hint}`);
}

/** Checks a whole number that is not a setting, such as a seed or a step. */
export function parseWhole(name: string, given: unknown, min: number, max: number): number {
  const setting: Setting = { type: "integer", default: min, min, max, label: name, help: "", live: false };
  return parseValue(name, setting, given) as number;
}

/** Checks a choice that is not a setting, such as a preset or a backend. */
export function parseChoice<Choice extends string>(
  name: string,
  given: unknown,
  choices: readonly Choice[],
): Choice {
  const setting: Setting = {
    type: "choice",
    default: choices[0],
    choices,
    label: name,
    help: "",
    live: false,
  };
  return parseValue(name, setting, given) as Choice;
}
