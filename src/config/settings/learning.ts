import { choice, integer, listed, number, toggle } from "../../../envs/settingBuilders";
import { AGGREGATIONS } from "../../rl/aggregation";
import { MAX_EPISODES } from "./task";

export const ALGORITHM = {
  algorithm: listed("grpo", {
    label: "Algorithm",
    help: "A named bundle: choosing one sets the advantage, the loss, the clip and the KL term, and for DAPO and StarPO-S the filter. Each part can then be changed alone.",
  }),
  advantage: listed("grpo", {
    label: "Advantage",
    help: "How a token's credit is judged: against the rest of its group (GRPO, Dr. GRPO, RLOO, pass@k, MaxRL), against a learned critic (GAE), or against the whole batch (REINFORCE++).",
    upstream: "adv_estimator",
  }),
  loss: listed("ppo", {
    label: "Policy loss",
    help: "PPO clips each token's probability ratio. GSPO clips one ratio for the whole episode, and always averages by episode. CISPO clips a token's weight and keeps its gradient. Clip-Cov and KL-Cov hold back the few tokens that lower entropy most.",
  }),
  aggregation: choice(AGGREGATIONS, {
    label: "Loss aggregation",
    help: "How tokens' losses become one number, which decides whether a long episode counts for more than a short one. With seq-mean-token-sum-norm the loss grows with the batch, as it once did in verl; the per-seq form also divides by the number of episodes, as verl does now.",
    upstream: "loss_agg_mode",
  }),
  clipLow: number(0.2, [0, 1], {
    label: "Lower clip",
    help: "How far a token's probability may fall on one rollout before the push stops. It matters only with more than one update a step.",
    paper: 0.2,
    upstream: "clip_ratio_low",
  }),
  clipHigh: number(0.28, [0, 10], {
    label: "Upper clip",
    help: "How far a token's probability may rise on one rollout before the push stops. Setting it above the lower clip is called clip-higher.",
    paper: 0.28,
    upstream: "clip_ratio_high",
  }),
  dualClip: number(3, [1.01, 100], {
    label: "Dual clip",
    help: "Caps the loss of a bad token whose probability has grown by more than this factor.",
    paper: 3,
    upstream: "clip_ratio_c",
  }),
  gamma: number(1, [0, 1], {
    label: "Discount γ",
    help: "What a reward one token later is worth, for GAE and REINFORCE++.",
    paper: 1,
  }),
  lambda: number(1, [0, 1], {
    label: "GAE λ",
    help: "At 1, GAE trusts the rewards that came; at 0, the critic's next guess.",
    paper: 1,
    upstream: "lam",
  }),
  turnGamma: number(0.95, [0, 1], {
    label: "Discount between turns",
    help: "What a reward one turn later is worth, for bi-level GAE.",
    paper: 0.95,
    upstream: "high_level_gamma",
  }),
  valueClip: number(0.5, [0, 100], {
    label: "Value clip",
    help: "How far the critic's guess may move on one rollout before the push stops.",
    paper: 0.5,
    upstream: "cliprange_value",
  }),
  lengthWeighting: toggle(false, {
    label: "Length weighting",
    help: "Divides an episode's advantage by its length relative to the batch's mean.",
  }),
  matchScale: toggle(false, {
    label: "Match GRPO's scale",
    help: "Multiplies all advantages by one factor, so that over the run they push as hard as GRPO's would. A method then cannot outweigh the entropy bonus and the KL term by its size alone. Comparisons switch it on.",
  }),
  zeroTaskAdvantage: toggle(false, {
    label: "Switch the task off",
    help: "Sets every advantage to zero, so that only the regularisers move the policy. A direct way to provoke collapse.",
    upstream: "zero_task_advantage",
  }),
};

export const REGULARISERS = {
  entropyCoef: number(0.001, [0, 1], {
    label: "Entropy bonus",
    help: "Rewards the policy for being unpredictable, equally on every prompt. Where the task gives no signal, it is the only thing that moves the weights.",
    paper: 0.001,
    upstream: "entropy_coeff",
  }),
  klCoef: number(0, [0, 10], {
    label: "KL penalty",
    help: "Pulls the policy back towards the base policy that it started from.",
    paper: 0.001,
    upstream: "kl_loss_coef",
  }),
  klType: choice(["k1", "abs", "k2", "k3"], {
    label: "KL estimator",
    help: "How the distance from the base policy is estimated. In the loss, k1 averages to no gradient and anchors nothing; k2 and k3 do anchor. k3 estimates the distance without bias, but its gradient is that of the KL in the other direction, while k2 has the right one.",
    upstream: "kl_loss_type",
  }),
  klIn: choice(["loss", "reward"], {
    label: "KL goes into",
    help: "Adds the KL term to the loss, or takes it from each token's reward. In the reward under GRPO, a group whose task rewards tie is divided by the spread of the penalty alone, so the size of the KL penalty cancels there.",
    upstream: "use_kl_in_reward",
  }),
};

export const OPTIMISER = {
  learningRate: number(0.001, [0, 10], {
    label: "Learning rate",
    help: "About how far Adam moves each weight in one update. The papers' 1e-6 suits a language model, not this network.",
  }),
  criticLearningRate: number(0.01, [0, 10], {
    label: "Critic's learning rate",
    help: "The same for the value head, which only GAE uses.",
  }),
  "adam.beta1": number(0.9, [0, 0.9999], {
    label: "Adam β₁",
    help: "How long Adam remembers the direction of past gradients.",
    paper: 0.9,
  }),
  "adam.beta2": number(0.999, [0, 0.99999], {
    label: "Adam β₂",
    help: "How long Adam remembers the size of past gradients. A short memory makes a run answer a switch sooner.",
    paper: 0.999,
  }),
  "adam.weightDecay": number(0, [0, 1], {
    label: "Weight decay",
    help: "Shrinks every weight a little at each update, as in AdamW.",
    paper: 0.01,
  }),
  maxGradNorm: number(1, [0.0001, 1000], {
    label: "Gradient clip",
    help: "A gradient longer than this is scaled down to it.",
    paper: 1,
    upstream: "grad_clip",
  }),
  minibatchSize: integer(0, [0, MAX_EPISODES], {
    label: "Minibatch",
    help: "Episodes in each update. At 0, all the kept episodes make one update.",
    paper: 32,
    upstream: "ppo_mini_batch_size",
  }),
  epochs: integer(1, [1, 32], {
    label: "Epochs",
    help: "Passes over the kept episodes, all clipped against the same old policy.",
    paper: 1,
    upstream: "ppo_epochs",
  }),
  rolloutReuse: integer(1, [1, 32], {
    label: "Uses of a rollout",
    help: "Learns from each rollout this many times within its step, taking it for fresh each time: old probabilities and advantages are worked out anew.",
    paper: 1,
    upstream: "Online-k",
  }),
};
