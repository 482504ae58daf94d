/** Which arm plays which part in a finding. An arm is known by its settings, so the user's own can play one too. */
import { differences, type Config, type Path } from "../../../config";
import { MAX_ARMS, type Arm, type Experiment } from "../../../formats/experiment";
import { armConfig } from "../../state/arms";
import type { Fork } from "./lesson";

/** Arm ids, by role. */
export type Cast = Readonly<Record<string, number>>;

/** A lesson's run begins with this one arm. */
export const CONTROL_ID = 0;

export function controlOf({ arms }: Experiment): Arm | undefined {
  return arms.find(({ id }) => id === CONTROL_ID);
}

/** Whether the fork would change nothing. */
export function hasSettingsOf(config: Config, { overrides }: Fork): boolean {
  return Object.entries(overrides).every(([path, value]) => config[path as Path] === value);
}

/** Whether, at every step up to `last`, the arm differs from the control by the fork's settings and nothing else. */
function plays(experiment: Experiment, control: Arm, arm: Arm, fork: Fork, last: number): boolean {
  const [left, { at = 0, latest = at }] = [arm.fork?.step ?? NaN, fork];
  if (!(left >= at && left <= latest)) return false;
  const steps = new Set([left + 1, ...[...control.changes, ...arm.changes].map(({ step }) => step)]);
  return [...steps].every((step) => {
    if (step > last) return true;
    const [base, own] = [control, arm].map((each) => armConfig(experiment, each, step));
    if (step <= left) return differences(base, own).length === 0;
    return !hasSettingsOf(base, fork) && differences({ ...base, ...fork.overrides }, own).length === 0;
  });
}

export function armFor(experiment: Experiment, fork: Fork, last: number): Arm | undefined {
  const control = controlOf(experiment);
  return control && experiment.arms.find((arm) => plays(experiment, control, arm, fork, last));
}

/** Undefined unless every part is played up to step `last`. */
export function castOf(experiment: Experiment, forks: readonly Fork[], last: number): Cast | undefined {
  const parts = forks.map((fork) => [fork.role, armFor(experiment, fork, last)?.id] as const);
  if (!controlOf(experiment) || parts.some(([, id]) => id === undefined)) return undefined;
  return { control: CONTROL_ID, ...Object.fromEntries(parts) };
}

/** Whether the control is still there, with room beside it for the arms that are missing. */
export function hasRoom(experiment: Experiment, forks: readonly Fork[], last: number): boolean {
  const missing = forks.filter((fork) => !armFor(experiment, fork, last));
  return controlOf(experiment) !== undefined && experiment.arms.length + missing.length <= MAX_ARMS;
}
