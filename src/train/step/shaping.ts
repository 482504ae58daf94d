/** What the papers do to advantages once they are estimated. */
import { sum } from "simple-statistics";
import { arewBonus, flipCritiques } from "../../rl/arew";
import type { Random } from "../../rl/random";
import { lengthWeights, lossScale, softReweights } from "../../rl/shaping";
import type { Rows } from "../../rl/stats";
import type { Config } from "../../config";
import type { StepContext } from "./context";
import type { Episode, Group } from "./episode";

/** What each episode's advantages are multiplied by: soft reweighting, loss scaling and length weighting. */
function factors(config: Config, kept: readonly Group[], rewards: Rows): number[] {
  const groupOf = kept.flatMap((group, p) => group.episodes.map(() => p));
  const soft =
    config["filter.softReweight"] &&
    softReweights(
      rewards.map((row) => sum(row)),
      groupOf,
    );
  const byLength = config.lengthWeighting && lengthWeights(rewards.map((row) => row.length));
  const keptRatio = kept.length / config.groups;
  const shared = config.zeroTaskAdvantage ? 0 : lossScale(config["filter.lossScaling"], keptRatio);
  return rewards.map((_, i) => shared * (soft ? soft[i] : 1) * (byLength ? byLength[i] : 1));
}

/** AReW's bonus for each token. In mode `as`, the critiques of the reasoning are left out. */
function critiqueBonus(config: Config, { turns }: Episode, random: Random): number[] {
  const critiques = turns.map(({ reply: { tokens, critiques } }) =>
    tokens.map(({ part }, t) =>
      part === "answer" || config["arew.mode"] === "as+bt" ? (critiques?.[t] ?? 0) : 0,
    ),
  );
  const noisy = flipCritiques(critiques, config["arew.noise"], random);
  return arewBonus(noisy, config["arew.weighting"], config["arew.strength"]);
}

/** A ← factor·A + AReW's bonus */
export function shaped(
  { config, random }: StepContext,
  kept: readonly Group[],
  rewards: Rows,
  advantages: Rows,
): number[][] {
  const scale = factors(config, kept, rewards);
  const critiqued = config["arew.mode"] !== "off" && !config.zeroTaskAdvantage;
  const noise = random("critiques");
  return kept
    .flatMap((group) => group.episodes)
    .map((episode, i) => {
      const bonus = critiqued && critiqueBonus(config, episode, noise);
      return advantages[i].map((advantage, t) => scale[i] * advantage + (bonus ? bonus[t] : 0));
    });
}
