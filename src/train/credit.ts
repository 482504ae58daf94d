import { sum } from "simple-statistics";
import type { Policy, ScoredTurn } from "../model/policy";
import {
  bilevelGae,
  gae,
  groupAdvantages,
  onEveryToken,
  reinforcePlusPlus,
  reinforcePlusPlusBaseline,
} from "../rl/advantages";
import { arewBonus, flipCritiques } from "../rl/arew";
import { klEstimate, klPenalizedRewards } from "../rl/kl";
import type { Random } from "../rl/random";
import { lengthWeights, lossScale, softReweights } from "../rl/shaping";
import { mapGroups } from "../rl/stats";
import type { Config } from "../schema/config";
import type { Metrics } from "../schema/report";
import type { StepContext } from "./context";
import { meanOf, tokenCount, tokenRow, type Episode } from "./episode";
import type { ScoredEpisode, ScoredGroup } from "./scoring";
import type { Stage } from "./stage";

/** A policy's scores of one episode, token by token. */
export interface TokenScores {
  readonly logProbs: number[];
  readonly entropies: number[];
  readonly values: number[];
}

/** An episode that is ready to learn from. Arrays have one entry a token. */
export interface Sample {
  readonly episode: ScoredEpisode;
  /** Its group's index among the kept ones. */
  readonly group: number;
  readonly old: TokenScores;
  readonly refLogProbs?: number[];
  readonly rewards: number[];
  readonly advantages: number[];
  /** The critic's targets, where there is a critic. */
  readonly returns?: number[];
}

function tokenScores(turns: readonly ScoredTurn[]): TokenScores {
  return {
    logProbs: tokenRow(turns, (turn) => turn.logProbs),
    entropies: tokenRow(turns, (turn) => turn.entropies),
    values: tokenRow(turns, (turn) => turn.values),
  };
}

export async function rescore(policy: Policy, episodes: readonly Episode[]): Promise<TokenScores[]> {
  const scored = await policy.score(episodes.flatMap(({ turns }) => turns));
  let next = 0;
  return episodes.map(({ turns }) => tokenScores(scored.slice(next, (next += turns.length))));
}

/** The score sits on the episode's last token. With `reward.perTurn`, each turn's share moves to its own. */
function tokenRewards({ turns, score }: ScoredEpisode, length: number, config: Config): number[] {
  const rewards = new Array<number>(length).fill(0);
  rewards[length - 1] = score;
  let end = -1;
  for (const turn of config["reward.perTurn"] ? turns.slice(0, -1) : []) {
    end += tokenCount(turn);
    rewards[end] = config["reward.taskWeight"] * turn.played.reward;
    rewards[length - 1] -= rewards[end];
  }
  return rewards;
}

function estimate(
  config: Config,
  rewards: number[][],
  values: number[][],
  groupOf: readonly number[],
): { advantages: number[][]; returns?: number[][] } {
  const { advantage } = config;
  if (advantage === "gae") return gae(rewards, values, config);
  if (advantage === "bilevel-gae") return bilevelGae(rewards, values, config);
  if (advantage === "reinforce++") return { advantages: reinforcePlusPlus(rewards, config.gamma).advantages };
  const [totals, lengths] = [rewards.map((row) => sum(row)), rewards.map((row) => row.length)];
  if (advantage === "reinforce++-baseline")
    return { advantages: reinforcePlusPlusBaseline(totals, groupOf, lengths) };
  return { advantages: onEveryToken(mapGroups(totals, groupOf, (group) => groupAdvantages(group, advantage)), lengths) }; // prettier-ignore
}

/** What each episode's advantages are multiplied by: soft reweighting, loss scaling and length weighting. */
function factors(
  config: Config,
  rewards: number[][],
  groupOf: readonly number[],
  keptRatio: number,
): number[] {
  const soft = config["filter.softReweight"] && softReweights(rewards.map((row) => sum(row)), groupOf); // prettier-ignore
  const byLength = config.lengthWeighting && lengthWeights(rewards.map((row) => row.length));
  const shared = config.zeroTaskAdvantage ? 0 : lossScale(config["filter.lossScaling"], keptRatio);
  return rewards.map((_, i) => shared * (soft ? soft[i] : 1) * (byLength ? byLength[i] : 1));
}

/** AReW's bonus for each token. In mode `as`, the critiques of the reasoning are left out. */
function critiqueBonus({ env, config }: Stage, { turns }: Episode, random: Random): number[] {
  const heeded = env.grammar.map((place) => place.part === "answer" || config["arew.mode"] === "as+bt");
  const critiques = turns.map((turn) =>
    tokenRow([turn], ({ state, reply }) =>
      env.inquiry!.critique(state, reply).map((z, t) => (heeded[t] ? z : 0)),
    ),
  );
  const noisy = flipCritiques(critiques, config["arew.noise"], random);
  return arewBonus(noisy, config["arew.weighting"], config["arew.strength"]);
}

/** Gives every token of the kept groups its advantage. `stale` says that the policy has moved since the rollout. */
export async function credit(
  { stage, policy, reference, random }: StepContext,
  kept: readonly ScoredGroup[],
  stale = false,
): Promise<{ samples: Sample[]; metrics: Metrics }> {
  const { config } = stage;
  const episodes = kept.flatMap((group) => group.episodes);
  const groupOf = kept.flatMap((group, p) => group.episodes.map(() => p));
  const old = stale ? await rescore(policy, episodes) : episodes.map(({ turns }) => tokenScores(turns));
  const refLogProb =
    config.klCoef > 0 ? (await rescore(reference, episodes)).map((s) => s.logProbs) : undefined;
  const metrics: Metrics = {};

  let rewards = episodes.map((episode, i) => tokenRewards(episode, old[i].logProbs.length, config));
  if (refLogProb && config.klIn === "reward") {
    const oldLogProb = old.map((scores) => scores.logProbs);
    rewards = klPenalizedRewards({ rewards, oldLogProb, refLogProb }, config.klType, config.klCoef);
    const estimates = oldLogProb.flatMap((row, i) =>
      row.map((x, t) => klEstimate(x, refLogProb[i][t], config.klType)),
    );
    metrics["actor/reward_kl_penalty"] = meanOf(estimates, Number);
  }

  const { advantages, returns } = estimate(config, rewards, old.map((scores) => scores.values), groupOf); // prettier-ignore
  const scale = factors(config, rewards, groupOf, kept.length / config.groups);
  const noise = random("critiques");
  const samples = episodes.map((episode, i): Sample => {
    const bonus =
      config["arew.mode"] !== "off" && !config.zeroTaskAdvantage && critiqueBonus(stage, episode, noise);
    return {
      episode,
      group: groupOf[i],
      old: old[i],
      refLogProbs: refLogProb?.[i],
      rewards: rewards[i],
      advantages: advantages[i].map((advantage, t) => scale[i] * advantage + (bonus ? bonus[t] : 0)),
      returns: returns?.[i],
    };
  });
  metrics["rollout/zero_gradient"] = Number(
    samples.every(({ advantages }) => advantages.every((a) => a === 0)),
  );
  return { samples, metrics };
}
