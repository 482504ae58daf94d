import { mean } from "simple-statistics";
import { bestAndWorst, FILTER_QUANTITY, filterMetrics, groupScore, selectGroups } from "../rl/filters";
import type { Random } from "../rl/random";
import type { Config } from "../schema/config";
import type { Metrics } from "../schema/report";
import { tokenRow } from "./episode";
import type { ScoredEpisode, ScoredGroup } from "./scoring";

const QUANTITIES: Record<"reward" | "entropy" | "length", (episode: ScoredEpisode) => number> = {
  reward: ({ score }) => score,
  entropy: ({ turns }) => mean(tokenRow(turns, (turn) => turn.entropies)),
  length: ({ turns }) => tokenRow(turns, (turn) => turn.reply).length,
};

export interface Selected {
  /** Each group's value of the filter's metric. */
  readonly ranks: readonly number[];
  readonly indices: readonly number[];
  readonly kept: readonly ScoredGroup[];
  readonly metrics: Metrics;
}

/**
 * RAGEN-2's filter: rank the groups after sampling, and keep those that carry the task's signal. `chosen` comes
 * from a filter of the user's, and takes the rule's place.
 */
export function select(
  config: Config,
  groups: readonly ScoredGroup[],
  random: Random,
  chosen?: readonly number[],
): Selected {
  const { "filter.metric": metric, "filter.strategy": strategy } = config;
  const enabled = config["filter.enabled"] && !chosen;
  const valuesOf = (quantity: keyof typeof QUANTITIES): number[][] =>
    groups.map(({ episodes }) => episodes.map(QUANTITIES[quantity]));
  const values = valuesOf(FILTER_QUANTITY[metric]);
  const ranks = values.map((group) => groupScore(group, metric, config["filter.spread"]));
  const rule = {
    value: config["filter.value"],
    order: config["filter.order"],
    includeZero: config["filter.includeZero"],
    topPMode: config["filter.topPMode"],
    epsilon: config["filter.epsilon"],
  };
  const indices =
    enabled && strategy !== "best-worst"
      ? selectGroups(ranks, { ...rule, strategy }, random)
      : (chosen ?? [...groups.keys()]);
  const kept = indices.map((p) => {
    if (!enabled || strategy !== "best-worst") return groups[p];
    return { ...groups[p], episodes: bestAndWorst(values[p]).map((g) => groups[p].episodes[g]) };
  });
  // The in-group reward statistics are wanted whatever the filter ranks by.
  const ofReward =
    FILTER_QUANTITY[metric] !== "reward" && filterMetrics(valuesOf("reward"), "reward", indices, ranks);
  return { ranks, indices, kept, metrics: { ...ofReward, ...filterMetrics(values, metric, indices, ranks) } };
}
