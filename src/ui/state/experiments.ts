import { configure, differences, parseOverrides, type Config, type Overrides, type Path } from "../../config";
import { policyOf } from "../../config/environment";
import { tried } from "../../config/errors";
import { cleanName, MAX_SEEDS, type Experiment } from "../../formats/experiment";
import { pluginsUsedBy } from "../../config/plugins/use";
import { parsePreset, presetConfig, PRESETS, type PresetName } from "../../config/presets";
import { MAX_SEED, timeline, type Change } from "../../config/run";
import type { PluginVersion } from "../../formats/runFile";
import { parseWhole } from "../../config/values";
import { registryOf, settingOf, valueOf } from "../../config/registry";
import { algorithmOf } from "../../config/algorithms";
import { withNames } from "./names";
import type { LoadOptions } from "./types";

/** Collapse forms in about 30 steps, so the page measures more often than the presets do. Training is the same. */
export const CLOSE_WATCH = { "metrics.probeEvery": 2, "metrics.validateEvery": 5 };

export function withSeeds(experiment: Experiment, seed: unknown, count: unknown): Experiment {
  const seeds = parseWhole("The number of seeds", count, 1, MAX_SEEDS);
  return { ...experiment, seeds, seed: parseWhole("The seed", seed, 0, MAX_SEED - seeds + 1) };
}

export function presetExperiment(name: PresetName, options: LoadOptions = {}): Experiment {
  const preset = parsePreset(name);
  const { can } = policyOf(presetConfig(preset, options.overrides, options.registry));
  const config = presetConfig(
    preset,
    { ...(can.replay && CLOSE_WATCH), ...options.overrides },
    options.registry,
  );
  const experiment: Experiment = {
    title: cleanName(options.title ?? PRESETS[preset].title),
    preset,
    config,
    seed: 0,
    seeds: 1,
    arms: [{ id: 0, name: "", typed: false, colour: 0, changes: [] }],
    backend: "auto",
    locked: [],
    questions: [],
    lesson: options.lesson,
  };
  return withNames(withSeeds(experiment, options.seed ?? 1, options.seeds ?? 1));
}

/** The loaded plugins that any arm trains with, at any step. */
export function pluginsOf({ config, arms }: Experiment): PluginVersion[] {
  const changed = arms.flatMap(({ changes }) => changes.map(({ path, value }) => ({ [path]: value })));
  return pluginsUsedBy([config, ...changed], registryOf(config)).map(({ file, digest }) => ({
    file,
    digest,
  }));
}

/** Whether `overrides` alter a setting that cannot change during a run. */
export function needsRestart(config: Config, overrides: Overrides): boolean {
  return Object.entries(parseOverrides(overrides, registryOf(config))).some(
    ([path, value]) => !settingOf(config, path as Path).live && valueOf(config, path as Path) !== value,
  );
}

function canRun(config: Config, changes: readonly Change[]): boolean {
  return !tried(() => timeline({ config, changes })).refusal;
}

/**
 * The same arms from another starting config, without their own changes of the settings given now. `dropped` are the
 * settings that had to give way, such as the share out of reach in an environment that has no such problems.
 */
export function withConfig(
  before: Experiment,
  overrides: Overrides,
): { experiment: Experiment; dropped: Path[] } {
  const config = configure(before.config, overrides);
  const given = parseOverrides(overrides, registryOf(config));
  const asked = { ...given, ...(given.algorithm && algorithmOf(config, given.algorithm).settings) };
  const dropped = new Set(
    differences(before.config, config).filter(
      (path) => !(path in asked) && path in config && path in before.config,
    ),
  );
  const arms = before.arms.map((arm) => {
    const changes = arm.changes.filter(({ path }) => !(path in given));
    if (!canRun(config, changes))
      for (const change of changes) if (!canRun(config, [change])) dropped.add(change.path);
    return { ...arm, changes };
  });
  const fitted = arms.map((arm) => ({
    ...arm,
    changes: arm.changes.filter(({ path }) => !dropped.has(path)),
  }));
  for (const { changes } of fitted) timeline({ config, changes });
  return {
    experiment: { ...before, config, arms: fitted },
    dropped: [...dropped].filter((path) => path in config),
  };
}
