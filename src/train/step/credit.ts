import { sum } from "simple-statistics";
import type { Agent, TokenScores } from "../../agents/contract";
import { klEstimate, klPenalizedRewards } from "../../rl/kl";
import { meanOf, whiten, type Rows } from "../../rl/stats";
import type { Config } from "../../config";
import type { Metrics } from "../../messages/report";
import { infoFor, type StepContext } from "./context";
import { joined, sampledScores, tokenCount, type Episode } from "./episode";
import type { ScoredEpisode, ScoredGroup } from "./scoring";
import { shaped } from "./shaping";

/** An episode that is ready to learn from. Arrays have one entry a token. */
export interface Sample {
  readonly episode: ScoredEpisode;
  readonly old: TokenScores;
  readonly refLogProbs?: readonly number[];
  readonly rewards: readonly number[];
  /** As the method gave them, before whitening and reweighting. */
  readonly estimates: readonly number[];
  readonly advantages: readonly number[];
  /** The critic's targets, where there is a critic. */
  readonly returns?: readonly number[];
}

export async function rescore(
  agent: Agent,
  episodes: readonly Episode[],
  under: "policy" | "reference" = "policy",
): Promise<TokenScores[]> {
  const replies = episodes.flatMap(({ turns }) => turns.map(({ reply }) => reply));
  const scored = await agent.score(replies, under);
  let next = 0;
  return episodes.map(({ turns }) => joined(scored.slice(next, (next += turns.length))));
}

/** The score sits on the episode's last token. With `reward.perTurn`, each turn's share moves to its own. */
function tokenRewards(episode: ScoredEpisode, config: Config): number[] {
  const length = tokenCount(episode);
  const rewards = new Array<number>(length).fill(0);
  rewards[length - 1] = episode.score;
  let end = -1;
  for (const turn of config["reward.perTurn"] ? episode.turns.slice(0, -1) : []) {
    end += turn.logProbs.length;
    rewards[end] = config["reward.taskWeight"] * turn.reward;
    rewards[length - 1] -= rewards[end];
  }
  return rewards;
}

/** Hands the run's advantage one group at a time, and gives a row of tokens for each episode. */
function estimate(
  context: StepContext,
  kept: readonly ScoredGroup[],
  rewards: Rows,
  old: TokenScores[],
): Rows {
  const { advantage } = context.methods;
  const info = infoFor(context, "advantage", advantage);
  let next = 0;
  return kept.flatMap(({ outOfReach, episodes }) => {
    const [first, end] = [next, (next += episodes.length)];
    const [rows, scored] = [rewards.slice(first, end), old.slice(first, end)];
    const group = {
      outOfReach,
      episodes,
      scores: rows.map((row) => sum(row)),
      rewards: rows,
      values: scored.map(({ values }) => values),
      logProbs: scored.map(({ logProbs }) => logProbs),
      entropies: scored.map(({ entropies }) => entropies),
    };
    return advantage
      .estimate(group, info)
      .map((given, g) => (typeof given === "number" ? rows[g].map(() => given) : given));
  });
}

/** Gives every token of the kept groups its advantage. `stale` says that the policy has moved since the rollout. */
export async function credit(
  context: StepContext,
  kept: readonly ScoredGroup[],
  stale = false,
): Promise<{ samples: Sample[]; metrics: Metrics }> {
  const { config, agent, methods } = context;
  const episodes = kept.flatMap((group) => group.episodes);
  const metrics: Metrics = {};

  // 1. Score the tokens under the policy that the update starts from, and under the base policy.
  const old = stale ? await rescore(agent, episodes) : episodes.map(sampledScores);
  const reference = config.klCoef > 0 ? await rescore(agent, episodes, "reference") : undefined;
  const refLogProb = reference?.map(({ logProbs }) => logProbs);

  // 2. Put each score on a token, less any KL penalty.
  let rewards = episodes.map((episode) => tokenRewards(episode, config));
  if (refLogProb && config.klIn === "reward") {
    const oldLogProb = old.map(({ logProbs }) => logProbs);
    rewards = klPenalizedRewards({ rewards, oldLogProb, refLogProb }, config.klType, config.klCoef);
    const estimates = oldLogProb.flatMap((row, i) =>
      row.map((logProb, t) => klEstimate(logProb, refLogProb[i][t], config.klType)),
    );
    metrics["actor/reward_kl_penalty"] = meanOf(estimates, Number);
  }

  // 3. Estimate the advantages, whiten them if the method asks for it, and reweight them.
  const estimated = estimate(context, kept, rewards, old);
  const advantages = shaped(context, kept, rewards, methods.advantage.whiten ? whiten(estimated) : estimated);
  metrics["rollout/zero_gradient"] = Number(advantages.every((row) => row.every((value) => value === 0)));

  const samples = episodes.map((episode, i) => ({
    episode,
    old: old[i],
    refLogProbs: refLogProb?.[i],
    rewards: rewards[i],
    estimates: estimated[i],
    advantages: advantages[i],
    returns: methods.advantage.critic ? estimated[i].map((value, t) => value + old[i].values[t]) : undefined,
  }));
  return { samples, metrics };
}
