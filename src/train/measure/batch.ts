import { allIdentical } from "../../rl/diversity";
import { filterForecast } from "../../rl/snr";
import { groupStd } from "../../rl/stats";
import type { Metrics } from "../../schema/report";
import { meanOf, reasoningLength, tokenCount } from "../episode";
import type { ScoredGroup } from "../scoring";
import type { Stage } from "../stage";

export function rewardStd({ episodes }: ScoredGroup): number {
  return groupStd(episodes.map(({ score }) => score));
}

export function forecast(groups: readonly ScoredGroup[]): number | null {
  return filterForecast(groups.map((group) => rewardStd(group) ** 2)) ?? null;
}

/** What can be read off the rollout at no cost, before the filter. */
export function batchMetrics({ env }: Stage, groups: readonly ScoredGroup[]): Metrics {
  const episodes = groups.flatMap((group) => group.episodes);
  const turns = episodes.flatMap((episode) => episode.turns);
  return {
    "reward/mean": meanOf(episodes, ({ reward }) => reward),
    "train/success": meanOf(episodes, ({ solved }) => solved),
    "train/pass@G": meanOf(groups, (group) => group.episodes.some(({ solved }) => solved)),
    "train/turns": meanOf(episodes, (episode) => episode.turns.length),
    "train/reasoning_length": meanOf(turns, ({ reply }) => reasoningLength(env.grammar, reply)),
    "train/format_valid": meanOf(turns, ({ played }) => played.wellFormed),
    "response_length/mean": meanOf(episodes, (episode) =>
      episode.turns.reduce((sum, turn) => sum + tokenCount(turn), 0),
    ),
    "rollout/identical_group_ratio": meanOf(groups, (group) =>
      allIdentical(group.episodes.map((e) => e.turns[0].reply)),
    ),
    "rollout/rv_dispersion": forecast(groups),
  };
}
