/**
 * What a step showed, as plain data. A `…Record` is the part that is stored, and that every policy gives; a `…View`
 * adds what only a running policy can tell. States are the environment's own, to be drawn with `environmentOf(config)`.
 */
import type { Critique } from "../../envs/contract";
import type { Verdict } from "../../envs/play/reply";
import type { Move } from "../../envs/play/turn";
import type { Agent, Token } from "../agents/contract";
import type { Config } from "../config";

export type { Abilities, Alternative, ContextToken, ContextView } from "../agents/contract";

export interface MarkedToken extends Token {
  readonly verdict: Verdict;
}

/** One token of a reply. */
export interface TokenView extends MarkedToken {
  /** The same for the same token, across the whole vocabulary. */
  readonly id: number;
  /** Where the environment gives critiques. */
  readonly critique?: Critique;
  readonly logProb: number;
  readonly entropy: number;
  /** CARL's order parameter. */
  readonly phi: number;
}

export interface ReasoningRecord {
  readonly reasoning: string;
  /** The whole reply, where its claims have been checked. */
  readonly tokens?: readonly MarkedToken[];
}

export interface TurnRecord extends ReasoningRecord {
  /** What the policy saw, as its environment describes it. */
  readonly problem: string;
  /** The same as a state. Older records have none. */
  readonly state?: unknown;
  /** As the answer spells them, whether they ran or not. */
  readonly actions: readonly string[];
}

export interface TurnView extends TurnRecord {
  readonly tokens: readonly TokenView[];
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

export interface EpisodeRecord {
  readonly turns: readonly TurnRecord[];
  /** The task's reward, penalties included. */
  readonly reward: number;
  readonly solved: boolean;
}

export interface EpisodeView extends EpisodeRecord {
  readonly turns: readonly TurnView[];
}

/** Whether an episode came from a running policy, which can be asked about its tokens. */
export function isInspectable(episode: Pick<EpisodeRecord, "turns">): episode is EpisodeView {
  return "moves" in episode.turns[0];
}

/** The cross-scoring that `probe/mi` is computed from, after the update of `step`. */
export interface ProbeRecord {
  readonly step: number;
  readonly problems: readonly string[];
  /** The same as states. Older records have none. */
  readonly states?: readonly unknown[];
  readonly rows: readonly (ReasoningRecord & {
    readonly problem: number;
    /** log p(this reasoning | problem j), in nats. */
    readonly logProbs: readonly number[];
  })[];
}

/** The tries at one problem. In a training batch, it also says what became of them. */
export interface GroupRecord extends Partial<Pick<GroupSummary, "outOfReach" | "kept">> {
  readonly episodes: readonly EpisodeRecord[];
}

/** What the policy says at `step`. Problems and luck are the same for every arm. */
export interface PolicyView {
  readonly step: number;
  readonly groups: readonly GroupRecord[];
  /** The latest one. */
  readonly probe?: ProbeRecord;
  readonly reasoningSize?: Agent["reasoningSize"];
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
  /** Over the kept groups. All zero if none is kept. It takes passes of its own, so a record has none. */
  readonly gradient?: GradientSizes;
}

/**
 * What is kept of a step that would take too long to replay: its training batch, which the policy wrote before the
 * update, and its probe. It answers for the step as a running policy would.
 */
export interface StepRecord extends PolicyView, WhyView {
  readonly groups: readonly (GroupSummary & Pick<GroupRecord, "episodes">)[];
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

/** The update of `step`, by how much its groups' rewards vary. */
export interface MechanismView extends WhyView {
  readonly buckets: readonly BucketView[];
  /** Std(RV) / Mean(RV): filtering helped in RAGEN-2 where this was above 1. Null if no group varies. */
  readonly forecast: number | null;
}

/** One token's part in an update. */
export interface TokenTerm {
  readonly turn: number;
  /** Among that turn's tokens. */
  readonly index: number;
  readonly reward: number;
  readonly value: number;
  /** The advantage as its method gave it, before any whitening. */
  readonly estimate: number;
  /** advantage = factor · (whitened) estimate + bonus */
  readonly factor: number;
  readonly bonus: number;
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

/** `policy` is about the weights after a step. The others are about the update that follows it. */
export interface Views {
  readonly policy: PolicyView;
  readonly why: WhyView;
  readonly mechanism: MechanismView;
  readonly update: UpdateView;
}
