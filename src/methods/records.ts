/** What a method is shown of a step. */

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
  /** For each token of the reply: those of the reasoning, then those of the answer. */
  readonly tokenIds: readonly number[];
  /** In nats. */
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

/** A group as a filter sees it. */
export interface RankedGroup<State = unknown> extends GroupRecord<State> {
  /** What `filter.metric` reads from each episode: by default, its score. */
  readonly quantities: readonly number[];
  /** The group's value of `filter.metric`: by default, the standard deviation of its scores. */
  readonly rank: number;
}

/** A row for each episode, with a number for each token that the policy wrote in it. */
export type TokenRows = readonly (readonly number[])[];

/** A group as an advantage sees it. With `klIn=reward`, its scores and rewards include the KL penalty. */
export interface GroupToCredit<State = unknown> extends GroupRecord<State> {
  /** Each row sums to its episode's score, which sits on the last token unless `reward.perTurn` is on. */
  readonly rewards: TokenRows;
  /** The critic's guesses. They mean something only to an advantage that sets `critic`. */
  readonly values: TokenRows;
  readonly logProbs: TokenRows;
  readonly entropies: TokenRows;
}

export type { LossToken } from "../rl/losses";
