import { ALGORITHMS } from "../../schema/algorithms";
import { differences, type Config, type Path } from "../../schema/config";
import { defaultsOf, definitionOf } from "../../schema/environment";
import type { Arm, Experiment } from "../../schema/experiment";
import { presetConfig, PRESETS } from "../../schema/presets";
import { SETTINGS, type Setting, type SettingValue } from "../../schema/settings";
import { parseSweep, splitValues, type Sweep } from "../../schema/sweepPlan";
import { presetExperiment } from "../lab/experiments";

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
  const setting: Setting = SETTINGS[path];
  if (setting.type === "boolean") return axisOf(path, [false, true]);
  return axisOf(path, [config[path], setting.type === "choice" ? undefined : setting.paper]);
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
function settingsOf({ preset, config }: Experiment): [Path, SettingValue][] {
  const own = presetConfig(preset);
  const watched = presetExperiment(preset).config;
  const bundle = config.algorithm === own.algorithm ? {} : ALGORITHMS[config.algorithm].settings;
  // A module's settings are only in its own configs, and those at their defaults need no mention.
  return differences({ ...defaultsOf(definitionOf(config).settings), ...own, ...bundle }, config)
    .filter((path) => !(path.startsWith("metrics.") && config[path] === watched[path]))
    .map((path) => [path, config[path]]);
}

/** The draft on top of one arm of an experiment. A setting that is swept loses the arm's own values. */
export function sweepOf(experiment: Experiment, arm: Arm, { axes, ...sizes }: Draft): Sweep {
  const timed = axes.filter(({ step }) => step.trim() !== "");
  const inAny = (some: readonly DraftAxis[], path: Path): boolean => some.some((axis) => axis.path === path);
  return parseSweep({
    ...sizes,
    preset: experiment.preset,
    set: Object.fromEntries(
      settingsOf(experiment).filter(([path]) => !inAny(axes, path) || inAny(timed, path)),
    ),
    changes: arm.changes.filter(({ path }) => !inAny(axes, path)),
    axes: axes.map(({ path, values, step }) => ({
      path,
      step: step.trim() || undefined,
      values: splitValues(path, values),
    })),
  });
}
