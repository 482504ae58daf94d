/** Searches of one update for real episodes that make a lesson's point. Each gives none if there are none. */
import type { CreditedEpisode, TurnView, UpdateView } from "../../../messages/views";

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
