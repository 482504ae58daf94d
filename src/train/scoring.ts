import { groupingIds, normalizeRewards } from "../rl/rewards";
import type { Metrics } from "../schema/report";
import { bonuses } from "./coherence";
import type { StepContext } from "./context";
import { meanOf, type Episode, type Group } from "./episode";
import { ownRewards } from "./hooks";

export interface ScoredEpisode extends Episode {
  readonly coherence: number;
  readonly diversity: number;
  /** What the filter and the advantages see. */
  readonly score: number;
}

export type ScoredGroup = Group<ScoredEpisode>;

/**
 * score = normalise(taskWeight·reward + penalty + carlWeight·coherence + diversityWeight·diversity + user's terms)
 * A group with a reward that is not a finite number is left out and counted, so it never reaches the weights.
 */
export function scoreGroups(
  context: StepContext,
  played: readonly Group[],
): { groups: ScoredGroup[]; metrics: Metrics } {
  const { config } = context.stage;
  const sound = played.filter(({ episodes }) => episodes.every(({ reward }) => Number.isFinite(reward)));
  const { coherence, diversity, metrics } = bonuses(context, sound);
  const own = ownRewards(context, sound);
  const raw = sound.flatMap(({ episodes }, p) =>
    episodes.map(
      ({ reward, penalty }, g) =>
        config["reward.taskWeight"] * reward +
        (config["reward.perTurn"] ? 0 : penalty) +
        config["carl.weight"] * (coherence?.[p][g] ?? 0) +
        config["carl.diversityWeight"] * (diversity?.[p][g] ?? 0) +
        (own.totals?.[p][g] ?? 0),
    ),
  );
  const groupOf = raw.map((_, i) => Math.floor(i / config.groupSize));
  const together = groupingIds(config["reward.grouping"], groupOf, raw.map(() => config.env)); // prettier-ignore
  const scores = normalizeRewards(raw, together, config["reward.normalization"]);
  const groups = sound.map(({ outOfReach, episodes }, p) => ({
    outOfReach,
    episodes: episodes.map(({ turns, reward, penalty, solved }, g) => ({
      turns,
      reward,
      penalty,
      solved,
      coherence: coherence?.[p][g] ?? 0,
      diversity: diversity?.[p][g] ?? 0,
      score: scores[p * config.groupSize + g],
    })),
  }));
  const broken = played.length - sound.length;
  return {
    groups,
    metrics: {
      ...metrics,
      ...own.metrics,
      "reward/score": meanOf(raw, Number),
      ...(broken > 0 && { "reward/non_finite": broken }),
    },
  };
}
