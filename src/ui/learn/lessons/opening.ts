/** How a lesson's run begins: the scene's own settings, or those that a teacher or the student gave it. */
import type { Config, Path } from "../../../config";
import { tried } from "../../../config/errors";
import type { Experiment } from "../../../formats/experiment";
import { readLink } from "../../../formats/link";
import { presetConfig } from "../../../config/presets";
import { registryOf } from "../../../config/registry";
import { armConfig } from "../../state/arms";
import { presetExperiment } from "../../state/experiments";
import { withNames } from "../../state/names";
import { recordedOptions } from "../../state/recordings";
import type { RunPlan } from "./lesson";
import { suits } from "./place";
import { controlOf, hasSettingsOf } from "./roles";

/** The experiment of a link in the notes. A run file may have been edited, and then the scene's own will do. */
export function experimentIn(
  fragment: string | number | undefined,
  { config }: Experiment,
): Experiment | undefined {
  return fragment ? tried(() => readLink(String(fragment), registryOf(config))).value?.experiment : undefined;
}

/** The settings of the control's first step, but for those that would leave a fork nothing to change. */
function firstSettings({ scene, forks }: RunPlan, like: Experiment): Config | undefined {
  const control = controlOf(like);
  if (!control || !suits(like, scene)) return undefined;
  const [config, own] = [armConfig(like, control, 1), presetConfig(scene.preset, scene.overrides)];
  const taken = forks.filter((fork) => hasSettingsOf(config, fork));
  const paths = taken.flatMap(({ overrides }) => Object.keys(overrides) as Path[]);
  return { ...config, ...Object.fromEntries(paths.map((path) => [path, own[path]])) };
}

/**
 * One arm at step 0, on the seeds of `chance`. It begins as `like` did, if that is a run of the same scene. A scene of a
 * preset as it was recorded always opens on the recording, so that its lesson needs no download.
 */
export function openingOf(plan: RunPlan, like?: Experiment, chance?: Experiment): Experiment {
  const { preset, overrides, title, control, seeds = 1 } = plan.scene;
  const opened = presetExperiment(
    preset,
    (!overrides && recordedOptions(preset)) || {
      overrides: (like && firstSettings(plan, like)) ?? overrides,
      title,
      seed: chance?.seed,
      seeds: Math.max(seeds, chance?.seeds ?? 1),
    },
  );
  return withNames({ ...opened, arms: [{ ...opened.arms[0], alias: control }] });
}
