/** Searches of a run for real episodes that make a lesson's point. Each gives none if there are none. */
import type { Config } from "../../../config";
import type {
  CreditedEpisode,
  EpisodeRecord,
  StepRecord,
  TurnView,
  UpdateView,
} from "../../../messages/views";
import { groupAdvantages } from "../../../rl/advantages";
import type { Tries } from "../lessons/reading";

type Episodes = readonly CreditedEpisode[];

export function advantageOf(episode: CreditedEpisode): number {
  return episode.tokens?.[0].advantage ?? NaN;
}

/** How many phrases of these turns could have been claims, and what they were. */
export function tally(turns: readonly TurnView[]): { all: number; true: number; generic: number } {
  const judged = turns
    .flatMap(({ tokens }) => tokens.map(({ verdict }) => verdict))
    .filter((verdict) => verdict !== "none");
  const count = (wanted: string): number => judged.filter((verdict) => verdict === wanted).length;
  return { all: judged.length, true: count("true"), generic: count("generic") };
}

function share(turns: readonly TurnView[], verdict: "true" | "generic"): number {
  const counts = tally(turns);
  return counts[verdict] / counts.all;
}

/** The best by `merit` of the solved episodes that the update reinforces and that fit. */
function best(
  { groups }: UpdateView,
  fits: (turns: readonly TurnView[]) => boolean,
  merit: (turns: readonly TurnView[]) => number,
): Episodes | undefined {
  const found = groups
    .flatMap(({ episodes }) => episodes)
    .filter((episode) => episode.solved && advantageOf(episode) > 0 && fits(episode.turns))
    .sort((a, b) => merit(b.turns) - merit(a.turns));
  return found.length > 0 ? [found[0]] : undefined;
}

/** Solved with at least three phrases in four generic. */
export function luckyTemplate(update: UpdateView): Episodes | undefined {
  return best(
    update,
    (turns) => share(turns, "generic") >= 0.75,
    (turns) => share(turns, "generic"),
  );
}

/** A first turn that is such a template, and then turns in which most phrases are true claims. */
export function repairedOpening(update: UpdateView): Episodes | undefined {
  return best(
    update,
    ([first, ...rest]) => share([first], "generic") >= 0.75 && share(rest, "true") > 0.5,
    ([first, ...rest]) => share([first], "generic") + share(rest, "true"),
  );
}

/** On the bandit, the group that pushes a safe pull up most, which it can only do if the risky arm paid nothing. */
export function safeArmRewarded({ groups }: UpdateView): Episodes | undefined {
  const pushes = groups.map(({ episodes }) =>
    Math.max(0, ...episodes.map((episode) => (episode.solved ? 0 : advantageOf(episode) || 0))),
  );
  const most = Math.max(...pushes);
  return most > 0 ? groups[pushes.indexOf(most)].episodes : undefined;
}

/** On the bandit, a kept group whose episodes all pulled the better arm, and were paid differently. */
export function luckAlone({ groups }: UpdateView): Episodes | undefined {
  return groups.find(
    ({ kept, rewardStd, episodes }) => kept && rewardStd > 0 && episodes.every(({ solved }) => solved),
  )?.episodes;
}

/**
 * Under GRPO, a group on a hard sum that one sentence without a number wins, since every other try worked on
 * the numbers until it was cut off. It is the first of those in which most tries got as far as an equation.
 */
export function emptySentenceWins(records: readonly StepRecord[], config: Config): Tries | undefined {
  if (config.advantage !== "grpo") return undefined;
  const hasNumber = ({ turns: [{ reasoning }] }: EpisodeRecord): boolean => /\d/.test(reasoning);
  const isEmpty = (episode: EpisodeRecord): boolean => episode.reward === 0 && !hasNumber(episode);
  // A line that pays the penalty is either too short or cut off.
  const isCutOff = (episode: EpisodeRecord): boolean =>
    episode.reward < 0 &&
    hasNumber(episode) &&
    episode.turns[0].reasoning.split(/\s+/).length >= config["lm.minWords"];
  const equations = ({ episodes }: Tries): number =>
    episodes.filter(({ turns: [{ tokens }] }) =>
      tokens?.some(({ verdict }) => ["true", "false"].includes(verdict)),
    ).length;
  return records
    .flatMap(({ step, groups }) =>
      groups
        .filter(
          ({ outOfReach, episodes }) =>
            outOfReach && episodes.some(isEmpty) && episodes.filter(isCutOff).length === episodes.length - 1,
        )
        .map(({ episodes, scores, passesFilter }) => {
          return { step, episodes, passesFilter, advantages: groupAdvantages(scores, "grpo") };
        }),
    )
    .sort((a, b) => equations(b) - equations(a))
    .at(0);
}
