/** What the page can ask of a policy, as plain data. States are the environment's own, to be drawn with `environmentOf(config)`. */
import type { Critique } from "../../../envs/contract";
import type { Verdict } from "../../../envs/play/reply";
import type { Move } from "../../../envs/play/turn";
import type { Agent, Token } from "../../agents/contract";
import type { Config } from "../config";

export type { Alternative, ContextToken, ContextView } from "../../agents/contract";

/** One token of a reply. */
export interface TokenView extends Token {
  /** The same for the same token, across the whole vocabulary. */
  readonly id: number;
  readonly verdict: Verdict;
  /** Where the environment gives critiques. */
  readonly critique?: Critique;
  readonly logProb: number;
  readonly entropy: number;
  /** CARL's order parameter. */
  readonly phi: number;
}

export interface TurnView {
  /** What the policy saw. */
  readonly state: unknown;
  readonly tokens: readonly TokenView[];
  /** As the answer spells them, whether they ran or not. */
  readonly actions: readonly string[];
  /** To ask the policy about this reply. Absent if it answers no such questions. */
  readonly handle?: unknown;
  /** The state once the reasoning is written down, where that is the agent's memory. */
  readonly noted: unknown;
  readonly moves: readonly Move<unknown>[];
  /** The state after the last move. */
  readonly after: unknown;
  readonly reward: number;
  readonly penalty: number;
}

export interface EpisodeView {
  readonly turns: readonly TurnView[];
  /** The task's reward, penalties included. */
  readonly reward: number;
  readonly solved: boolean;
}

/** The cross-scoring that `probe/mi` is computed from. */
export interface CrossView {
  readonly problems: readonly unknown[];
  /** Row i was written for problem i mod `problems.length`. */
  readonly rows: readonly {
    readonly problem: number;
    readonly tokens: readonly TokenView[];
    /** log p(this reasoning | problem j), in nats. */
    readonly logProbs: readonly number[];
  }[];
}

/** The policy after `step`. Problems and luck are the same for every arm and step. */
export interface PolicyView {
  readonly step: number;
  readonly episodes: readonly EpisodeView[];
  readonly cross: CrossView;
  readonly reasoningSize: Agent["reasoningSize"];
}

export interface GroupSummary {
  readonly outOfReach: boolean;
  /** Each episode's score, as the filter sees it. */
  readonly scores: readonly number[];
  readonly rewardStd: number;
  /** What the filter ranks by. */
  readonly rank: number;
  readonly kept: boolean;
  /** Whether the filter keeps it when switched on. */
  readonly passesFilter: boolean;
}

/** Lengths of the gradient's parts, before clipping. */
export interface GradientSizes {
  readonly task: number;
  readonly entropy: number;
  readonly kl: number;
  /** Entropy and KL together. */
  readonly regulariser: number;
}

/** Why the update of `step` goes the way it does. */
export interface WhyView {
  readonly step: number;
  readonly groups: readonly GroupSummary[];
  /** Over the kept groups. All zero if none is kept. */
  readonly gradient: GradientSizes;
  /** Std(RV) / Mean(RV): filtering helped in RAGEN-2 where this was above 1. Null if no group varies. */
  readonly forecast: number | null;
}

export interface BucketView extends GradientSizes {
  /** `bucket_1` has the lowest reward variance; `all` is the whole batch. */
  readonly name: string;
  readonly groups: number;
  readonly meanRewardStd: number;
  /** Means over the bucket's groups, from per-episode gradients. Null with groups of one. */
  readonly signal: number | null;
  readonly noise: number | null;
  readonly snr: number | null;
}

/** One token's part in an update. */
export interface TokenTerm {
  readonly turn: number;
  /** Among that turn's tokens. */
  readonly index: number;
  readonly reward: number;
  readonly value: number;
  readonly advantage: number;
  readonly oldLogProb: number;
  /** When its minibatch was used, in the last pass. It equals `oldLogProb` in a step's first update. */
  readonly logProb: number;
  readonly entropy: number;
  /** Under the base policy, where there is a KL term. */
  readonly refLogProb?: number;
  /** Its term of the policy loss, before aggregation. */
  readonly taskLoss: number;
  /** The derivative of the minibatch's loss by this log-probability, from the task and from the KL term. */
  readonly taskGradient: number;
  readonly klGradient: number;
  /** After the whole step. */
  readonly newLogProb: number;
}

export interface CreditedEpisode extends EpisodeView {
  /** The reward terms that are paid. */
  readonly terms: readonly { readonly name: string; readonly weight: number; readonly value: number }[];
  /** Absent if the filter dropped the episode. */
  readonly tokens?: readonly TokenTerm[];
}

/** The update of `step` from start to end, on its real numbers. */
export interface UpdateView {
  readonly step: number;
  readonly config: Config;
  readonly groups: readonly (GroupSummary & { readonly episodes: readonly CreditedEpisode[] })[];
  /** The step's own metrics, with the probe's. */
  readonly metrics: Readonly<Record<string, number | null>>;
}
