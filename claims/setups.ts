// What several claims share. Arms with equal settings under one setup are one run, trained once.
import type { Claim, Setup } from "../src/sweeps/claims/claim";

export const SUCCESS = "val/success";
export const IN_REACH = "train/success_in_reach";
export const MI = "probe/mi";
export const RETRIEVAL = "probe/retrieval";
export const ENTROPY = "probe/entropy";
export const KEPT = "rollout/filter_kept_ratio";
export const IDENTICAL = "rollout/identical_group_ratio";

/** Linear top-p 0.9 by reward variance, without the groups that do not vary. */
export const TOP_P = { "filter.enabled": true } as const;
/** As many groups as top-p would keep, drawn at random. */
export const AT_RANDOM = { ...TOP_P, "filter.strategy": "random" } as const;
/** A fixed quarter of the groups, whether they vary or not. */
export const TOP_K = {
  ...TOP_P,
  "filter.strategy": "top-k",
  "filter.value": 0.25,
  "filter.includeZero": true,
} as const;

export const DEMO: Setup = {
  preset: "template-collapse",
  steps: 200,
  every: 10,
  measure: ["probe", "validate"],
  staged: "The entropy bonus is 25 times the paper's.",
};
export const DEMO_DIFFERS =
  "The collapse is staged: the entropy bonus is 25 times the paper's, 70% of training boards cannot be solved, and there is no step cost. We train GRPO on 32 × 4 episodes; the paper, PPO on 8 × 16.";

export const PAPER: Setup = { ...DEMO, preset: "paper-coefficients", staged: undefined };
export const PAPER_DIFFERS =
  "The entropy bonus and the step cost are the paper's. 70% of training boards cannot be solved, which stands in for prompts that its model never solves. We train GRPO on 32 × 4 episodes; the paper, PPO on 8 × 16.";

export const FIG_5_PANELS: Claim["figure"] = [
  { metric: SUCCESS, cover: [1] },
  { metric: RETRIEVAL, cover: [1] },
  { metric: ENTROPY, cover: [4] },
  { metric: MI, cover: [4] },
];

/** The four runs of RAGEN-2's Fig. 5, with its regularisers multiplied by `scale`. */
export function fourRuns(scale: number): Claim["arms"] {
  return {
    "No filter": {},
    "Top-p": TOP_P,
    "More entropy bonus": { entropyCoef: (3 * scale) / 1000 },
    KL: { klType: "k3", klCoef: (3 * scale) / 10000 },
  };
}

/** RAGEN-2's algorithm, coefficients and share of prompts without signal. */
export const RAGEN2: Setup = {
  preset: "paper-coefficients",
  set: { algorithm: "ppo", outOfReach: 0.5 },
  steps: 200,
  every: 20,
  measure: ["validate"],
};
export const RAGEN2_PROBED: Setup = { ...RAGEN2, measure: ["probe", "validate", "information"] };
export const RAGEN2_DIFFERS =
  "As in the paper, the default is PPO with an entropy bonus of 0.001 and a step cost of 0.1. Half of the training boards cannot be solved, which stands in for prompts that its model never solves. A step is one update on 32 × 4 episodes, not four on 8 × 16. Unlike the paper's, our unfiltered run does not collapse here.";

/** The three sweeps of RAGEN-2's Fig. 13, each from its weakest setting to its strongest. */
export const KL_SWEEP: Claim["arms"] = {
  "KL 0": { entropyCoef: 0 },
  ...Object.fromEntries(
    [0.001, 0.01, 0.1].map((klCoef) => [`KL ${klCoef}`, { klType: "k3", klCoef, entropyCoef: 0 }]),
  ),
};
export const ENTROPY_SWEEP = Object.fromEntries(
  [0, 0.001, 0.01, 0.1].map((entropyCoef) => [`Bonus ${entropyCoef}`, { entropyCoef }]),
);
export const KEEP_SWEEP = {
  "No filter": {},
  ...Object.fromEntries([0.98, 0.9, 0.6, 0.4].map((p) => [`Top-p ${p}`, { ...TOP_P, "filter.value": p }])),
};

export const TASKS_DIFFER =
  "The tasks are small stand-ins. We train PPO for 200 steps, each one update on 32 × 4 episodes, where the paper makes four on 8 × 16.";

export const ECHO: Setup = { preset: "echo-trap", steps: 400, every: 20, measure: ["probe", "validate"] };

/** StarPO, in RAGEN's batches and for as many steps. */
export const RAGEN: Setup = { preset: "echo-trap", steps: 200, every: 10, measure: ["validate"] };
export const THREE_TASKS = {
  Bandit: {},
  Sokoban: { env: "sokoban", stepCost: 0.1 },
  FrozenLake: { env: "frozen-lake" },
} as const;
export const GAE = { advantage: "gae" } as const;

/** From the pilot in `experiments/claimRates.ts`, which trains the baseline alone. */
export const RATES = { Bandit: 0.008, Sokoban: 0.001, FrozenLake: 0.004 };
export const UNSTABLE: Setup = {
  ...RAGEN,
  staged: "The learning rate is raised until plain PPO rises and then falls.",
};
export const UNSTABLE_TASKS = {
  Bandit: { ...THREE_TASKS.Bandit, learningRate: RATES.Bandit },
  Sokoban: { ...THREE_TASKS.Sokoban, learningRate: RATES.Sokoban },
  FrozenLake: { ...THREE_TASKS.FrozenLake, learningRate: RATES.FrozenLake },
};
export const UNSTABLE_DIFFERS =
  "A task takes the lowest learning rate at which plain PPO rose and then fell in a pilot, or our usual 0.001 if it did so at none. The lake's slip is 0.02, not 2/3, and the critic is a linear head.";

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
  measure: ["validate"],
};
export const TRAP_DIFFERS =
  "The paper's model was asked about a screen that it could not see. Here the task is arithmetic, with half of the sums out of reach.";

export const SUMS: Setup = {
  preset: "lm-collapse",
  steps: 30,
  every: 5,
  measure: ["probe", "validate"],
  staged:
    "The coefficients are the paper's, but we built the task: three sums in four are too hard for the model, half of the examples in its prompt reason generically, and its line of reasoning has limits on its length.",
};
export const SUMS_DIFFER =
  "The model is SmolLM2-135M-Instruct, with LoRA on its top 6 blocks, and the task is a × b + c. We train GRPO on 8 × 4 replies; the paper, PPO on 8 × 16. The cause is the paper's, groups whose rewards hardly vary, but the route is amplified noise where the paper stresses the regulariser: GRPO divides the format penalty by a small spread. Success is on 32 held-out easy sums, and MI, retrieval and entropy on 16 replies to 8 of them.";
