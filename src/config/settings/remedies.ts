import { STATIC_WEIGHTS } from "../../rl/coherence";
import { choice, listed, number, toggle } from "../../../envs/settingBuilders";
import { MAX_EPISODES } from "./task";

export const FILTER = {
  "filter.enabled": toggle(false, {
    label: "Filter",
    help: "Learns only from the prompts whose episodes earned different rewards. Those carry the task's signal; on the rest, only the regularisers push.",
  }),
  "filter.strategy": listed("top-p", {
    label: "Filter rule",
    help: "top-p keeps the best groups until they hold a share of the total score; top-k keeps a share of the groups, and top-k-abs a number; min-p keeps those within a factor of the best. The rest are controls: as many groups as top-p but at random, one quartile of the groups, or the best and worst episodes of every group.",
    upstream: "rollout_filter_strategy",
  }),
  "filter.value": number(0.9, [0, MAX_EPISODES], {
    label: "Filter value",
    help: "The rule's p or k. For the quartile control, 1 is the highest quartile and 4 the lowest.",
    paper: 0.9,
    upstream: "rollout_filter_value",
  }),
  "filter.metric": choice(
    ["reward-variance", "reward", "reward-sum", "entropy", "entropy-variance", "length"],
    {
      label: "Rank groups by",
      help: "The score that orders the groups.",
      upstream: "rollout_filter_metric",
    },
  ),
  "filter.order": choice(["largest", "smallest"], {
    label: "Keep the",
    help: "Whether high or low scores are kept.",
    upstream: "rollout_filter_type",
  }),
  "filter.spread": choice(["std", "variance"], {
    label: "Measure spread as",
    help: "RAGEN's code adds up standard deviations and its paper variances. The order is the same, but the cut moves.",
  }),
  "filter.includeZero": toggle(false, {
    label: "Keep zero groups eligible",
    help: "Lets groups with a score of zero be chosen too.",
    upstream: "rollout_filter_include_zero",
  }),
  "filter.topPMode": choice(["linear", "softmax"], {
    label: "Top-p mass",
    help: "Whether top-p adds up the scores themselves, as the paper says, or their softmax, as its main scripts do.",
  }),
  "filter.epsilon": number(0.01, [0, 100], {
    label: "Top-p slack",
    help: "Linear top-p stops this far short of its goal, so a batch with almost no variance keeps nothing.",
    paper: 0.01,
  }),
  "filter.lossScaling": choice(["none", "linear", "sqrt"], {
    label: "Loss scaling",
    help: "Multiplies advantages by the kept share of groups, or by its square root.",
  }),
  "filter.softReweight": toggle(false, {
    label: "Soft reweighting",
    help: "Scales each group's advantages by its reward spread relative to the largest. It works with the filter off, as a gentler alternative.",
  }),
};

export const AREW = {
  "arew.mode": choice(["off", "as", "as+bt"], {
    label: "AReW critiques",
    help: "Moves credit from an episode's bad steps to its good ones, judging queries alone (action selection) or belief updates too (belief tracking).",
  }),
  "arew.weighting": choice(["minority-fixed", "fixed-pos", "fixed-neg", "abs-sum", "step-abs-sum"], {
    label: "AReW weighting",
    help: "How the bonus is shared between good and bad tokens so that it sums to zero over an episode.",
  }),
  "arew.strength": number(0.2, [0, 100], {
    label: "AReW strength",
    help: "The size of the bonus that a critique adds to an advantage.",
    paper: 0.2,
  }),
  "arew.noise": number(0, [0, 1], {
    label: "Critique noise",
    help: "The chance that a critique is flipped before it is used.",
    upstream: "α",
  }),
};

export const CARL = {
  "carl.weight": number(0, [0, 100], {
    label: "Coherence reward",
    help: "Rewards a reply for being confident and steady from token to token, whether or not it is right.",
    paper: 1.5,
  }),
  "carl.multiscaleWeight": number(STATIC_WEIGHTS.multiscale, [0, 1], {
    label: "Weight of steadiness",
    help: "The part of coherence that pays for confidence staying level, over short stretches and long ones. Phase-adaptive weights replace it.",
    paper: STATIC_WEIGHTS.multiscale,
    upstream: "multiscale coherence",
  }),
  "carl.cloudWeight": number(STATIC_WEIGHTS.cloud, [0, 1], {
    label: "Weight of confidence",
    help: "The part of coherence that pays for drawing a likely token from a narrow distribution. Phase-adaptive weights replace it.",
    paper: STATIC_WEIGHTS.cloud,
    upstream: "cloud quality",
  }),
  "carl.discontinuityWeight": number(STATIC_WEIGHTS.discontinuity, [0, 1], {
    label: "Weight of jumps",
    help: "The part of coherence that judges jumps in confidence: making up one's mind pays, and losing one's nerve does not. Phase-adaptive weights replace it.",
    paper: STATIC_WEIGHTS.discontinuity,
    upstream: "discontinuity",
  }),
  "carl.phaseAdaptive": toggle(false, {
    label: "Phase-adaptive weights",
    help: "Shifts the weights of coherence's three parts with the previous batch's Kuramoto R.",
  }),
  "carl.diversityWeight": number(0, [0, 100], {
    label: "Diversity reward",
    help: "Rewards an episode for differing from the rest of its group.",
  }),
  "carl.diversity": choice(
    ["cosine", "edit-distance", "uniform-divergence", "length-entropy", "vocabulary-coverage"],
    { label: "Diversity measure", help: "How the difference between episodes is measured." },
  ),
};
