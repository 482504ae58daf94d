import { sum } from "simple-statistics";
import { bilevelGae, gae, groupAdvantages, reinforcePlusPlus } from "../../src/rl/advantages";
import { groupingIds, normalizeRewards } from "../../src/rl/rewards";
import { lengthWeights, lossScale, softReweights } from "../../src/rl/shaping";
import { mapGroups, whiten } from "../../src/rl/stats";
import { gather, kebab, scatter } from "./adapt";
import { checkVectors } from "./load";

function padded({ advantages, returns }, mask) {
  return { advantages: scatter(advantages, mask), returns: scatter(returns, mask) };
}

function relativeToGroups(returns, groups, estimator) {
  return mapGroups(returns, groups, (group) => groupAdvantages(group, estimator));
}

/** verl restarts the return at each masked position, which makes every unbroken stretch an episode. */
function stretches(rewards, mask) {
  const rows = [];
  mask.forEach((row, i) =>
    row.forEach((kept, t) => {
      if (kept && !row[t - 1]) rows.push([]);
      if (kept) rows.at(-1).push(rewards[i][t]);
    }),
  );
  return rows;
}

checkVectors("reward_norm", ({ rewards, penalties, groups, tags, grouping, method }) => {
  const scores = rewards.map((reward, i) => reward + penalties[i]);
  return { scores: normalizeRewards(scores, groupingIds(grouping, groups, tags), kebab(method)) };
});

checkVectors("gae", ({ rewards, values, mask, gamma, lambda }) =>
  padded(gae(gather(rewards, mask), gather(values, mask), { gamma, lambda }), mask),
);

checkVectors("bilevel_gae", ({ rewards, values, mask, gamma, lambda, highLevelGamma }) => {
  const discounts = { gamma, lambda, turnGamma: highLevelGamma };
  return padded(bilevelGae(gather(rewards, mask), gather(values, mask), discounts), mask);
});

checkVectors("reinforce_pp", ({ rewards, mask, gamma }) =>
  padded(reinforcePlusPlus(stretches(rewards, mask), gamma), mask),
);

checkVectors("group_advantages", ({ rewards, mask, groups }) => {
  const returns = gather(rewards, mask).map(sum);
  const lengths = mask.map(sum);
  const byToken = (estimator) =>
    relativeToGroups(returns, groups, estimator).map((value, i) => new Array(lengths[i]).fill(value));
  const estimate = (estimator) => scatter(byToken(estimator), mask);
  return {
    grpo: estimate("grpo"),
    drGrpo: estimate("dr-grpo"),
    rloo: estimate("rloo"),
    reinforcePlusPlusBaseline: scatter(whiten(byToken("dr-grpo")), mask),
  };
});

checkVectors("advantage_shaping", ({ rewards, groups, lengths, ...options }) => {
  const soft = softReweights(rewards, groups);
  const byLength = lengthWeights(lengths);
  const advantages = relativeToGroups(rewards, groups, options.normByStd ? "grpo" : "dr-grpo").map(
    (advantage, i) =>
      advantage *
      (options.softReweight ? soft[i] : 1) *
      lossScale(options.lossScaling, options.keptRatio) *
      (options.lengthWeight ? byLength[i] : 1),
  );
  return { advantages };
});
