import { mean, sumSimple } from "simple-statistics";
import { allIdentical } from "../../rl/diversity";
import { filterForecast } from "../../rl/snr";
import { groupStd, meanOf, spearman } from "../../rl/stats";
import type { Metrics } from "../../messages/report";
import type { StepContext } from "../step/context";
import { tokenCount, type Turn } from "../step/episode";
import type { ScoredEpisode, ScoredGroup } from "../step/scoring";
import { QUANTITIES } from "../step/selection";

export function rewardStd({ scores }: ScoredGroup): number {
  return groupStd(scores);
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
    spearman(
      spreads,
      byGroup(({ episodes }) => mean(episodes.map(quantity))),
    ) ?? null;
  return {
    "rollout/rv_spearman_reward": against(QUANTITIES.reward),
    "rollout/rv_spearman_length": against(QUANTITIES.length),
    "rollout/rv_spearman_entropy": against(QUANTITIES.entropy),
  };
}

/** What can be read off the rollout at no cost, before the filter. */
export function batchMetrics(groups: readonly ScoredGroup[]): Metrics {
  const episodes = groups.flatMap((group) => group.episodes);
  const turns = episodes.flatMap((episode) => episode.turns);
  const sumOver = (of: (turn: Turn) => number): number => sumSimple(turns.map(of));
  return {
    "reward/mean": meanOf(episodes, ({ reward }) => reward),
    "train/success": meanOf(episodes, ({ solved }) => solved),
    "train/pass@G": meanOf(groups, (group) => group.episodes.some(({ solved }) => solved)),
    "train/turns": meanOf(episodes, (episode) => episode.turns.length),
    "train/reasoning_length": meanOf(turns, ({ reply }) => reply.reasoningLength),
    "train/entropy":
      sumOver(({ entropies }) => sumSimple(entropies)) / sumOver(({ entropies }) => entropies.length),
    "train/format_valid": meanOf(turns, ({ played }) => played.wellFormed),
    "response_length/mean": meanOf(episodes, tokenCount),
    "rollout/identical_group_ratio": meanOf(groups, (group) =>
      allIdentical(group.episodes.map((e) => e.turns[0].tokenIds)),
    ),
    "rollout/rv_dispersion": forecast(groups),
  };
}

export function successInReach(groups: readonly ScoredGroup[]): Metrics {
  const episodes = groups.flatMap((group) => (group.outOfReach ? [] : group.episodes));
  return { "train/success_in_reach": meanOf(episodes, ({ solved }) => solved) };
}

/** Counts this step, and gives the share of all steps so far that had no task gradient. */
export function zeroGradientRatio({ step, memory }: StepContext, metrics: Metrics): Metrics {
  memory.zeroGradientSteps += metrics["rollout/zero_gradient"] ?? 0;
  return { "rollout/zero_gradient_ratio": memory.zeroGradientSteps / (step + 1) };
}
