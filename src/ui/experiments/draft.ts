import { algorithmOf, type AlgorithmName } from "../../config/algorithms";
import { differences, type Config, type Path } from "../../config";
import { defaultsOf, definitionOf } from "../../config/environment";
import type { Arm, Experiment } from "../../formats/experiment";
import { presetConfig, PRESETS } from "../../config/presets";
import type { Change } from "../../config/run";
import { type SettingValue } from "../../config/settings";
import { parseSweep, splitValues, type Sweep } from "../../sweeps/plan/plan";
import { registryOf, settingOf, valueOf } from "../../config/registry";
import { presetExperiment } from "../state/experiments";

/** An axis as typed. An empty step is the start. */
export interface DraftAxis {
  readonly path: Path;
  readonly values: string;
  readonly step: string;
}

/** The form, as typed. */
export interface Draft {
  readonly axes: readonly DraftAxis[];
  readonly seed: string;
  readonly seeds: string;
  readonly steps: string;
}

function axisOf(path: Path, values: readonly (SettingValue | undefined)[]): DraftAxis {
  return { path, values: [...new Set(values)].filter((value) => value !== undefined).join(", "), step: "" };
}

/** Values to begin with: both sides of a switch, or the present value and the paper's. */
export function suggestedAxis(path: Path, config: Config): DraftAxis {
  const setting = settingOf(config, path);
  if (setting.type === "boolean") return axisOf(path, [false, true]);
  return axisOf(path, [valueOf(config, path), setting.type === "choice" ? undefined : setting.paper]);
}

/** The preset's remedy, off and on. */
export function firstDraft({ preset, seed }: Experiment): Draft {
  const off = presetConfig(preset);
  const remedy = Object.entries(PRESETS[preset].remedy.settings) as [Path, SettingValue][];
  return {
    axes: remedy.map(([path, on]) => axisOf(path, [off[path], on])),
    seed: String(seed),
    seeds: "5",
    steps: "300",
  };
}

/** What `--set` must say to get from the preset to the experiment. The page's closer watch only costs time here. */
export function settingsOf({ preset, config }: Experiment): [Path, SettingValue][] {
  const own = presetConfig(preset, {}, registryOf(config));
  const watched = presetExperiment(preset).config;
  const bundle = config.algorithm === own.algorithm ? {} : algorithmOf(config).settings;
  // A module's settings are only in its own configs, and those at their defaults need no mention.
  return differences({ ...defaultsOf(definitionOf(config).settings), ...own, ...bundle }, config)
    .filter((path) => !(path.startsWith("metrics.") && config[path] === watched[path]))
    .map((path) => [path, valueOf(config, path)]);
}

/**
 * The arm's changes that leave the swept settings alone. The lab spells out an algorithm's bundle beside its name,
 * so where the two would undo the grid, the name goes, and with a swept algorithm its bundle too.
 */
function changesBeside(config: Config, axes: readonly DraftAxis[], changes: readonly Change[]): Change[] {
  const isSwept = (path: string, at: number): boolean =>
    axes.some((axis) => axis.path === path && at >= (Number(axis.step) || 0));
  const bundleAt = (at: number): Partial<Config> => {
    const named = changes.findLast(({ step, path }) => step === at && path === "algorithm");
    return named ? algorithmOf(config, named.value as AlgorithmName).settings : {};
  };
  return changes.filter(({ step, path, value }) => {
    if (isSwept(path, step)) return false;
    if (path === "algorithm") return !Object.keys(bundleAt(step)).some((part) => isSwept(part, step));
    return !(isSwept("algorithm", step) && bundleAt(step)[path] === value);
  });
}

/** The draft on top of one arm of an experiment. From where a setting is swept, it loses the arm's own values. */
export function sweepOf(experiment: Experiment, arm: Arm, { axes, ...sizes }: Draft): Sweep {
  const timed = axes.filter(({ step }) => step.trim() !== "");
  const inAny = (some: readonly DraftAxis[], path: Path): boolean => some.some((axis) => axis.path === path);
  return parseSweep(
    {
      ...sizes,
      preset: experiment.preset,
      set: Object.fromEntries(
        settingsOf(experiment).filter(([path]) => !inAny(axes, path) || inAny(timed, path)),
      ),
      changes: changesBeside(experiment.config, axes, arm.changes),
      axes: axes.map(({ path, values, step }) => ({
        path,
        step: step.trim() || undefined,
        values: splitValues(path, values),
      })),
    },
    registryOf(experiment.config),
  );
}
