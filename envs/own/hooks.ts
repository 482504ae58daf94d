/** What a filter or a reward term of the user's is shown, and what it gives back. */
import type { Random } from "../contract";

export interface TurnRecord<State = unknown> {
  /** The state that the policy replied to. */
  readonly state: State;
  /** The reasoning, phrase by phrase. A claim is `true` or `false` of the state; a plain phrase gets `none`. */
  readonly phrases: readonly {
    readonly text: string;
    readonly verdict: "true" | "false" | "generic" | "none";
  }[];
  /** The actions that ran. */
  readonly actions: readonly string[];
  readonly reward: number;
  /** For each token of the reply: those of the reasoning, then those of the answer. In nats. */
  readonly logProbs: readonly number[];
  readonly entropies: readonly number[];
}

export interface EpisodeRecord<State = unknown> {
  readonly turns: readonly TurnRecord<State>[];
  /** The environment's rewards, less step costs. */
  readonly reward: number;
  readonly solved: boolean;
}

/** The episodes of one problem. */
export interface GroupRecord<State = unknown> {
  readonly outOfReach: boolean;
  readonly episodes: readonly EpisodeRecord<State>[];
  /** What the advantages see of each episode: its reward with penalties and all terms, normalised. */
  readonly scores: readonly number[];
}

export interface StepInfo {
  readonly step: number;
  /** Seeded by the run and the step. Take all chance from it, and the run repeats exactly. */
  readonly random: Random;
}

export interface Filter<State = unknown> {
  readonly name: string;
  /** The indices of the groups to learn from, in any order. With none, the step makes no update. */
  keep(groups: readonly GroupRecord<State>[], info: StepInfo): readonly number[];
}

export interface RewardTerm<State = unknown> {
  /** Its mean is reported as `reward/term/NAME`. */
  readonly name: string;
  /** Added to the episode's score, before normalisation and the filter. `group` includes the episode. */
  score(
    episode: EpisodeRecord<State>,
    info: StepInfo & { readonly group: readonly EpisodeRecord<State>[] },
  ): number;
}
