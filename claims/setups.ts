// What several claims share. Arms with equal settings under one setup are one run, trained once.
import type { Setup } from "../src/analysis/claims/claim";

export const SUCCESS = "val/success";
export const MI = "probe/mi";
export const RETRIEVAL = "probe/retrieval";
export const ENTROPY = "probe/entropy";
export const IDENTICAL = "rollout/identical_group_ratio";

/** Linear top-p 0.9 by reward variance, without the groups that do not vary. */
export const TOP_P = { "filter.enabled": true } as const;
/** A fixed quarter of the groups, whether they vary or not. */
export const TOP_K = {
  ...TOP_P,
  "filter.strategy": "top-k",
  "filter.value": 0.25,
  "filter.includeZero": true,
} as const;

export const DEMO: Setup = {
  preset: "template-collapse",
  steps: 400,
  every: 10,
  measure: ["probe", "validate"],
  staged: "The entropy bonus is 25 times the paper's.",
};
export const DEMO_SHORT: Setup = { ...DEMO, steps: 200, every: 20 };
export const DEMO_DIFFERS =
  "The collapse is staged: the entropy bonus is 25 times the paper's, 70% of training boards cannot be solved, and there is no step cost. We train GRPO on 32 × 4 episodes; the paper, PPO on 8 × 16.";

export const PAPER: Setup = { ...DEMO, preset: "paper-coefficients", staged: undefined };
export const PAPER_SHORT: Setup = {
  ...PAPER,
  steps: 200,
  every: 20,
  measure: ["probe", "validate", "information"],
};
export const PAPER_DIFFERS =
  "The entropy bonus and the step cost are the paper's. 70% of training boards cannot be solved, which stands in for prompts that its model never solves, and a step has 32 × 4 episodes, not 8 × 16. We train GRPO unless an arm names another; the paper's default is PPO.";

/** The three sweeps of RAGEN-2's Fig. 13, each from its weakest setting to its strongest. */
export const KL_SWEEP = Object.fromEntries(
  [0, 0.001, 0.01, 0.1].map((klCoef) => [`KL ${klCoef}`, { klCoef, entropyCoef: 0 }]),
);
export const ENTROPY_SWEEP = Object.fromEntries(
  [0, 0.001, 0.01, 0.03, 0.1].map((entropyCoef) => [`Bonus ${entropyCoef}`, { entropyCoef }]),
);
export const KEEP_SWEEP = {
  "No filter": {},
  ...Object.fromEntries([0.98, 0.9, 0.6, 0.4].map((p) => [`Top-p ${p}`, { ...TOP_P, "filter.value": p }])),
};

/** RAGEN-2's four tasks, under PPO. */
export const ON_FOUR_TASKS: Setup = {
  preset: "paper-coefficients",
  set: { algorithm: "ppo", outOfReach: 0.5 },
  steps: 200,
  every: 20,
  measure: ["validate"],
};
export const FOUR_TASKS = {
  Sokoban: {},
  FrozenLake: { env: "frozen-lake", stepCost: 0 },
  Math: { env: "math", stepCost: 0 },
  Countdown: { env: "countdown", stepCost: 0 },
} as const;
export const FOUR_TASKS_DIFFERS =
  "The tasks are small stand-ins, with half of the training prompts out of reach. We train 200 steps of 32 × 4 episodes, not 400 of 8 × 16.";

export const ECHO: Setup = { preset: "echo-trap", steps: 400, every: 20, measure: ["probe", "validate"] };

/** RAGEN's three tasks, at a learning rate at which success does fall. */
export const UNSTABLE: Setup = {
  preset: "echo-trap",
  set: { learningRate: 0.01 },
  steps: 150,
  every: 5,
  measure: ["validate"],
};
export const RAGEN: Setup = { preset: "echo-trap", steps: 200, every: 10, measure: ["validate"] };
export const THREE_TASKS = {
  Bandit: {},
  Sokoban: { env: "sokoban", stepCost: 0.1 },
  FrozenLake: { env: "frozen-lake" },
} as const;
export const GAE = { advantage: "gae" } as const;
export const UNSTABLE_DIFFERS =
  "The learning rate is ten times our usual one, at which success seldom falls; steps so large may break a policy by themselves. The lake's slip is 0.02, not 2/3, and the critic is a linear head.";

/** Sokoban under PPO, in RAGEN's batches and with nothing staged. */
export const RAGEN_SOKOBAN: Setup = {
  preset: "echo-trap",
  set: { ...THREE_TASKS.Sokoban, ...GAE },
  steps: 200,
  every: 20,
  measure: ["validate"],
};

export const LOCKING: Setup = {
  preset: "self-locking",
  set: { algorithm: "ppo" },
  steps: 200,
  every: 20,
  measure: ["validate"],
  staged: "We built the task so that training on outcomes alone locks in.",
};
export const AREW_MODES = {
  "Outcome only": {},
  "AS only": { "arew.mode": "as" },
  "AS and BT": { "arew.mode": "as+bt" },
} as const;
export const LOCKING_DIFFERS =
  "Our task, finding a device's broken parts with four probes, stands in for MediQ and FloDial. The proxies for action selection (AS) and belief tracking (BT) are our own definitions.";

export const TRAP: Setup = {
  preset: "coherence-trap",
  steps: 400,
  every: 20,
  measure: ["probe", "validate"],
};
export const TRAP_DIFFERS =
  "The paper's model was asked about a screen that it could not see. Here the task is arithmetic, with half of the sums out of reach.";
