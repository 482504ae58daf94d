import { PRESETS } from "../schema/presets";
import { SECTIONS, SETTINGS } from "../schema/settings";
import { allowedValues } from "../schema/config/values";

/** The end of `train --help`, made from the schema. */
export function settingsHelp(): string {
  const presets = Object.entries(PRESETS).map(([name, { summary }]) => `  ${name}\n      ${summary}`);
  const sections = SECTIONS.map(({ title, paths }) => {
    const lines = paths.map((path) => {
      const setting = SETTINGS[path];
      const fixed = setting.live ? "" : "; fixed for the run";
      return `  ${path} (${allowedValues(setting)}; default ${setting.default === "" ? "empty" : setting.default}${fixed})\n      ${setting.help}`;
    });
    return `\n${title} settings:\n${lines.join("\n")}`;
  });
  return ["\nPresets:", ...presets, ...sections].join("\n");
}
