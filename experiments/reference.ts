import { describeMetric, NAMED_METRICS } from "../src/messages/metrics";
import { PRESETS } from "../src/config/presets";
import { type Config } from "../src/config/settings";
import { allowedValues } from "../src/config/values";
import { BUILT_IN_REGISTRY } from "../src/config/registry";
import { table } from "./tables";

const code = (text: unknown): string => `\`${text}\``;
const cell = (text: string): string => text.replaceAll("|", "\\|");
const assignments = (settings: Partial<Config>): string =>
  Object.entries(settings)
    .map(([path, value]) => code(`${path}=${value}`))
    .join(" ");

function settingRow(path: keyof Config): string[] {
  const setting = BUILT_IN_REGISTRY.settings[path];
  const notes = [
    !setting.live && "Fixed for the run.",
    "paper" in setting && `Papers: ${setting.paper}.`,
    setting.upstream && `Upstream: ${code(setting.upstream)}.`,
  ];
  return [
    code(path),
    setting.default === "" ? "empty" : code(setting.default),
    allowedValues(setting),
    cell([setting.help, ...notes].filter(Boolean).join(" ")),
  ];
}

/** The tables of the reference page, made from the schema. It trains nothing. */
export async function reference(): Promise<string> {
  const presets = Object.entries(PRESETS).map(([name, { summary, settings, remedy }]) => [
    code(name),
    summary,
    assignments(settings),
    assignments(remedy.settings),
  ]);
  const algorithms = Object.entries(BUILT_IN_REGISTRY.algorithms).map(([name, { summary, settings }]) => [
    code(name),
    summary,
    assignments(settings),
  ]);
  const metrics = NAMED_METRICS.map((key) => {
    const { help, unit } = describeMetric(key);
    return [code(key), cell(unit ? `${help} In ${unit}.` : help)];
  });
  return [
    "## Presets",
    table(["Name", "What it shows", "Settings", "Remedy"], presets),
    "## Algorithms",
    table(["Name", "What it does", "Sets"], algorithms),
    "## Settings",
    ...BUILT_IN_REGISTRY.sections.flatMap(({ title, paths }) => [
      `### ${title}`,
      table(["Path", "Default", "Allowed", "Meaning"], paths.map(settingRow)),
    ]),
    "## Metrics",
    table(["Key", "Meaning"], metrics),
  ].join("\n\n");
}
