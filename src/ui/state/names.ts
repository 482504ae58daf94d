/** The words for settings and arms. A name that states a setting follows that setting. */
import { ALGORITHMS } from "../../schema/config/algorithms";
import type { Config, Path } from "../../schema/config";
import { cleanName, MAX_NAME_LENGTH, type Arm, type Experiment } from "../../schema/formats/experiment";
import { PRESETS, type PresetName } from "../../schema/presets";
import { timeline, type Change, type Period } from "../../schema/formats/run";
import { SETTINGS, valueOf, type SettingValue } from "../../schema/settings";
import { controllerTitles } from "./controlled";
import { isRemedyOn, remedySettings } from "./remedy";

/** What a name may state about a stretch of training, such as its algorithm. */
type Statement = (period: Period) => string;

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

export function describeRamp({ path, value, ramp }: Change): string {
  return `${describeValue(path, value)} ramping to ${ramp?.to} by step ${ramp?.until}`;
}

export function rampName(path: Path): string {
  return `${SETTINGS[path].label} ramp`;
}

function filterName(config: Config): string {
  if (!config["filter.enabled"]) return "No filter";
  return config["filter.strategy"] === "random" ? "Random filter" : "Filter";
}

/**
 * "Filter" or "No filter"; "KL anchor" or "No KL anchor"; or the values, where the remedy is neither on nor off.
 * A controller may switch the remedy at any step, so an arm that has one is named after it.
 */
export function remedyName(preset: PresetName, config: Config): string {
  const { label, settings } = PRESETS[preset].remedy;
  const controllers = controllerTitles(config);
  if (controllers) return controllers;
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

/** An arm's configs from the first step of its own line on. */
function periodsOf({ config }: Experiment, { changes, fork }: Arm): Period[] {
  // A ramp that has reached its value still says what the setting is.
  const periods = timeline({ config, changes }).map((period) => {
    const latest = new Map(
      changes.filter(({ step }) => step <= period.from).map((each) => [each.path, each]),
    );
    return { ...period, ramps: [...latest.values()].filter(({ ramp }) => ramp) };
  });
  return periods.slice(periods.findLastIndex(({ from }) => from <= (fork?.step ?? 0) + 1));
}

/** What holds at the end, and since when if not all along: "Filter", or "Filter from 67". */
function stated(statement: Statement, periods: Period[]): string {
  const said = periods.map(statement);
  const last = said[said.length - 1];
  const since = said.findLastIndex((text) => text !== last) + 1;
  return since === 0 ? last : `${last} from ${periods[since].from}`;
}

function states(part: string, text: string): boolean {
  return part.toLowerCase().startsWith(text.toLowerCase()) && ENDING.test(part.slice(text.length));
}

/** A setting's value, or its ramp until another change of it comes. */
function valueStatement(path: Path): Statement {
  return ({ config, ramps }) =>
    ramps.some((ramp) => ramp.path === path) ? rampName(path) : describeValue(path, valueOf(config, path));
}

function trueName(preset: PresetName, { name, changes }: Arm, before: Period[], after: Period[]): string {
  const paths = new Set(changes.map(({ path }) => path));
  const statements: Statement[] = [
    ({ config }) => remedyName(preset, config),
    ({ config }) => controllerTitles(config) || filterName(config),
    ({ config }) => ALGORITHMS[config.algorithm].title,
    ...[...paths].map((path) => valueStatement(path)),
  ];
  const parts = name.split(", ").map((part) => {
    const statement = statements.find((each) => before.some((period) => states(part, each(period))));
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
    const periods = periodsOf(after, arm);
    // A new arm was named for how it begins.
    const was = before.arms.includes(old) ? periodsOf(before, old) : periods.slice(0, 1);
    const name = trueName(after.preset, { ...old, name: arm.name }, was, periods);
    if (name === arm.name) continue;
    const others = arms.filter((other) => other !== arm);
    arms = arms.map((other) => (other === arm ? { ...arm, name: unusedName(others, name) } : other));
  }
  return arms === after.arms ? after : { ...after, arms };
}
