// Each trainer as data: how its logs are told apart, what it calls our metrics, and what its settings are called.
import {
  CLIPPED,
  ENTROPY,
  GRADIENT,
  GROUP_SPREAD,
  KEPT_REWARD,
  KL,
  LENGTH,
  LOSS,
  MI,
  PROBE_ENTROPY,
  RETRIEVAL,
  REWARD,
  REWARD_SPREAD,
  SAVED_REWARD,
  SUCCESS,
  TIED,
  TRUNCATED,
  VAL_REWARD,
  VAL_SUCCESS,
  VALID,
} from "../diagnosis/metrics";

/** What advice may ask to change. `rollouts` is what saves prompts and replies. */
export type Lever =
  | "learningRate"
  | "kl"
  | "klInReward"
  | "entropyBonus"
  | "clipHigh"
  | "gradientClip"
  | "filter"
  | "groupSize"
  | "overlong"
  | "maxLength"
  | "noScaling"
  | "rollouts";

export interface Trainer {
  readonly name: string;
  /** The trainer that it is built on, and whose keys it logs too. */
  readonly parent?: Trainer;
  /** A key that gives the trainer away. */
  readonly mark: RegExp;
  /**
   * For each of our keys, the trainer's, best first. `<Tag>` is one part of a key, `<source>` any number of parts,
   * and `N` a number. "1 − " takes the complement, and "Σ " the sum in place of the mean.
   * `train/` may stand in front of any.
   */
  readonly keys: Readonly<Record<string, readonly string[]>>;
  /** The same, for names so general that they count only in this trainer's logs. */
  readonly ownKeys?: Trainer["keys"];
  /** Keys that stand for none of ours, but can be charted or show a filter. */
  readonly others?: readonly string[];
  /** Only those that were found in the trainer's source or in scripts that run it. */
  readonly settings: Readonly<Partial<Record<Lever, string>>>;
}

const FIRST_TURN = "collapse_first_turn_sample";
const ACTOR = "actor_rollout_ref.actor";

/** A validation score stands for success only while it lies in 0 to 1. */
const VERL_SCORES = [
  "val-core/<source>/reward/mean@N",
  "val/test_score/<source>",
  "val/<Tag>/test_score",
  "val-aux/<source>/acc/mean@N",
  "val-aux/<source>/score/mean@N",
  "val-aux/<source>/reward/mean@N",
];

export const VERL: Trainer = {
  name: "verl",
  mark: /^(critic\/(score|rewards)\/mean|actor\/entropy_loss|val-core\/|val\/test_score\/|episode\/success_rate)/,
  keys: {
    [REWARD]: ["critic/score/mean", "episode/reward/mean", "critic/rewards/mean"],
    [KEPT_REWARD]: ["critic/score/mean", "critic/rewards/mean"],
    [SUCCESS]: ["episode/success_rate"],
    [VAL_SUCCESS]: ["val-core/<source>/acc/mean@N", "val/success_rate", ...VERL_SCORES],
    [VAL_REWARD]: ["val-core/<source>/acc/mean@N", ...VERL_SCORES],
    [ENTROPY]: [ENTROPY, "actor/entropy_loss"],
    [KL]: [KL, "actor/reward_kl_penalty", "critic/kl"],
    [VALID]: ["episode/valid_action_ratio"],
  },
  others: [
    "episode/<Tag>_success_rate",
    "val/<Tag>_success_rate",
    "train/num_gen_batches",
    "training/filter_groups/<Tag>",
  ],
  settings: {
    learningRate: `${ACTOR}.optim.lr`,
    kl: `${ACTOR}.kl_loss_coef, with use_kl_loss=True`,
    klInReward: "algorithm.kl_ctrl.kl_coef",
    entropyBonus: `${ACTOR}.entropy_coeff`,
    clipHigh: `${ACTOR}.clip_ratio_high`,
    gradientClip: `${ACTOR}.optim.clip_grad`,
    filter: "algorithm.filter_groups.enable=True, with algorithm.filter_groups.metric=acc",
    groupSize: "actor_rollout_ref.rollout.n",
    maxLength: "data.max_response_length",
    noScaling: "algorithm.norm_adv_by_std_in_grpo=False",
    rollouts: "trainer.rollout_data_dir",
  },
};

export const RAGEN: Trainer = {
  name: "RAGEN",
  parent: VERL,
  mark: /^(val-env\/|collapse_first_turn_sample\/|train\/[^/]+\/(success|episodic_return)$|rollout\/chosen_in_group)/,
  keys: {
    [REWARD]: ["train/<Tag>/episodic_return"],
    [SUCCESS]: ["train/<Tag>/success"],
    [VAL_SUCCESS]: ["val-env/<Tag>/success", "val/<Tag>/success"],
    [MI]: [`${FIRST_TURN}/mi_seq_estimate`],
    "probe/mi_ceiling": [`${FIRST_TURN}/mi_upper_bound`],
    [PROBE_ENTROPY]: [`${FIRST_TURN}/conditional_entropy_est`],
    [RETRIEVAL]: [`${FIRST_TURN}/retrieval_accuracy`],
    [LENGTH]: [LENGTH, "train/response_length"],
    [VALID]: ["train/<Tag>/action_is_valid", "1 − train/<Tag>/manager_invalid_action"],
    [GROUP_SPREAD]: [GROUP_SPREAD],
  },
  settings: {
    ...VERL.settings,
    kl: `${ACTOR}.kl_loss_coef, with use_kl_loss=True and kl_loss_type=low_var_kl`,
    filter: "actor_rollout_ref.rollout.rollout_filter_value=0.9, with rollout_filter_strategy=top_p",
    gradientClip: `${ACTOR}.grad_clip`,
    maxLength: "actor_rollout_ref.rollout.response_length",
    groupSize: "es_manager.train.group_size",
    rollouts: undefined,
  },
};

export const TRL: Trainer = {
  name: "TRL",
  mark: /^(train\/)?(reward_std|frac_reward_zero_std|completions\/mean_length|completion_length|rewards\/[^/]+\/mean)$/,
  keys: {
    [REWARD]: ["reward"],
    // Within groups in older versions, and over the whole batch in newer ones.
    [REWARD_SPREAD]: ["reward_std"],
    [VAL_REWARD]: ["eval_reward", "eval/reward"],
    [TIED]: ["frac_reward_zero_std"],
    [ENTROPY]: ["entropy"],
    [KL]: ["kl"],
    [GRADIENT]: ["grad_norm"],
    [LOSS]: ["loss"],
    [LENGTH]: ["completions/mean_length", "completion_length"],
    [TRUNCATED]: ["completions/clipped_ratio"],
    [VALID]: ["rewards/<format>/mean", "rewards/<format>"],
    [CLIPPED]: ["clip_ratio/region_mean", "clip_ratio"],
  },
  others: ["rewards/<Tag>/mean", "rewards/<Tag>"],
  settings: {
    learningRate: "learning_rate",
    kl: "beta",
    entropyBonus: "entropy_coef",
    clipHigh: "epsilon_high",
    gradientClip: "max_grad_norm",
    groupSize: "num_generations",
    overlong: "mask_truncated_completions=True",
    maxLength: "max_completion_length",
    noScaling: 'scale_rewards="none"',
    rollouts: "log_completions=True",
  },
};

const SWIFT: Trainer = {
  name: "ms-swift",
  parent: TRL,
  mark: /^global_step\/max_steps$/,
  keys: { [ENTROPY]: ["entropy/mean"] },
  settings: {
    learningRate: "--learning_rate",
    kl: "--beta",
    clipHigh: "--epsilon_high",
    gradientClip: "--max_grad_norm",
    filter: "--dynamic_sample true",
    groupSize: "--num_generations",
    overlong: "--overlong_filter true",
    maxLength: "--max_completion_length",
    noScaling: "--scale_rewards none",
    rollouts: "--log_completions true",
  },
};

const TINKER: Trainer = {
  name: "Tinker",
  mark: /^(test\/)?env\/all\//,
  keys: {
    [REWARD]: ["env/all/reward/total"],
    [SUCCESS]: ["env/all/correct"],
    [VAL_SUCCESS]: ["test/env/all/correct"],
    [VAL_REWARD]: ["test/env/all/reward/total"],
    [TIED]: ["1 − env/all/by_group/frac_mixed"],
    [ENTROPY]: ["optim/entropy"],
    [KL]: ["kl_policy_base"],
    [LENGTH]: ["env/all/ac_tokens_per_turn"],
    [VALID]: ["env/all/format"],
  },
  others: ["optim/kl_sample_train_vN", "env/all/by_group/frac_all_<Tag>"],
  settings: {
    learningRate: "learning_rate",
    kl: "kl_penalty_coef",
    maxLength: "max_tokens",
    filter: "remove_constant_reward_groups=True",
  },
};

const OPENRLHF: Trainer = {
  name: "OpenRLHF",
  mark: /^(train\/)?(group_reward_std|actor_grad_norm|actor_lr|ppo_clip_ratio|rollout\/reward_mean)$/,
  keys: {
    [REWARD]: ["rollout/reward_mean", "reward"],
    [REWARD_SPREAD]: ["rollout/reward_std"],
    [GROUP_SPREAD]: ["group_reward_std"],
    [VAL_SUCCESS]: ["eval_<Tag>_pass1", "eval/eval_<Tag>_pass1"],
    [VAL_REWARD]: ["eval_<Tag>_pass1", "eval/eval_<Tag>_pass1"],
    [ENTROPY]: ["entropy_loss"],
    [GRADIENT]: ["actor_grad_norm"],
    [LOSS]: ["policy_loss"],
    [LENGTH]: ["response_length"],
    [CLIPPED]: ["ppo_clip_ratio"],
    [TRUNCATED]: ["rollout/truncated_rate"],
  },
  others: ["dynamic_filtering_pass_rate"],
  settings: {
    learningRate: "--actor.adam.lr",
    kl: "--algo.kl.init_coef",
    entropyBonus: "--actor.entropy_coef",
    clipHigh: "--actor.eps_clip_low_high 0.2 0.28",
    gradientClip: "--actor.max_norm",
    filter:
      "--algo.dynamic_filtering_enable, with dynamic_filtering_range set to your least and greatest reward",
    groupSize: "--rollout.n_samples_per_prompt",
    overlong: "--reward.overlong_buffer_len",
  },
};

const SLIME: Trainer = {
  name: "slime",
  mark: /^rollout\/(raw_reward|response_lengths)$/,
  keys: {
    [REWARD]: ["rollout/raw_reward"],
    [KL]: ["train/kl_loss"],
    [LENGTH]: ["rollout/response_lengths"],
    [TRUNCATED]: ["rollout/truncated_ratio", "rollout/truncated"],
    [CLIPPED]: ["train/pg_clipfrac"],
    "rollout/filter_zero_count": ["Σ rollout/zero_std/count_<Tag>"],
  },
  ownKeys: { [VAL_SUCCESS]: ["eval/<dataset>"], [VAL_REWARD]: ["eval/<dataset>"] },
  others: ["rollout/repetition_frac", "rollout/dynamic_filter/drop_<Tag>"],
  settings: {
    learningRate: "--lr",
    kl: "--kl-loss-coef, with --use-kl-loss",
    entropyBonus: "--entropy-coef",
    clipHigh: "--eps-clip-high",
    gradientClip: "--clip-grad",
    filter:
      "--dynamic-sampling-filter-path slime.rollout.filter_hub.dynamic_sampling_filters.check_reward_nonzero_std",
    groupSize: "--n-samples-per-prompt",
    maxLength: "--rollout-max-response-len",
    noScaling: "--disable-grpo-std-normalization",
  },
};

const SKYRL: Trainer = {
  name: "SkyRL",
  mark: /^(reward\/avg_raw_reward|policy\/policy_entropy)$/,
  keys: {
    [REWARD]: ["reward/avg_raw_reward"],
    [VAL_SUCCESS]: ["eval/all/avg_score", "eval/all/pass_at_N"],
    [VAL_REWARD]: ["eval/all/avg_score"],
    "train/pass@G": ["reward/avg_pass_at_N"],
    "rollout/filter_zero_count": ["reward/num_zero_variance_filtered"],
    [ENTROPY]: ["policy/policy_entropy"],
    [KL]: ["policy/policy_kl", "loss/avg_kl"],
    [GRADIENT]: ["policy/grad_norm", "policy/raw_grad_norm"],
    [LENGTH]: ["generate/avg_num_tokens"],
  },
  settings: {
    learningRate: "trainer.policy.optimizer_config.lr",
    kl: "trainer.algorithm.kl_loss_coef",
    entropyBonus: "trainer.algorithm.entropy_loss_coef",
    clipHigh: "trainer.algorithm.eps_clip_high",
    gradientClip: "trainer.policy.optimizer_config.max_grad_norm",
    filter: "trainer.algorithm.dynamic_sampling.type=filter",
    groupSize: "generator.n_samples_per_prompt",
    maxLength: "generator.sampling_params.max_generate_length",
    noScaling: "trainer.algorithm.grpo_norm_by_std=false",
    overlong: "generator.apply_overlong_filtering=true",
  },
};

/** prime-rl has put a metric of the whole batch under each of these. */
const overAll = (key: string): string[] =>
  ["train/agg/all", "train/agg/all/<Tag>", "train/<Tag>/all", "all"].map((prefix) => `${prefix}/${key}`);

const PRIME: Trainer = {
  name: "prime-rl",
  mark: /^(train\/agg\/|entropy\/all\/mean$|mismatch[_ ]kl|(Turns|Grad\. Norm|Seq\. Length)$)/,
  keys: {
    [REWARD]: [...overAll("reward/mean"), "reward/all/mean", "train/<Tag>/reward/mean"],
    [KEPT_REWARD]: ["train/<Tag>/effective/reward/mean", "train/agg/effective/<Tag>/reward/mean"],
    [VAL_SUCCESS]: ["eval/<source>/avg@N", "eval/<source>/pass@N"],
    [VAL_REWARD]: ["eval/<source>/avg@N", "val_reward/mean"],
    [TIED]: overAll("solved_some").map((key) => `1 − ${key}`),
    [ENTROPY]: ["entropy/all/mean"],
    [GRADIENT]: ["optim/grad_norm", "Grad._Norm"],
    [LOSS]: ["loss/mean"],
    [LENGTH]: [...overAll("num_output_tokens/mean"), "Seq._Length"],
    [TRUNCATED]: overAll("is_truncated/mean"),
  },
  others: ["mismatch_kl/all/mean", "Mismatch_KL"],
  settings: { learningRate: "--trainer.optim.lr" },
};

/** AReaL has called its actor by both names. */
const ofActor = (key: string): string[] => [`ppo_actor/${key}`, `grpo_actor/${key}`];

const AREAL: Trainer = {
  name: "AReaL",
  mark: /^(grpo|ppo)_actor\//,
  keys: {
    [REWARD]: ofActor("task_reward/avg"),
    [ENTROPY]: [...ofActor("update/entropy/avg"), ...ofActor("entropy/avg")],
    [GRADIENT]: [...ofActor("update/grad_norm"), ...ofActor("grad_norm")],
    [LENGTH]: ofActor("seq_len/avg"),
    [CLIPPED]: [...ofActor("update/clip_ratio/avg"), ...ofActor("clip_ratio/avg")],
  },
  settings: {},
};

const NEMO: Trainer = {
  name: "NeMo-RL",
  mark: /^Mean Generation Length$/i,
  keys: { [REWARD]: ["Avg_Total_Reward", "Avg_Reward"], [LENGTH]: ["Mean_Generation_Length"] },
  settings: {},
};

/** Only our trainer logs this key. Its probe is of held-out prompts, so no key of a training batch stands for it. */
export const LAB: Trainer = {
  name: "Collapse Lab",
  mark: /^train\/pass@G$/i,
  keys: {},
  settings: {
    learningRate: "learningRate",
    kl: "klCoef",
    entropyBonus: "entropyCoef",
    clipHigh: "clipHigh",
    filter: "filter.enabled=true",
    groupSize: "groupSize",
    rollouts: "train --rollouts DIR",
  },
};

/** Any log without a mark. These are the names that people give their own columns. */
export const UNKNOWN: Trainer = {
  name: "",
  mark: /^/,
  keys: {
    [REWARD]: ["mean_reward", "reward_mean", "avg_reward", "average_reward", "train_reward"],
    [SUCCESS]: ["success_rate", "success", "accuracy", "train_accuracy"],
    [VALID]: ["valid_rate", "valid_ratio", "format_valid", "format_accuracy", "format_rate"],
    [VAL_SUCCESS]: ["val_accuracy", "eval_accuracy", "val/accuracy", "eval/accuracy"],
    [VAL_REWARD]: ["val_reward", "val_accuracy", "eval_accuracy", "val/accuracy", "eval/accuracy"],
  },
  settings: {},
};

/** What rollouts give, for a run whose trainer has not logged it. */
const ROLLOUTS: Trainer = { ...UNKNOWN, keys: { [REWARD]: [SAVED_REWARD], [TIED]: ["groups/tied_share"] } };

/** A fork comes before its parent, whose mark it has too. */
export const TRAINERS: readonly Trainer[] = [
  LAB,
  RAGEN,
  VERL,
  SWIFT,
  OPENRLHF,
  TRL,
  TINKER,
  SLIME,
  SKYRL,
  PRIME,
  AREAL,
  NEMO,
  UNKNOWN,
  ROLLOUTS,
];

export function trainerOf(columns: readonly string[]): Trainer {
  return (
    TRAINERS.find(({ mark }) => columns.some((column) => mark.test(column.replace(/ \/ /g, "/")))) ?? UNKNOWN
  );
}
