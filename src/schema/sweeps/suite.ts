import type { Config } from "../config";
import type { PresetName } from "../presets";

/** What the arms of a comparison train on, and the metric that scores them at its last step. */
export interface Task {
  readonly name: string;
  readonly title: string;
  readonly preset: PresetName;
  readonly set: Partial<Config>;
  readonly steps: number;
  readonly metric: string;
  /**
   * Every arm trains at each of these multiples of its learning rate, with `matchScale` on. A stored comparison
   * from before the search has none, and its arms trained once, at their own scale.
   */
  readonly rates?: readonly number[];
}

export const RATES: readonly number[] = [0.5, 1, 2];

const POINTS_A_CURVE = 4;

/**
 * Some presets have a clip and a KL term of their own. Starting every task from plain GRPO makes `advantage=rloo`
 * and `algorithm=rloo` the same arm. Measuring costs as much as training here, so it is done seldom.
 */
function task({ set, ...rest }: Task): Task {
  const every = rest.steps / POINTS_A_CURVE;
  const schedule = {
    "metrics.probeEvery": every,
    "metrics.validateEvery": every,
    "metrics.informationEvery": 0,
  };
  return { ...rest, set: { algorithm: "grpo", ...schedule, ...set } };
}

/** The tasks of `compare`, chosen on seeds 1 and 2. A change here outdates every published comparison. */
export const SUITE: readonly Task[] = [
  task({
    name: "sparse-reward",
    title: "Sparse reward",
    preset: "code",
    set: { outOfReach: 0.8 },
    steps: 120,
    metric: "val/success",
  }),
  task({
    name: "many-updates",
    title: "Many updates a step",
    preset: "unstaged",
    set: { minibatchSize: 32, epochs: 4, learningRate: 0.002 },
    steps: 20,
    metric: "val/success",
  }),
  task({
    name: "template-collapse",
    title: "Template collapse",
    preset: "template-collapse",
    set: {},
    steps: 80,
    metric: "val/success",
  }),
  task({
    name: "lock-in",
    title: "Bandit lock-in",
    preset: "bandit-lock-in",
    set: {},
    steps: 40,
    metric: "val/success",
  }),
  task({
    name: "echo-trap",
    title: "Echo trap",
    preset: "echo-trap",
    set: {},
    steps: 160,
    metric: "probe/entropy",
  }),
  task({
    name: "coherence-trap",
    title: "Coherence trap",
    preset: "coherence-trap",
    set: {},
    steps: 80,
    metric: "val/success",
  }),
];
