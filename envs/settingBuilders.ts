import type { BooleanSetting, ChoiceSetting, NumberSetting, TextSetting } from "./settings";

/** Label, help and the rest of a setting. Settings can change during a run unless they say otherwise. */
type About = Omit<BooleanSetting, "type" | "default" | "live"> & { live?: boolean };
type NumberAbout = About & { paper?: number };

export function number(value: number, [min, max]: [number, number], about: NumberAbout): NumberSetting {
  return { type: "number", default: value, min, max, live: true, ...about };
}

export function integer(value: number, range: [number, number], about: NumberAbout): NumberSetting {
  return { ...number(value, range, about), type: "integer" };
}

export function toggle(value: boolean, about: About): BooleanSetting {
  return { type: "boolean", default: value, live: true, ...about };
}

/** Text never changes during a run. */
export function text(value: string, maxLength: number, about: Omit<About, "live">): TextSetting {
  return { type: "text", default: value, maxLength, live: false, ...about };
}

/** The first choice is the default. */
export function choice<const Choices extends readonly string[]>(
  choices: Choices,
  about: About,
): Omit<ChoiceSetting, "choices"> & { readonly choices: Choices } {
  return { type: "choice", default: choices[0], choices, live: true, ...about };
}

/** A choice among what a registry holds, which fills in the other names. */
export function listed<Name extends string = string>(
  usual: NoInfer<Name>,
  about: About,
): Omit<ChoiceSetting, "choices"> & { readonly choices: readonly Name[] } {
  return choice([usual], about);
}
