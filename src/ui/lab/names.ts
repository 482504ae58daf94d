/** The words for settings and arms. A name that states a setting follows that setting. */
import { ALGORITHMS } from "../../schema/algorithms";
import type { Config, Path } from "../../schema/config";
import { cleanName, MAX_NAME_LENGTH, type Arm, type Experiment } from "../../schema/experiment";
import { PRESETS, type PresetName } from "../../schema/presets";
import { timeline } from "../../schema/run";
import { SETTINGS, type SettingValue } from "../../schema/settings";
import { isRemedyOn, remedySettings } from "./remedy";

/** What a name may state about a config, such as its algorithm. */
type Statement = (config: Config) => string;

/** What may follow a statement in a name: since when it holds, and a number that tells twins apart. */
const ENDING = /^( from \d+)?( \d| \(\d\))?$/;

function describeValue(path: Path, value: SettingValue): string {
  return `${SETTINGS[path].label} ${typeof value === "boolean" ? (value ? "on" : "off") : value}`;
}

/**
 * Values in a few words, such as "Filter on" or "Entropy bonus 0.01". An algorithm stands for its bundle, except
 * that it never hides the filter's switch.
 */
export function describeValues(values: Partial<Config>): string {
  const bundle: Partial<Config> = values.algorithm ? ALGORITHMS[values.algorithm].settings : {};
  return (Object.entries(values) as [Path, SettingValue][])
    .filter(([path, value]) => path === "filter.enabled" || bundle[path] !== value)
    .map(([path, value]) => describeValue(path, value))
    .join(", ");
}

function filterName(config: Config): string {
  if (!config["filter.enabled"]) return "No filter";
  return config["filter.strategy"] === "random" ? "Random filter" : "Filter";
}

/** "Filter" or "No filter"; "KL anchor" or "No KL anchor"; or the values, where the remedy is neither on nor off. */
export function remedyName(preset: PresetName, config: Config): string {
  const { label, settings } = PRESETS[preset].remedy;
  if ("filter.enabled" in settings) return filterName(config);
  if (isRemedyOn(preset, config)) return label;
  const off = remedySettings(preset, false);
  const altered = (Object.keys(off) as Path[]).filter((path) => config[path] !== off[path]);
  return (
    altered.map((path) => describeValue(path, config[path])).join(" and ") ||
    `No ${label.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase())}`
  );
}

export function unusedName(arms: readonly Arm[], wanted: string): string {
  const stem = cleanName(wanted).slice(0, MAX_NAME_LENGTH - 4);
  const numbered = (number: number): string =>
    /\d$/.test(stem) ? `${stem} (${number})` : `${stem} ${number}`;
  const names = [stem, ...arms.map((_, index) => numbered(index + 2))];
  return names.find((name) => arms.every((arm) => arm.name !== name)) ?? stem;
}

type Stages = ReturnType<typeof timeline>;

/** An arm's configs from the first step of its own line on. */
function stagesOf({ config }: Experiment, { changes, fork }: Arm): Stages {
  const stages = timeline({ config, changes });
  return stages.slice(stages.findLastIndex(({ from }) => from <= (fork?.step ?? 0) + 1));
}

/** What holds at the end, and since when if not all along: "Filter", or "Filter from 67". */
function stated(statement: Statement, stages: Stages): string {
  const said = stages.map(({ config }) => statement(config));
  const last = said[said.length - 1];
  const since = said.findLastIndex((text) => text !== last) + 1;
  return since === 0 ? last : `${last} from ${stages[since].from}`;
}

function states(part: string, text: string): boolean {
  return part.toLowerCase().startsWith(text.toLowerCase()) && ENDING.test(part.slice(text.length));
}

function trueName(preset: PresetName, { name, changes }: Arm, before: Stages, after: Stages): string {
  const paths = new Set(changes.map(({ path }) => path));
  const statements: Statement[] = [
    filterName,
    (config) => remedyName(preset, config),
    (config) => ALGORITHMS[config.algorithm].title,
    ...[...paths].map((path) => (config: Config) => describeValue(path, config[path])),
  ];
  const parts = name.split(", ").map((part) => {
    const statement = statements.find((each) => before.some(({ config }) => states(part, each(config))));
    const now = statement && stated(statement, after);
    return now && now !== stated(statement, before) ? now : part;
  });
  return parts.join(", ");
}

/** `after`, in which each name that stated a setting of `before` states it as it is now. Other names stay. */
export function withTrueNames(before: Experiment, after: Experiment): Experiment {
  let { arms } = after;
  for (const arm of after.arms) {
    const old = before.arms.find(({ id }) => id === arm.id) ?? arm;
    if (old !== arm && old.changes === arm.changes && before.config === after.config) continue;
    const stages = stagesOf(after, arm);
    // A new arm was named for how it begins.
    const was = before.arms.includes(old) ? stagesOf(before, old) : stages.slice(0, 1);
    const name = trueName(after.preset, { ...old, name: arm.name }, was, stages);
    if (name === arm.name) continue;
    const others = arms.filter((other) => other !== arm);
    arms = arms.map((other) => (other === arm ? { ...arm, name: unusedName(others, name) } : other));
  }
  return arms === after.arms ? after : { ...after, arms };
}
