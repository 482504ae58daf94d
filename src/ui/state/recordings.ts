/**
 * The runs that come with the lab, for policies that are a download. Each is an ordinary run file without weights.
 * An experiment with its settings and seed shows its steps, as far as each arm's changes agree with a recorded arm's.
 */
import { differences, type Overrides } from "../../config";
import { MAX_NAME_LENGTH, type Arm, type Experiment } from "../../formats/experiment";
import { pastUntil, type Recording } from "../../formats/history";
import type { Change } from "../../config/run";
import { readRunFile, type StoredRun } from "../../formats/runFile";
import type { PresetName } from "../../config/presets";
import { armConfig, forkArm, openingArms } from "./arms";
import { presetExperiment } from "./experiments";
import { withNames } from "./names";
import type { Platform } from "./platform";
import { isRemedyOn } from "./remedy";
import type { LoadOptions } from "./types";

interface RecordingPlan extends LoadOptions {
  readonly steps: number;
  /** The arms beside the first, which each leave it after a step. */
  readonly forks: readonly { readonly step: number; readonly overrides: Overrides }[];
}

/** `npm run record:lm` trains these. Each has the first seed of the claim of its name. */
export const RECORDINGS: Partial<Record<PresetName, RecordingPlan>> = {
  "lm-collapse": {
    seed: 301,
    steps: 40,
    forks: [
      { step: 0, overrides: { "filter.enabled": true } },
      // A change acts from the step after its fork.
      { step: 9, overrides: { "filter.enabled": true } },
      { step: 4, overrides: { "filter.enabled": true } },
    ],
  },
  "lm-sokoban": { seed: 301, steps: 30, forks: [] },
};

const LABEL = " (recorded)";

/** Under `public`. */
export const recordingFile = (preset: PresetName): string => `results/${preset}.json`;

export async function readRecording(platform: Platform, preset: PresetName): Promise<StoredRun> {
  return readRunFile(await platform.readFile(recordingFile(preset)));
}

/** What opens a preset on the first arm of its recorded run, if it has one. */
export const recordedOptions = (preset: PresetName): LoadOptions | undefined => RECORDINGS[preset];

/** A preset's recorded run with all its arms, if it has one. */
export function recordedExperiment(preset: PresetName): Experiment | undefined {
  const plan = RECORDINGS[preset];
  const forked = plan?.forks.reduce(
    (experiment, { step, overrides }, index) =>
      forkArm(experiment, { id: index + 1, fork: { parent: 0, step } }, overrides),
    presetExperiment(preset, plan),
  );
  return forked && labelled(withNames(forked), true);
}

/** The same as the page opens it. The arms that leave later come with a flip of the switch, as in a live run. */
export function openedRecording(preset: PresetName): Experiment | undefined {
  const recorded = recordedExperiment(preset);
  return recorded && { ...recorded, arms: openingArms(recorded) };
}

export function hasRecording({ preset, config, seed, seeds }: Experiment): boolean {
  const recorded = recordedExperiment(preset);
  return (
    !!recorded && seed === recorded.seed && seeds === 1 && differences(config, recorded.config).length === 0
  );
}

/** The title says so, since it goes with a run into its figures, files and reports. */
export function labelled(experiment: Experiment, recorded: boolean): Experiment {
  const { title } = experiment;
  if (title.endsWith(LABEL) === recorded) return experiment;
  const stem = title.slice(0, recorded ? MAX_NAME_LENGTH - LABEL.length : -LABEL.length);
  return { ...experiment, title: recorded ? stem + LABEL : stem };
}

/** The last step that two arms of one experiment train alike. */
export function lastSharedStep(a: Arm, b: Arm): number {
  const keyOf = ({ step, path, value, ramp }: Change): string =>
    [step, path, value, ramp?.until, ramp?.to].join();
  const without = (arm: Arm, other: Arm): Change[] =>
    arm.changes.filter((change) => other.changes.every((each) => keyOf(each) !== keyOf(change)));
  return Math.min(...[...without(a, b), ...without(b, a)].map(({ step }) => step - 1));
}

/** Of the recorded arms that have the remedy on or off after `step`, the one that was switched last. */
export function nearestFlip(experiment: Experiment, step: number, on: boolean): Arm | undefined {
  if (!hasRecording(experiment)) return undefined;
  const { preset } = experiment;
  return recordedExperiment(preset)!
    .arms.filter((arm) => (arm.fork?.step ?? 0) <= step)
    .sort((a, b) => (a.fork?.step ?? 0) - (b.fork?.step ?? 0))
    .findLast((arm) => isRemedyOn(preset, armConfig(experiment, arm, step + 1)) === on);
}

/** As many of an arm's steps as `run` holds. */
export function recordedPast(run: StoredRun, { arms }: Experiment, arm: Arm): Recording {
  const parent = arms.find(({ id }) => id === arm.fork?.parent);
  // A fork that is still its parent's twin was made to be changed, which its recorded future would forbid.
  const last = parent && lastSharedStep(arm, parent) === Infinity ? arm.fork!.step : Infinity;
  const pasts = run.experiment.arms.map((recorded) =>
    pastUntil(run.recordings.get(recorded.id)!, Math.min(last, lastSharedStep(arm, recorded))),
  );
  return pasts.reduce((longest, past) => (past.history.head > longest.history.head ? past : longest));
}
