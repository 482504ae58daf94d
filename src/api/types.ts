import type { Awaitable, Environment, Task } from "../../envs/contract";
import type { SettingSpecs, SpecValues } from "../../envs/own/specs";
import type { Advantage, Controller, Filter, Loss, Metric, RewardTerm } from "../methods/contract";

export type { Environment, Grammar, Outcome, Random, Reply, Task } from "../../envs/contract";
export type { Drawing } from "../../envs/drawing";
export type { SettingSpec, SettingSpecs } from "../../envs/own/specs";
export type { Advantage, Controller, Filter, Loss, Metric, RewardTerm, StepInfo } from "../methods/contract";
export type { EpisodeRecord, GroupRecord, GroupToCredit, LossToken, RankedGroup } from "../methods/records";
export type { TokenLoss } from "../rl/losses";

export interface EnvironmentSpec<State = unknown, Settings extends SettingSpecs = SettingSpecs> {
  /** What links and run files call it: lower-case letters, digits and hyphens. */
  readonly name: string;
  readonly title?: string;
  /** What one problem is called, as in "Which board was that?". */
  readonly noun?: string;
  /** The task, in a sentence or two. */
  readonly summary?: string;
  /** Raise it when the rules change, and runs of the old rules no longer resume. 1 by default. */
  readonly version?: number;
  /** How long the base policy imitates `teach`. 300 by default. */
  readonly warmStartSteps?: number;
  /** The setting `noise` has the path `NAME.noise`. */
  readonly settings?: Settings;
  /** Keep it cheap: it is called whenever settings are checked. */
  create(values: SpecValues<Settings>): Environment<State>;
}

/** A task in text. `start`, `describe` and `act` may be async. */
export interface TextTask<State = unknown> extends Omit<Task<State>, "horizon" | "describe" | "conduct"> {
  /** By default, 10 turns of one action each. */
  readonly horizon?: Partial<Task["horizon"]>;
  describe(state: State): Awaitable<string>;
}

/** An environment with no fields, grammar or teacher, which only a language model can play. */
export interface TaskSpec<State = unknown, Settings extends SettingSpecs = SettingSpecs> extends Omit<
  EnvironmentSpec<State, Settings>,
  "create" | "warmStartSteps"
> {
  create(values: SpecValues<Settings>): TextTask<State>;
}

/** One that has no settings needs no `create`. */
export interface BareTaskSpec<State = unknown> extends TextTask<State> {
  readonly name?: string;
}

/** It gives null where it does not apply. The sample holds the other columns of its row too. */
export type Reward = (sample: {
  readonly prompt: string;
  readonly completion: string;
  readonly [column: string]: unknown;
}) => Awaitable<number | boolean | null>;

export type Value = number | boolean | string;

/** What a plugin's list holds. */
export type PluginEntry =
  EnvironmentSpec | TaskSpec | Advantage | Loss | Filter | RewardTerm | Metric | Controller;

export interface TrainOptions<State = unknown, Settings extends SettingSpecs = SettingSpecs> {
  /** An environment of your own. Choose a built-in one with `settings: { env }`. */
  readonly env?: EnvironmentSpec<State, Settings> | TaskSpec<State, Settings> | BareTaskSpec<State>;
  /** A file of prompts and answers, as with `--data`. */
  readonly data?: string;
  readonly testData?: string;
  /** The address of an OpenEnv server. */
  readonly openenv?: string;
  /** Functions, or `FILE[:NAME]` as `--reward` takes it. */
  readonly rewards?: readonly (Reward | string)[];
  /** Entries, or the lists that plugins export. `settings` then choose among them, as `--set` does after `--plugin`. */
  readonly plugins?: readonly (PluginEntry | readonly PluginEntry[])[];
  /** By default `unstaged` with a task of your own, and otherwise `template-collapse`. */
  readonly preset?: string;
  /** By path, as `--set` takes them. */
  readonly settings?: Readonly<Record<string, Value>>;
  /** Settings that change from a step on, as with `--at` and `--ramp`. Those pushed during the run count too. */
  readonly changes?: readonly {
    readonly step: number;
    readonly path: string;
    readonly value: Value;
    /** Moves on from `value` in a straight line, to reach `to` at step `until`. */
    readonly ramp?: { readonly until: number; readonly to: number };
  }[];
  /** 1 by default. */
  readonly seed?: number;
  /** The last step, 600 by default. */
  readonly steps?: number;
  /** Takes the place of `filter.strategy`, and turns `filter.enabled` on unless `settings` turn it off. */
  readonly filter?: Filter<State>;
  readonly rewardTerms?: readonly RewardTerm<State>[];
  readonly onWarmStart?: (done: number, total: number) => void;
}

/** What one step did. Step 0 is the base policy. */
export interface Report {
  readonly step: number;
  /** By the command line's keys. A key is absent where it was not due, and null where it cannot be computed. */
  readonly metrics: Readonly<Record<string, number | null | undefined>>;
  readonly notices: readonly { readonly kind: string; readonly message: string }[];
  /** Writes a language model's adapter as `--adapter-out` does. Call it before taking the next report. */
  saveAdapter(folder: string): Promise<void>;
}

export interface ModelOptions {
  /** The folder of a LoRA adapter, from PEFT or from `train --adapter-out`. */
  readonly adapter?: string;
}

/** A pretrained language model on the processor. */
export interface LoadedModel {
  /**
   * log p(token | the prompt and the reply before it), in nats, for each token of the reply. Each text is tokenized
   * on its own, and nothing is added: no chat template, and no token for the start or the end.
   */
  logProbs(prompt: string, reply: string): Promise<number[]>;
  /** Frees its memory. A model that is left open keeps no process alive. */
  dispose(): void;
}
