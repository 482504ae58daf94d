import { FAILURE_METRICS } from "./failureMetrics";
import { settingPath } from "./settingMetrics";
import { BUILT_IN_REGISTRY, type Registry } from "../../config/registry";

export interface MetricInfo {
  readonly label: string;
  readonly help: string;
  readonly unit?: string;
}

export type MetricTable = Readonly<Record<string, readonly [label: string, help: string, unit?: string]>>;

// prettier-ignore
const PLAIN: MetricTable = {
  "val/success": ["Success", "The share of held-out problems within reach that the policy solves, at temperature 0.5."],
  "val/success_swapped": ["Success, reasoning swapped", "Success when, at every turn, the policy is handed its reasoning for another problem and only chooses the answer. A policy that acts on its reasoning loses much here."],
  "probe/mi": ["Mutual information", "Does the reasoning depend on the problem? How well it picks out its own prompt among the held-out ones.", "nats"],
  "probe/mi_ceiling": ["Ceiling of MI", "The logarithm of the number of distinct probe prompts.", "nats"],
  "probe/entropy": ["Entropy", "Is the reasoning varied? Its mean surprise, given the prompt.", "nats a token"],
  "probe/entropy_ceiling": ["Ceiling of entropy", "The entropy when every phrase is equally likely.", "nats a token"],
  "probe/grounded": ["True claims", "The share of reasoning phrases that are true claims, over the places where a claim can stand."],
  "probe/generic": ["Generic phrases", "The share of reasoning phrases that would fit any problem, over the places where a claim can stand."],
  "probe/fluency": ["Fluency", "How likely a language model's reasoning is under the model of step 0, with the problem hidden. A template stays likely, and word salad does not.", "nats a token"],
  "probe/distinct": ["Distinct reasonings", "The share of a language model's reasonings on the probe prompts that differ from one another."],
  "probe/retrieval": ["Retrieval accuracy", "How often a reasoning is likelier under its own prompt than under any other."],
  "probe/length": ["Reasoning length (held out)", "Phrases of reasoning in a first reply to the probe prompts.", "tokens"],
  "reward/mean": ["Reward", "The task's mean reward over all training episodes, before the filter and without penalties or bonuses."],
  "reward/score": ["Score", "The mean of what the policy is trained on: weighted task reward, format penalty and any bonus, before normalisation."],
  "reward/non_finite": ["Broken rewards", "Groups left out of the step because a reward in them was not a finite number.", "groups"],
  "train/success": ["Training success", "The share of training episodes solved, problems out of reach included."],
  "train/success_in_reach": ["Training success within reach", "The share of training episodes solved, on the problems that can be solved. It is reported where some are out of reach."],
  "train/pass@G": ["pass@G", "The share of groups in which at least one episode succeeds."],
  "train/turns": ["Turns", "The mean number of turns in a training episode."],
  "train/reasoning_length": ["Reasoning length", "The mean number of reasoning phrases in a turn.", "tokens"],
  "train/entropy": ["Entropy in training", "The mean entropy of the tokens that the policy wrote in training, over all groups. It is what a trainer's dashboard shows.", "nats a token"],
  "train/format_valid": ["Valid format", "The share of turns whose answer was well formed."],
  "response_length/mean": ["Episode length", "The mean number of tokens that the policy writes in an episode.", "tokens"],
  "rollout/filter_kept_count": ["Groups kept", "How many groups the update learns from. At 0 it is skipped."],
  "rollout/filter_kept_ratio": ["Kept share", "The share of groups that the update learns from."],
  "rollout/filter_zero_count": ["Zero groups", "How many groups have a filter score of zero."],
  "rollout/identical_group_ratio": ["Identical groups", "The share of groups whose episodes all open with the very same reply."],
  "rollout/zero_gradient": ["No task gradient", "1 if every advantage of the step was zero, else 0."],
  "rollout/rv_dispersion": ["Will filtering help?", "Std(RV) / Mean(RV) across groups. In RAGEN-2, filtering helped where this was above 1 and hurt at 0.33."],
  "rollout/rv_spearman_reward": ["Reward variance against reward", "Spearman's ρ, over the groups of a batch, between reward variance and mean score. Measured with RAGEN-2's MI metrics."],
  "rollout/rv_spearman_length": ["Reward variance against length", "Spearman's ρ, over the groups of a batch, between reward variance and episode length. Measured with RAGEN-2's MI metrics."],
  "rollout/rv_spearman_entropy": ["Reward variance against entropy", "Spearman's ρ, over the groups of a batch, between reward variance and token entropy. Measured with RAGEN-2's MI metrics."],
  "actor/grad_norm": ["Gradient norm", "The length of the policy's gradient before clipping, averaged over the step's updates; 0 if the update was skipped."],
  "actor/updates": ["Updates", "How many times the weights moved in this step."],
  "actor/loss": ["Policy loss", "The whole loss: task, entropy and KL terms."],
  "actor/pg_loss": ["Task loss", "The clipped policy-gradient term of the loss."],
  "actor/entropy": ["Entropy (kept groups)", "Token entropy in the update, aggregated as the loss is. It covers only kept groups, so do not compare it between filters."],
  "actor/token_entropy": ["Entropy a token (kept groups)", "The same as a mean over tokens, whatever the loss aggregation.", "nats a token"],
  "actor/kl_loss": ["KL to the base policy", "The KL estimate in the loss, before its coefficient."],
  "actor/kl_coef": ["KL coefficient", "The weight of the KL term in the loss."],
  "actor/reward_kl_penalty": ["KL in the reward", "The mean KL estimate taken from each token's reward, before its coefficient."],
  "actor/ppo_kl": ["KL to the old policy", "The mean fall in log-probability since the rollout. It is 0 with one update a step."],
  "actor/pg_clipfrac": ["Clipped share", "The share of tokens on which the clip stopped the push."],
  "actor/pg_clipfrac_lower": ["Dual-clipped share", "The share of tokens held by the dual clip."],
  "critic/vf_loss": ["Critic's loss", "Half the squared error of the critic's guesses."],
  "critic/vf_clipfrac": ["Critic's clipped share", "The share of tokens on which the value clip stopped the push."],
  "critic/grad_norm": ["Critic's gradient norm", "The length of the critic's gradient before clipping."],
  "collapse/valid_thinking_rate": ["Turns with reasoning", "The share of all turns that have any reasoning."],
  "collapse/first_turn_num_total": ["First turns", "How many first turns the batch has."],
  "collapse/first_turn_num_valid": ["First turns with reasoning", "How many first turns have any reasoning."],
  "collapse/first_turn_valid_rate": ["Share of first turns with reasoning", "The share of first turns that have any reasoning."],
  ...FAILURE_METRICS,
};

// prettier-ignore
const INFORMATION: MetricTable = {
  mi_estimate: ["MI", "Log-probability of a reasoning under its own prompt, less that under the mixture of all prompts."],
  mi_upper_bound: ["Ceiling of MI", "The logarithm of the number of prompts compared."],
  matched_log_prob_mean: ["Matched log-probability", "Of a reasoning under its own prompt."],
  marginal_log_prob_mean: ["Marginal log-probability", "Of a reasoning under the mixture of all prompts."],
  conditional_entropy_est: ["Conditional entropy", "H(Z|X): how varied the reasoning is for one prompt."],
  reasoning_entropy_est: ["Reasoning entropy", "H(Z): how varied the reasoning is over all prompts."],
  marginal_std: ["Spread of the marginal", "The standard deviation of the marginal log-probability."],
  marginal_std_ema: ["Running spread of the marginal", "A running average of that standard deviation."],
  mi_zscore: ["MI z-score", "MI in units of the marginal's spread."],
  mi_zscore_ema: ["MI z-score (EMA)", "MI in units of the marginal's running spread."],
  retrieval_accuracy: ["Retrieval accuracy", "How often a reasoning's own prompt is among those that make it likeliest."],
  retrieval_chance_level: ["Retrieval by chance", "The accuracy of guessing."],
  retrieval_above_chance: ["Retrieval above chance", "Accuracy less that of guessing."],
};

// prettier-ignore
const GRADIENT: MetricTable = {
  task: ["Task gradient", "The length of the gradient that comes from advantages."],
  entropy: ["Entropy gradient", "The length of the entropy bonus's gradient."],
  kl: ["KL gradient", "The length of the KL term's gradient."],
  regulariser: ["Regulariser gradient", "The length of the entropy and KL gradients together."],
  signal: ["Signal", "The part of a group's task gradient on which its episodes agree."],
  noise: ["Noise", "The sampling error of a group's task gradient."],
  snr: ["Signal-to-noise ratio", "A group's signal over its noise plus its regulariser gradient."],
};

const STATISTIC: Record<string, string> = { std: "Spread", max: "Maximum", mean: "Mean", sum: "Sum" };

function describeInformation(key: string): MetricInfo | undefined {
  const [, sampler, name, top] =
    /^collapse_(first_turn|trajectory)_sample\/([^@]+)(?:@(\d))?$/.exec(key) ?? [];
  const known = name && INFORMATION[name.replace("_seq", "")];
  if (!known) return undefined;
  const details = [sampler.replace("_", " "), name.includes("_seq") && "whole sequence", top && `top ${top}`];
  return {
    label: `${known[0]} (${details.filter(Boolean).join(", ")})`,
    help: `${known[1]} RAGEN-2's metric, on the training batch before the filter.`,
  };
}

function describeGradient(key: string): MetricInfo | undefined {
  const [, bucket, name] = /^grad_norm\/(all|bucket_\d)\/(\w+)$/.exec(key) ?? [];
  if (!name || !Object.hasOwn(GRADIENT, name)) return undefined;
  const help = `${GRADIENT[name][1]} Bucket 1 holds the groups whose rewards vary least.`;
  return { label: `${GRADIENT[name][0]} (${bucket.replace("_", " ")})`, help };
}

function describeInGroup(key: string): MetricInfo | undefined {
  const [, chosen, of = "filter metric", statistic] =
    /^rollout\/(chosen_)?in_group_(?:(reward|entropy|length)_)?(std|max|mean|sum)$/.exec(key) ?? [];
  if (!statistic) return undefined;
  return {
    label: `${STATISTIC[statistic]} of ${of} in a ${chosen ? "kept " : ""}group`,
    help: `The ${statistic} of the ${of} over a group's episodes, averaged over ${chosen ? "the kept" : "all"} groups.`,
  };
}

function describeSetting(key: string, registry: Registry): MetricInfo | undefined {
  const path = settingPath(key, registry);
  if (!path) return undefined;
  const setting = registry.settings[path];
  const values =
    setting.type === "choice" ? setting.choices : setting.type === "boolean" ? ["off", "on"] : [];
  const legend = values.map((value, index) => `${index} is ${value}`).join(", ");
  return {
    label: setting.label,
    help: `The setting as a ramp or a controller has it${legend && `: ${legend}`}.`,
  };
}

function describePlugin(key: string, { methods }: Registry): MetricInfo | undefined {
  const [, family, name, part] = /^(custom|reward\/term)\/([^/]+)(?:\/(.+))?$/.exec(key) ?? [];
  const method = name && methods[family === "custom" ? "metric" : "rewardTerm"].get(name);
  if (!method) return undefined;
  const { title = name, summary = "" } = method;
  const help = family === "custom" ? summary : `The mean of this reward term, before its weight. ${summary}`;
  return { label: part ? `${title}: ${part}` : title, help };
}

/** The metrics with a name of their own, apart from the families that `describeMetric` also knows. */
export const NAMED_METRICS: readonly string[] = Object.keys(PLAIN);

/** A metric in plain words. A key that is not ours gets no help. */
export function describeMetric(key: string, registry = BUILT_IN_REGISTRY): MetricInfo {
  if (Object.hasOwn(PLAIN, key)) return { label: PLAIN[key][0], help: PLAIN[key][1], unit: PLAIN[key][2] };
  const families = [describeInformation, describeGradient, describeInGroup, describeSetting, describePlugin];
  return families.map((describe) => describe(key, registry)).find(Boolean) ?? { label: key, help: "" };
}
