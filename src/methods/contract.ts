/** The kinds of method. Ours and those of a user's plugin are the same sort of entry. */
import type { ChatMessage, Random } from "../../envs/contract";
import type { SettingSpecs, SpecValues } from "../../envs/own/specs";
import type { SettingValue } from "../../envs/settings";
import type { Aggregation } from "../rl/aggregation";
import type { DiversityMeasure } from "../rl/diversity";
import type { Selection } from "../rl/filters";
import type { LossToken, TokenLoss } from "../rl/losses";
import type { EpisodeRecord, GroupRecord, GroupToCredit, RankedGroup, TokenRows } from "./records";

/** The run's settings by path, as `--set` takes them. Those that methods often read have their types here. */
export type SettingsByPath = Readonly<
  Record<string, SettingValue> &
    Record<"groups" | "groupSize" | "gamma" | "lambda" | "turnGamma", number> &
    Record<"clipLow" | "clipHigh" | "dualClip" | "entropyCoef" | "klCoef" | "learningRate", number> &
    Record<`carl.${"weight" | `${"diversity" | "multiscale" | "cloud" | "discontinuity"}Weight`}`, number> & {
      [Key in Exclude<keyof Selection, "strategy"> as `filter.${Key}`]: Selection[Key];
    } & { "carl.diversity": DiversityMeasure }
>;

export type MetricValues = Readonly<Record<string, number | null>>;

export interface StepInfo<Settings extends SettingSpecs = SettingSpecs> {
  readonly step: number;
  /** Seeded by the run and the step. Take all chance from it, and the run repeats exactly. */
  readonly random: Random;
  /** The method's own settings, by their short names. */
  readonly settings: SpecValues<Settings>;
  readonly config: SettingsByPath;
  /** Whatever the method must remember between steps, as JSON data. Checkpoints keep it, so runs rewind and fork. */
  readonly memory: Record<string, unknown>;
  /** Whether this step measures MI and entropy on held-out prompts. */
  readonly probing: boolean;
  /** How many different tokens the policy can write. */
  readonly vocabularySize: number;
}

export interface Method<Settings extends SettingSpecs = SettingSpecs> {
  /** What settings, links and run files call it: lower-case letters, digits and hyphens. */
  readonly name: string;
  /** What the page calls it. An advantage or a loss with a title is also offered as an algorithm. */
  readonly title?: string;
  /** What it does, in a sentence. */
  readonly summary?: string;
  /** The setting `power` has the path `NAME.power`. It can change during a run unless `live` is false. */
  readonly settings?: Settings;
}

/** Chosen with `advantage=NAME`. */
export interface Advantage<Settings extends SettingSpecs = SettingSpecs> extends Method<Settings> {
  /** A number for each episode of the group, or a row for each with a number for each token. */
  estimate(group: GroupToCredit, info: StepInfo<Settings>): readonly number[] | TokenRows;
  /** Trains the critic, toward each token's advantage plus its value. */
  readonly critic?: boolean;
  /** Standardises the advantages afterwards, over all tokens of the batch. */
  readonly whiten?: boolean;
  /** Whether it compares the episodes of a group, and so needs at least two. True unless there is a critic. */
  readonly groupRelative?: boolean;
}

/** Chosen with `loss=NAME`. The entropy bonus and the KL term are added to it. */
export interface Loss<Settings extends SettingSpecs = SettingSpecs> extends Method<Settings> {
  /** A term for each token of the minibatch. */
  loss(tokens: readonly LossToken[], info: StepInfo<Settings>): readonly TokenLoss[];
  /** Takes the place of the setting `aggregation` for this loss's terms. */
  readonly aggregation?: Aggregation;
}

/** A group's index, or some of its episodes. */
export type Kept = number | { readonly group: number; readonly episodes: readonly number[] };

/** Chosen with `filter.strategy=NAME`, and at work while `filter.enabled` is on. */
export interface Filter<
  State = unknown,
  Settings extends SettingSpecs = SettingSpecs,
> extends Method<Settings> {
  /** The groups to learn from, in any order. With none, the step makes no update. */
  keep(groups: readonly RankedGroup<State>[], info: StepInfo<Settings>): readonly Kept[];
}

export interface RewardInfo<
  State = unknown,
  Settings extends SettingSpecs = SettingSpecs,
> extends StepInfo<Settings> {
  /** It includes the episode. */
  readonly group: readonly EpisodeRecord<State>[];
  /** The group's place in the batch. */
  readonly groupIndex: number;
  /** With `crossScored`: the log-probability of the episode's first reasoning under each group's prompt. */
  readonly crossScores: readonly number[];
}

/** Paid with `NAME.weight`, which starts at 0. Its mean is reported as `reward/term/NAME`. */
export interface RewardTerm<
  State = unknown,
  Settings extends SettingSpecs = SettingSpecs,
> extends Method<Settings> {
  /** Times its weight, this is added to the episode's score, before normalisation and the filter. */
  score(episode: EpisodeRecord<State>, info: RewardInfo<State, Settings>): number;
  /** Asks for `crossScores`, which take about as long as the rest of a step. */
  readonly crossScored?: boolean;
}

/** A reward term that sees the whole batch, on every step, and reports its own metrics whether it is paid or not. */
export interface BatchRewardTerm extends Method {
  /** The path of its weight. */
  readonly weight: string;
  scoreBatch(
    groups: readonly (readonly EpisodeRecord[])[],
    info: StepInfo,
  ): { readonly scores?: TokenRows; readonly metrics: MetricValues };
}

/** One episode, as a reward function is given it. */
export interface RewardInput {
  readonly prompt: string | readonly ChatMessage[];
  /** The policy's replies, with a line break between them. */
  readonly completion: string;
  readonly tokenIds: readonly number[];
  readonly columns: Readonly<Record<string, unknown>>;
  /** What messages call its problem, as "line 7 of words.csv". */
  readonly place: string;
}

/** A term of the task's reward itself, listed in `reward.functions`. Its mean is reported as `reward/term/NAME`. */
export interface RewardFunction extends Method {
  /** A finite number for each input, or null where the function does not apply. */
  readonly pay: (inputs: readonly RewardInput[], step: number) => Promise<(number | null)[]>;
}

/** Measured on every batch, before the filter, and reported as `custom/NAME` or `custom/NAME/KEY`. */
export interface Metric<Settings extends SettingSpecs = SettingSpecs> extends Method<Settings> {
  /** Null says that it cannot be computed, and undefined that it is not due. */
  measure(groups: readonly GroupRecord[], info: StepInfo<Settings>): number | null | undefined | MetricValues;
}

/** Switched on with `NAME.enabled`. */
export interface Controller<Settings extends SettingSpecs = SettingSpecs> extends Method<Settings> {
  /** Sees a finished step, and gives the live settings that change from the next one on, by path. */
  control(
    metrics: Readonly<Record<string, number | null | undefined>>,
    info: StepInfo<Settings>,
  ): Readonly<Record<string, SettingValue>> | undefined | void;
}

/** The entry of each kind. */
export interface Methods {
  readonly advantage: Advantage;
  readonly loss: Loss;
  readonly filter: Filter;
  readonly rewardTerm: RewardTerm | BatchRewardTerm | RewardFunction;
  readonly metric: Metric;
  readonly controller: Controller;
}

export type MethodKind = keyof Methods;
