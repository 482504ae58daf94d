// The metrics that a run is judged by. Most are the lab's own; the rest exist only in other trainers' logs.
import { describeMetric } from "../../messages/metrics";

export const REWARD = "reward/mean";
export const KEPT_REWARD = "reward/kept_mean";
export const REWARD_SPREAD = "reward/std";
export const GROUP_SPREAD = "rollout/in_group_reward_std";
export const SUCCESS = "train/success";
export const VAL_SUCCESS = "val/success";
export const VAL_REWARD = "val/reward";
export const ENTROPY = "actor/entropy";
export const PROBE_ENTROPY = "probe/entropy";
export const SEQUENCE_ENTROPY = "collapse_first_turn_sample/reasoning_entropy_seq_est";
export const MI = "probe/mi";
export const RETRIEVAL = "probe/retrieval";
export const KL = "actor/kl_loss";
export const GRADIENT = "actor/grad_norm";
export const LOSS = "actor/loss";
export const LENGTH = "response_length/mean";
export const TRUNCATED = "response_length/clip_ratio";
export const VALID = "train/format_valid";
export const VALID_REASONING = "collapse/valid_thinking_rate";
export const TOKEN_ENTROPY = "actor/token_entropy";
export const CLIPPED = "actor/pg_clipfrac";
export const NOISE_ONLY = "groups/noise_only_share";
export const TIED = "rollout/tied_group_ratio";
export const TEXT_MATCH = "text/match";
export const IDENTICAL = "rollout/identical_group_ratio";
export const TEXT_WITHIN = "text/within";
export const TEXT_ACROSS = "text/across";
export const TEXT_LENGTH = "text/length";
/** The mean reward of the rollouts that were saved. */
export const SAVED_REWARD = "rollouts/reward";

/** The labels of what is measured of saved rollouts. docs/rollouts.md says what each means. */
export const ROLLOUT_METRICS = {
  [TEXT_MATCH]: "Match, estimated from text",
  "text/match_low": "Match, lower end",
  "text/match_high": "Match, upper end",
  [TEXT_WITHIN]: "Alike within a prompt",
  [TEXT_ACROSS]: "Alike across prompts",
  [TEXT_LENGTH]: "Reply length in characters",
  "model/mi": "MI under a given model",
  "model/mi_ceiling": "Ceiling of that MI",
  "model/retrieval": "Retrieval under a given model",
  [REWARD]: "Reward",
  "groups/count": "Groups",
  "groups/tied_share": "Tied groups",
  [NOISE_ONLY]: "Groups that differ by a small penalty",
  "groups/would_keep": "Groups that the filter would keep",
} as const;

/** The lab's own labels speak of its episodes and its filter, which a log need not have. */
const LABELS: ReadonlyMap<string, string> = new Map([
  ...Object.entries(ROLLOUT_METRICS),
  [KEPT_REWARD, "Reward of kept groups"],
  [REWARD_SPREAD, "Spread of rewards"],
  ["rollout/in_group_std", "Spread within a group"],
  [SUCCESS, "Training success"],
  [VAL_SUCCESS, "Validation success"],
  [VAL_REWARD, "Validation reward"],
  [ENTROPY, "Entropy"],
  [SEQUENCE_ENTROPY, "Entropy of a whole reasoning"],
  [TOKEN_ENTROPY, "Entropy a token"],
  [VALID, "Valid replies"],
  [VALID_REASONING, "Replies with a valid reasoning"],
  [KL, "KL to the reference"],
  [LENGTH, "Reply length"],
  [TRUNCATED, "Replies cut off"],
  [TIED, "Groups with tied rewards"],
]);

/** What a column can be picked for, in the order in which that is offered. */
export const MAPPABLE: readonly string[] = [
  REWARD,
  SUCCESS,
  VAL_SUCCESS,
  ENTROPY,
  KL,
  GRADIENT,
  LENGTH,
  TIED,
];

/** The name of the reward function whose mean a key is, as TRL and its kin log each. */
export function rewardPartIn(key: string): string | undefined {
  return /^(?:train\/)?rewards\/([^/]+)(?:\/mean)?$/.exec(key)?.[1];
}

export function labelOf(key: string): string {
  return LABELS.get(key) ?? describeMetric(key).label;
}

/** Whether a key is one of ours, and so is read as it is and is given in a report's steps. */
export function isOurs(key: string): boolean {
  return LABELS.has(key) || describeMetric(key).help !== "";
}
