import { mean } from "simple-statistics";
import { allIdentical } from "../../rl/diversity";
import { filterForecast } from "../../rl/snr";
import { groupStd, spearman } from "../../rl/stats";
import type { Metrics } from "../../schema/report";
import { meanOf, reasoningLength, tokenCount, tokenRow } from "../episode";
import type { ScoredEpisode, ScoredGroup } from "../scoring";
import type { Stage } from "../stage";

export function rewardStd({ episodes }: ScoredGroup): number {
  return groupStd(episodes.map(({ score }) => score));
}

export function forecast(groups: readonly ScoredGroup[]): number | null {
  return filterForecast(groups.map((group) => rewardStd(group) ** 2)) ?? null;
}

/** RAGEN-2's check that reward variance is no stand-in for something else: its rank correlations over groups. */
export function varianceCorrelations(groups: readonly ScoredGroup[]): Metrics {
  // Rounded, so that groups whose values differ by rounding noise alone share a rank.
  const byGroup = (of: (group: ScoredGroup) => number): number[] =>
    groups.map((group) => Number(of(group).toFixed(6)));
  const spreads = byGroup(rewardStd);
  const against = (quantity: (episode: ScoredEpisode) => number): number | null =>
    spearman(spreads, byGroup(({ episodes }) => mean(episodes.map(quantity)))) ?? null; // prettier-ignore
  return {
    "rollout/rv_spearman_reward": against(({ score }) => score),
    "rollout/rv_spearman_length": against(({ turns }) => tokenRow(turns, (turn) => turn.reply).length),
    "rollout/rv_spearman_entropy": against(({ turns }) => mean(tokenRow(turns, (turn) => turn.entropies))),
  };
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
