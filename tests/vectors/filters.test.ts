import { advanceEarlyStops, INITIAL_EARLY_STOPS } from "../../src/rl/earlyStop";
import { filterMetrics, groupScore, selectGroups } from "../../src/rl/filters";
import { stream } from "../../src/rl/random";
import { varianceBuckets } from "../../src/rl/snr";
import { kebab } from "./adapt";
import { checkVectors } from "./load";

function select(scores, { strategy, value, type, includeZero, topPMode, eps }) {
  const selection = { strategy: kebab(strategy), value, order: type, includeZero, topPMode, epsilon: eps };
  return selectGroups(scores, selection, stream(1, "filter"));
}

checkVectors("filter_select", (input) => ({ kept: select(input.scores, input) }));

checkVectors("filter_batch", (input) => {
  const metric = kebab(input.metric);
  const scores = input.values.map((group) => groupScore(group, metric, "std"));
  const kept = select(scores, input);
  return { kept, metrics: filterMetrics(input.values, metric, kept, scores) };
});

checkVectors("early_stop", ({ inGroupRewardStd }) => {
  let state = INITIAL_EARLY_STOPS;
  let stopIndex = null;
  inGroupRewardStd.forEach((rewardStd, index) => {
    const next = advanceEarlyStops(state, { keptGroups: 1, rewardStd });
    state = next.state;
    if (next.fired.includes("reward-variance-collapse")) stopIndex = index;
  });
  return { baseline: state.baseline, stopIndex };
});

checkVectors("rv_buckets", ({ rewardStd, mode, bucketCount }) => ({
  buckets: varianceBuckets(rewardStd, mode === "fixed_rv" ? "fixed" : mode, bucketCount),
}));
