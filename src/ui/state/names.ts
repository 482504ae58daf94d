/** The words for settings and arms. An arm's name is worked out from what sets it apart, unless the user typed one. */
import { differences, type Config, type Path } from "../../config";
import { methodsInUse } from "../../config/methods";
import { MAX_NAME_LENGTH, type Arm, type Experiment } from "../../formats/experiment";
import type { Change } from "../../config/run";
import { PRESETS, type PresetName } from "../../config/presets";
import { type SettingValue } from "../../config/settings";
import { settingOf, valueOf } from "../../config/registry";
import { algorithmOf } from "../../config/algorithms";
import { holdOf, type Schedule } from "./changes";
import { controllerTitles, planOf } from "./controlled";
import { isRemedyOn, remedySettings } from "./remedy";

/** A ramp or a controller gives values with all of a float's digits, which are cut to `digits`. */
export function showValue(value: SettingValue, digits = 6): string {
  if (typeof value === "boolean") return value ? "on" : "off";
  return String(
    typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(digits)) : value,
  );
}

/** Such as "Filter on" or "Entropy bonus 0.01". */
export function describeValue(config: Config, path: Path, value: SettingValue, digits?: number): string {
  return `${settingOf(config, path).label} ${showValue(value, digits)}`;
}

export function describeChange(config: Config, { step, path, value, ramp }: Change): string {
  return (
    describeValue(config, path, value) +
    (ramp ? ` → ${showValue(ramp.to)} over steps ${step}–${ramp.until}` : "")
  );
}

/** The values that an algorithm's name stands for. It never hides the filter's switch. */
export function impliedBy(config: Config, algorithm = config.algorithm): Partial<Config> {
  return Object.fromEntries(
    Object.entries(algorithmOf(config, algorithm).settings).filter(([path]) => path !== "filter.enabled"),
  );
}

/**
 * "Filter" or "No filter"; "KL anchor" or "No KL anchor"; or the values, where the remedy is neither on nor off.
 * A controller may switch the remedy at any step, so an arm that has one is named after it.
 */
function remedyName(preset: PresetName, config: Config): string {
  const { label, settings } = PRESETS[preset].remedy;
  if (controllerTitles(config)) return controllerTitles(config);
  if ("filter.enabled" in settings) {
    const isRandom = config["filter.strategy"] === "random";
    if (config["filter.enabled"]) return isRandom ? "Random filter" : "Filter";
    return isRandom ? "No random filter" : "No filter";
  }
  if (isRemedyOn(preset, config)) return label;
  const off = remedySettings(preset, false);
  const altered = (Object.keys(off) as Path[]).filter((path) => config[path] !== off[path]);
  return (
    altered.map((path) => describeValue(config, path, config[path])).join(" and ") || withoutRemedy(preset)
  );
}

function withoutRemedy(preset: PresetName): string {
  return `No ${PRESETS[preset].remedy.label.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase())}`;
}

/** Whether the remedy's name tells this setting's value. */
function isInRemedyName(preset: PresetName, config: Config, path: Path): boolean {
  const { controllers } = methodsInUse(config);
  if (controllers.length > 0) return controllers.some(({ name }) => path === `${name}.enabled`);
  const { settings } = PRESETS[preset].remedy;
  return path in settings || ("filter.enabled" in settings && valueOf(config, path) === "random");
}

/** Some steps in which an arm's settings stay as they are, or move along the same ramps. */
interface Stage {
  readonly from: number;
  readonly config: Config;
  /** The latest change of each setting that has had one. */
  readonly latest: ReadonlyMap<Path, Change>;
}

/** A ramp that was ended early, and its hold, are told as the one shorter ramp that they come to. */
function asTold(schedule: Schedule): Change[] {
  const holds = schedule.changes.map((change) => {
    const hold = holdOf(schedule, change);
    // One that was held at once has never moved.
    return hold && hold.step > change.step + 1 ? hold : undefined;
  });
  return schedule.changes.flatMap((change, index) => {
    const hold = holds[index];
    if (holds.includes(change)) return [];
    return hold ? { ...change, ramp: { until: hold.step - 1, to: Number(hold.value) } } : change;
  });
}

function stagesOf({ config }: Experiment, { changes }: Arm): Stage[] {
  const { periods } = planOf({ config, changes });
  const told = asTold({ config, changes });
  return periods.slice(periods.findLastIndex(({ from }) => from <= 1)).map((period) => ({
    ...period,
    latest: new Map(told.filter(({ step }) => step <= period.from).map((each) => [each.path, each])),
  }));
}

/** A setting in a stage. Empty where it is as the run began, or where the remedy or the algorithm tells it. */
function settingName({ preset, config: start }: Experiment, path: Path, { config, latest }: Stage): string {
  const [value, change] = [valueOf(config, path), latest.get(path)];
  if (change?.ramp) return describeChange(config, change);
  if (isInRemedyName(preset, config, path)) return "";
  const usual = { ...start, ...(config.algorithm !== start.algorithm && impliedBy(config)) };
  // Even the usual value takes a setting back from a controller.
  if (value === valueOf(usual, path) && !(change && controllerTitles(config))) return "";
  return path === "algorithm" ? algorithmOf(config).title : describeValue(config, path, value);
}

/** Some steps of which one thing can be said. The last has no `until`. */
interface Stretch {
  readonly text: string;
  readonly from: number;
  readonly until?: number;
}

/** The stretches of which there is something to say. */
function courseOf(stages: readonly Stage[], say: (stage: Stage) => string): Stretch[] {
  return stages
    .map((stage) => ({ text: say(stage), from: Math.max(1, stage.from) }))
    .filter(({ text }, index, all) => text !== all[index - 1]?.text)
    .map((stretch, index, all) => ({ ...stretch, until: all[index + 1] && all[index + 1].from - 1 }))
    .filter(({ text }) => text);
}

const countDistinct = (values: readonly unknown[]): number =>
  new Set(values.map((value) => JSON.stringify(value))).size;

/**
 * Each arm's words for its course in one matter, such as "Filter from 67". Earlier stretches of the same kind are left
 * out, and so is a step at which an arm was forked, unless that would make different courses sound alike.
 */
function wordsFor(arms: readonly Arm[], courses: readonly Stretch[][]): string[][] {
  const whole = courses.map((course) =>
    course.map(({ text, from, until }) => {
      // A ramp tells its own first step.
      const since = from > 1 && !text.includes("→") ? ` from ${from}` : "";
      return text + since + (until ? ` until ${until}` : "");
    }),
  );
  const kindOf = ({ text }: Stretch): string => text.replace(/\d.*/, "");
  const latest = courses.map((course, index) =>
    whole[index].filter((_, at) => course.map(kindOf).lastIndexOf(kindOf(course[at])) === at),
  );
  if (countDistinct(latest) < countDistinct(whole)) return whole;
  const brief = courses.map(([first], index) =>
    first && !first.until && arms.some(({ fork }) => fork?.step === first.from - 1)
      ? [first.text]
      : latest[index],
  );
  return countDistinct(brief) < countDistinct(whole) ? latest : brief;
}

/** As many of the parts as fit, with a count of the rest. */
function joined(parts: readonly string[], room: number, count = parts.length): string {
  const rest = count < parts.length ? ` and ${parts.length - count} more` : "";
  const shown = parts.slice(0, count).join(", ");
  if (shown.length + rest.length <= room) return shown + rest;
  return count > 1 ? joined(parts, room, count - 1) : `${shown.slice(0, room - rest.length - 1)}…${rest}`;
}

/** Each arm's name by its settings: its remedy, and whatever else is not the same in all arms. */
function workedOutNames(experiment: Experiment): string[] {
  const { preset, config, arms } = experiment;
  const off = withoutRemedy(preset);
  const stages = arms.map((arm) => stagesOf(experiment, arm));
  const matter = (say: (stage: Stage) => string, paths: readonly string[]) => {
    const courses = stages.map((own) => courseOf(own, say));
    return { paths, differs: countDistinct(courses) > 1, words: wordsFor(arms, courses) };
  };
  const remedy = matter(
    (stage) => [remedyName(preset, stage.config)].find((name) => name !== off) ?? "",
    Object.keys(PRESETS[preset].remedy.settings),
  );
  const changed = stages
    .flat()
    .flatMap((each) => [...each.latest.keys(), ...differences(config, each.config)]);
  const others = [...new Set<Path>(["algorithm", ...changed])]
    .map((path) => matter((stage) => settingName(experiment, path, stage), [path]))
    .filter(({ differs }) => differs);
  return arms.map(({ alias }, index) => {
    const said = [remedy, ...others].filter(({ words }) => words[index].length > 0);
    const meant = Object.entries(alias?.settings ?? {});
    const isAliasWhole =
      said.every(({ paths }) => meant.some(([path]) => paths.includes(path))) &&
      stages[index].every((stage) => meant.every(([path, value]) => stage.config[path as Path] === value));
    if (alias && isAliasWhole) return alias.name;
    const parts = said.flatMap(({ words }) => words[index]);
    const saysOff = !said.includes(remedy) && (remedy.differs || parts.length === 0);
    return joined(saysOff ? [off, ...parts] : parts, MAX_NAME_LENGTH - " (2)".length);
  });
}

/**
 * Links and runs of the first two releases do not say who named an arm. The user did, unless every part of the name
 * is one that those releases made of the arm's settings.
 */
function wasTyped(experiment: Experiment, arm: Arm): boolean {
  const made = [
    ...["Fork at step", "random rule", "Command line"],
    ...planOf({ ...experiment, ...arm }).periods.map(({ config }) => remedyName(experiment.preset, config)),
    ...arm.changes.map(({ path, value, ramp }) =>
      ramp
        ? `${settingOf(experiment.config, path).label} ramp`
        : describeValue(experiment.config, path, value, 17),
    ),
  ];
  const ending = /^( from \d+)?( [2-4]| \([2-4]\))?$/;
  const parts = arm.name.replace(/^(Fork at step) \d+/, "$1").split(", ");
  return !parts.every((part) =>
    made.some((stem) => part.startsWith(stem) && ending.test(part.slice(stem.length))),
  );
}

/** The experiment with every name that was not typed worked out anew. A number tells twins apart. */
export function withNames(experiment: Experiment): Experiment {
  const names = workedOutNames(experiment);
  const typed = experiment.arms.map((arm) => arm.typed ?? (!arm.alias && wasTyped(experiment, arm)));
  const taken = experiment.arms.filter((_, index) => typed[index]).map(({ name }) => name);
  const arms = experiment.arms.map((arm, index) => {
    let name = typed[index] ? arm.name : names[index];
    for (let twin = 2; !typed[index] && taken.includes(name); twin++) name = `${names[index]} (${twin})`;
    taken.push(name);
    return name === arm.name && typed[index] === arm.typed ? arm : { ...arm, name, typed: typed[index] };
  });
  return arms.every((arm, index) => arm === experiment.arms[index]) ? experiment : { ...experiment, arms };
}
