/** Runs the user's filter and reward terms, on records that they cannot change training through. */
import type { Environment } from "../../envs/contract";
import { guarded, shown, type Author } from "../../envs/own/guard";
import type { EpisodeRecord, Filter, RewardTerm } from "../../envs/own/hooks";
import { tokenAt, verdicts } from "../../envs/reply";
import type { Metrics } from "../schema/report";
import type { StepContext } from "./context";
import { meanOf, tokenRow, type Episode, type Group } from "./episode";
import type { ScoredGroup } from "./scoring";

export interface Hooks {
  readonly filter?: Filter;
  readonly rewardTerms?: readonly RewardTerm[];
  readonly author?: Author;
}

function recordOf(env: Environment, { turns, reward, solved }: Episode): EpisodeRecord {
  const records = turns.map((turn) => ({
    state: structuredClone(turn.state),
    phrases: verdicts(env, turn.state, turn.reply).flatMap((verdict, place) => {
      const text = env.grammar[place].part === "think" && tokenAt(env.grammar, turn.reply, place)?.text;
      return text ? { text, verdict } : [];
    }),
    actions: turn.played.moves.map(({ action }) => action),
    reward: turn.played.reward,
    logProbs: tokenRow([turn], ({ logProbs }) => logProbs),
    entropies: tokenRow([turn], ({ entropies }) => entropies),
  }));
  return { turns: records, reward, solved };
}

/** The sum of the user's terms for each episode of each group, and each term's mean. */
export function ownRewards(
  { hooks, stage, step, random }: StepContext,
  groups: readonly Group[],
): { totals?: number[][]; metrics: Metrics } {
  const metrics: Metrics = {};
  if (!hooks?.rewardTerms?.length) return { metrics };
  const records = groups.map(({ episodes }) => episodes.map((episode) => recordOf(stage.env, episode)));
  const totals = records.map((group) => group.map(() => 0));
  for (const term of hooks.rewardTerms) {
    const score = guarded(
      `the reward term "${term.name}"`,
      hooks.author,
      term.score.bind(term),
      (value) => !Number.isFinite(value) && `must return a finite number, but returned ${shown(value)}`,
    );
    const info = { step, random: random(`term/${term.name}`) };
    const values = records.map((group) => group.map((episode) => score(episode, { ...info, group })));
    values.forEach((group, p) => group.forEach((value, g) => (totals[p][g] += value)));
    metrics[`reward/term/${term.name}`] = meanOf(values.flat(), Number);
  }
  return { totals, metrics };
}

function keptFault(kept: unknown, count: number): string | false {
  if (!Array.isArray(kept))
    return `must return an array of the indices of the groups to keep, but returned ${shown(kept)}`;
  const wrong = kept.findIndex((index) => !(Number.isInteger(index) && index >= 0 && index < count));
  if (wrong >= 0)
    return `returned ${shown(kept[wrong])} as a group's index, which must be a whole number from 0 to ${count - 1}`;
  const twice = kept.find((index, place) => kept.indexOf(index) < place);
  return twice !== undefined && `returned group ${twice} twice`;
}

/** The groups that the user's filter keeps, ascending, if there is one and the filter is on. */
export function ownSelection(
  { hooks, stage, step, random }: StepContext,
  groups: readonly ScoredGroup[],
): number[] | undefined {
  if (!hooks?.filter || !stage.config["filter.enabled"]) return undefined;
  const { filter, author } = hooks;
  const keep = guarded(`the filter "${filter.name}"`, author, filter.keep.bind(filter), (kept) =>
    keptFault(kept, groups.length),
  );
  const records = groups.map(({ outOfReach, episodes }) => ({
    outOfReach,
    episodes: episodes.map((episode) => recordOf(stage.env, episode)),
    scores: episodes.map(({ score }) => score),
  }));
  return keep(records, { step, random: random("filter") }).toSorted((a, b) => a - b);
}
