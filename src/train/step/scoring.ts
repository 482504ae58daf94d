import type { BatchRewardTerm, RewardTerm } from "../../methods/contract";
import { groupingIds, normalizeRewards } from "../../rl/rewards";
import { meanOf } from "../../rl/stats";
import type { Metrics } from "../../messages/report";
import { infoFor, type StepContext } from "./context";
import type { Episode, Group } from "./episode";
import { rewardMetrics } from "./rewards";

/** A reward term's part in one episode's score. */
export interface PaidTerm {
  readonly name: string;
  readonly weight: number;
  readonly value: number;
}

export interface ScoredEpisode extends Episode {
  readonly terms: readonly PaidTerm[];
  /** What the filter and the advantages see. */
  readonly score: number;
}

export interface ScoredGroup extends Group<ScoredEpisode> {
  readonly scores: readonly number[];
}

async function scoreTerm(
  context: StepContext,
  term: RewardTerm | BatchRewardTerm,
  groups: readonly (readonly Episode[])[],
): Promise<ReturnType<BatchRewardTerm["scoreBatch"]>> {
  const info = infoFor(context, "rewardTerm", term, `term/${term.name}`);
  if ("scoreBatch" in term) return term.scoreBatch(groups, info);
  const first = groups.map((group) => group.map(({ turns }) => turns[0].reply));
  const prompted = first.map(([reply]) => reply);
  const crossed = term.crossScored ? await context.agent.crossScore(first.flat(), prompted) : [];
  let next = 0;
  const scores = groups.map((group, groupIndex) =>
    group.map((episode) =>
      term.score(episode, { ...info, group, groupIndex, crossScores: crossed[next++] ?? [] }),
    ),
  );
  return { scores, metrics: { [`reward/term/${term.name}`]: meanOf(scores.flat(), Number) } };
}

/**
 * score = normalise(taskWeight·reward + penalty + Σ weight·term)
 * A group with a reward that is not a finite number is left out and counted, so it never reaches the weights.
 */
export async function scoreGroups(
  context: StepContext,
  played: readonly Group[],
): Promise<{ groups: ScoredGroup[]; metrics: Metrics }> {
  const { config, methods } = context;
  const sound = played.filter(({ episodes }) => episodes.every(({ reward }) => Number.isFinite(reward)));
  const members = sound.map(({ episodes }) => episodes);
  const episodes = members.flat();

  const metrics = rewardMetrics(context, episodes);
  const paid = episodes.map((): PaidTerm[] => []);
  for (const { term, weight } of methods.rewardTerms) {
    const { scores = [], metrics: measured } = await scoreTerm(context, term, members);
    Object.assign(metrics, measured);
    if (weight !== 0)
      scores.flat().forEach((value, i) => paid[i].push({ name: term.title ?? term.name, weight, value }));
  }

  const raw = episodes.map(({ reward, penalty }, i) => {
    const task = config["reward.taskWeight"] * reward + (config["reward.perTurn"] ? 0 : penalty);
    return paid[i].reduce((sum, { weight, value }) => sum + weight * value, task);
  });
  const groupOf = raw.map((_, i) => Math.floor(i / config.groupSize));
  const tags = raw.map(() => config.env);
  const together = groupingIds(config["reward.grouping"], groupOf, tags);
  const scores = normalizeRewards(raw, together, config["reward.normalization"]);

  const groups = sound.map(({ outOfReach, episodes }, p): ScoredGroup => {
    const first = p * config.groupSize;
    return {
      outOfReach,
      scores: scores.slice(first, first + config.groupSize),
      episodes: episodes.map(({ turns, reward, penalty, solved }, g) => {
        return { turns, reward, penalty, solved, terms: paid[first + g], score: scores[first + g] };
      }),
    };
  });
  metrics["reward/score"] = meanOf(raw, Number);
  if (sound.length < played.length) metrics["reward/non_finite"] = played.length - sound.length;
  return { groups, metrics };
}
