import { mean } from "simple-statistics";
import type { Kept } from "../../methods/contract";
import { FILTER_QUANTITY, filterMetrics, groupScore } from "../../rl/filters";
import type { Metrics } from "../../messages/report";
import { infoFor, type StepContext } from "./context";
import { sampledScores, tokenCount } from "./episode";
import type { ScoredEpisode, ScoredGroup } from "./scoring";

export const QUANTITIES: Record<"reward" | "entropy" | "length", (episode: ScoredEpisode) => number> = {
  reward: ({ score }) => score,
  entropy: (episode) => mean([...sampledScores(episode).entropies]),
  length: tokenCount,
};

export interface Selected {
  /** Each group's value of the filter's metric. */
  readonly ranks: readonly number[];
  /** Ascending. */
  readonly indices: readonly number[];
  readonly kept: readonly ScoredGroup[];
  readonly metrics: Metrics;
}

const indexOf = (kept: Kept): number => (typeof kept === "number" ? kept : kept.group);

function keptPart(groups: readonly ScoredGroup[], kept: Kept): ScoredGroup {
  if (typeof kept === "number") return groups[kept];
  const episodes = kept.episodes.map((g) => groups[kept.group].episodes[g]);
  return { ...groups[kept.group], episodes, scores: episodes.map(({ score }) => score) };
}

/** Ranks the groups after sampling, and lets the filter keep those that carry the task's signal. */
export function select(context: StepContext, groups: readonly ScoredGroup[]): Selected {
  const { config, methods } = context;
  const metric = config["filter.metric"];
  const quantities = groups.map(({ episodes }) => episodes.map(QUANTITIES[FILTER_QUANTITY[metric]]));
  const ranks = quantities.map((group) => groupScore(group, metric, config["filter.spread"]));

  let choice: readonly Kept[] = [...groups.keys()];
  if (config["filter.enabled"]) {
    const ranked = groups.map((group, p) => ({ ...group, quantities: quantities[p], rank: ranks[p] }));
    const info = infoFor(context, "filter", methods.filter, "filter");
    choice = methods.filter.keep(ranked, info).toSorted((a, b) => indexOf(a) - indexOf(b));
  }

  const indices = choice.map(indexOf);
  // The in-group reward statistics are wanted whatever the filter ranks by.
  const scores = groups.map((group) => group.scores);
  const ofReward = FILTER_QUANTITY[metric] !== "reward" && filterMetrics(scores, "reward", indices, ranks);
  return {
    ranks,
    indices,
    kept: choice.map((kept) => keptPart(groups, kept)),
    metrics: { ...ofReward, ...filterMetrics(quantities, metric, indices, ranks) },
  };
}
