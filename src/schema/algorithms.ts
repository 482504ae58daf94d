import type { Config } from "./settings";

export type AlgorithmName = Config["algorithm"];

export interface Algorithm {
  readonly title: string;
  readonly summary: string;
  readonly settings: Partial<Config>;
}

const PLAIN = { loss: "ppo", clipLow: 0.2, clipHigh: 0.28, klCoef: 0, klType: "k1", klIn: "loss" } as const;
const BY_REWARD_SPREAD = {
  "filter.enabled": true,
  "filter.metric": "reward-variance",
  "filter.order": "largest",
} as const;

/** An algorithm is a named bundle of settings. All of them go through the one training step. */
export const ALGORITHMS: Record<AlgorithmName, Algorithm> = {
  grpo: {
    title: "GRPO",
    summary: "Judges an episode against its group, in units of the group's spread.",
    settings: { ...PLAIN, advantage: "grpo" },
  },
  ppo: {
    title: "PPO",
    summary: "Judges each token against a learned critic.",
    settings: { ...PLAIN, advantage: "gae" },
  },
  "dr-grpo": {
    title: "Dr. GRPO",
    summary: "GRPO without the division by the group's spread.",
    settings: { ...PLAIN, advantage: "dr-grpo" },
  },
  dapo: {
    title: "DAPO",
    summary: "PPO with clip-higher, on only the groups whose rewards differ at all.",
    settings: {
      ...PLAIN,
      ...BY_REWARD_SPREAD,
      advantage: "gae",
      "filter.strategy": "top-p",
      "filter.value": 1,
      "filter.includeZero": false,
    },
  },
  rloo: {
    title: "RLOO",
    summary: "Judges an episode against the mean of the rest of its group.",
    settings: { ...PLAIN, advantage: "rloo" },
  },
  "reinforce++": {
    title: "REINFORCE++",
    summary: "Judges the reward still to come against the whole batch.",
    settings: { ...PLAIN, advantage: "reinforce++" },
  },
  "reinforce++-baseline": {
    title: "REINFORCE++ with baseline",
    summary: "Subtracts the group's mean, then standardises over the batch.",
    settings: { ...PLAIN, advantage: "reinforce++-baseline" },
  },
  gspo: {
    title: "GSPO",
    summary: "GRPO's advantages, with one clipped ratio for a whole episode.",
    settings: { ...PLAIN, advantage: "grpo", loss: "gspo" },
  },
  starpo: {
    title: "StarPO",
    summary: "RAGEN's first recipe: GRPO's advantages, an even clip and a small KL term.",
    settings: { ...PLAIN, advantage: "grpo", clipHigh: 0.2, klCoef: 0.001 },
  },
  "starpo-s": {
    title: "StarPO-S",
    summary: "StarPO with clip-higher, no KL term, and only the quarter of groups whose rewards vary most.",
    settings: {
      ...PLAIN,
      ...BY_REWARD_SPREAD,
      advantage: "grpo",
      "filter.strategy": "top-k",
      "filter.value": 0.25,
      "filter.includeZero": true,
    },
  },
};

export function usesCritic(config: Config): boolean {
  return config.advantage === "gae" || config.advantage === "bilevel-gae";
}

/** Whether the advantage compares an episode with the others of its group. */
export function isGroupRelative(config: Config): boolean {
  return !usesCritic(config) && config.advantage !== "reinforce++";
}
