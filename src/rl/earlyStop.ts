// RAGEN's three early stops, with the thresholds of its code. The paper's variance stop waits 5 steps, not 10.

export type EarlyStop = "reward-variance-collapse" | "empty-filtered-steps" | "low-validation-success";

/** Plain JSON, since checkpoints hold it. */
export interface EarlyStopState {
  /** The mean in-group reward std of the first `baselineSteps` steps that kept a group. */
  readonly baseline: number;
  readonly baselineSteps: number;
  /** How many times in a row each condition has held. */
  readonly streaks: Readonly<Record<EarlyStop, number>>;
  readonly fired: readonly EarlyStop[];
}

/** What one step showed. Whatever is left out neither extends a streak nor breaks it. */
export interface EarlyStopEvidence {
  readonly keptGroups?: number;
  /** `rollout/in_group_reward_std` */
  readonly rewardStd?: number;
  readonly validationSuccess?: number;
}

export const INITIAL_EARLY_STOPS: EarlyStopState = {
  baseline: 0,
  baselineSteps: 0,
  streaks: { "reward-variance-collapse": 0, "empty-filtered-steps": 0, "low-validation-success": 0 },
  fired: [],
};

const BASELINE_STEPS = 10;
const PATIENCE: Record<EarlyStop, number> = {
  "reward-variance-collapse": 10,
  "empty-filtered-steps": 5,
  "low-validation-success": 5,
};

/**
 * Takes in one step, and returns the stops that it sets off. Each fires at most once in a run.
 *   reward-variance-collapse  reward std < 0.1 · baseline on 10 steps in a row, not counting empty ones
 *   empty-filtered-steps      the filter keeps nothing on 5 steps in a row
 *   low-validation-success    success < 0.01 at 5 validations in a row
 */
export function advanceEarlyStops(
  state: EarlyStopState,
  { keptGroups, rewardStd, validationSuccess }: EarlyStopEvidence,
): { state: EarlyStopState; fired: EarlyStop[] } {
  let { baseline, baselineSteps } = state;
  const streaks = { ...state.streaks };
  const fired: EarlyStop[] = [];
  const observe = (stop: EarlyStop, holds: boolean): void => {
    streaks[stop] = holds ? streaks[stop] + 1 : 0;
    if (streaks[stop] >= PATIENCE[stop] && !state.fired.includes(stop)) fired.push(stop);
  };
  if (rewardStd !== undefined && keptGroups !== 0) {
    if (baselineSteps < BASELINE_STEPS) baseline += (rewardStd - baseline) / ++baselineSteps;
    else observe("reward-variance-collapse", rewardStd < 0.1 * baseline);
  }
  if (keptGroups !== undefined) observe("empty-filtered-steps", keptGroups === 0);
  if (validationSuccess !== undefined) observe("low-validation-success", validationSuccess < 0.01);
  return { state: { baseline, baselineSteps, streaks, fired: [...state.fired, ...fired] }, fired };
}
