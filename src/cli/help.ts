import { PRESETS } from "../config/presets";
import { allowedValues } from "../config/values";
import { BUILT_IN_REGISTRY } from "../config/registry";

/** The end of `train --help`, made from the schema. */
export function settingsHelp(): string {
  const presets = Object.entries(PRESETS).map(([name, { summary }]) => `  ${name}\n      ${summary}`);
  const sections = BUILT_IN_REGISTRY.sections.map(({ title, paths }) => {
    const lines = paths.map((path) => {
      const setting = BUILT_IN_REGISTRY.settings[path];
      const fixed = setting.live ? "" : "; fixed for the run";
      return `  ${path} (${allowedValues(setting)}; default ${setting.default === "" ? "empty" : setting.default}${fixed})\n      ${setting.help}`;
    });
    return `\n${title} settings:\n${lines.join("\n")}`;
  });
  return ["\nPresets:", ...presets, ...sections].join("\n");
}
