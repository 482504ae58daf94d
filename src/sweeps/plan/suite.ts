import type { Config } from "../../config";
import type { PresetName } from "../../config/presets";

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

/**
 * Some presets have a clip and a KL term of their own. Starting every task from plain GRPO makes `advantage=rloo`
 * and `algorithm=rloo` the same arm. Measuring costs as much as training here, so it is done seldom.
 */
function task({ set, ...rest }: Omit<Task, "metric">): Task {
  const schedule = {
    "metrics.probeEvery": rest.steps / 2,
    "metrics.validateEvery": rest.steps / 4,
    "metrics.informationEvery": 0,
  };
  return { ...rest, set: { algorithm: "grpo", ...schedule, ...set }, metric: "val/success", rates: RATES };
}

/** The tasks of `compare`, chosen on seeds 1 to 4. A change here outdates every published comparison. */
export const SUITE: readonly Task[] = [
  task({
    name: "sparse-reward",
    title: "Sparse reward",
    preset: "code",
    set: { outOfReach: 0.6 },
    steps: 60,
  }),
  task({
    name: "many-updates",
    title: "Many updates a step",
    preset: "unstaged",
    set: { groups: 16, groupSize: 8, stepCost: 0.1, minibatchSize: 32, epochs: 4, learningRate: 0.0005 },
    steps: 16,
  }),
  task({
    name: "template-collapse",
    title: "Template collapse",
    preset: "template-collapse",
    set: { entropyCoef: 0.01, learningRate: 0.0005 },
    steps: 60,
  }),
  task({
    name: "lock-in",
    title: "Bandit lock-in",
    preset: "bandit-lock-in",
    set: {},
    steps: 20,
  }),
  task({
    name: "echo-trap",
    title: "Echo trap",
    preset: "echo-trap",
    set: { "bandit.reversed": true, learningRate: 0.002 },
    steps: 40,
  }),
  task({
    name: "coherence-trap",
    title: "Coherence trap",
    preset: "coherence-trap",
    set: { env: "code" },
    steps: 48,
  }),
];
