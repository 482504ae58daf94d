import type { Environment } from "../../envs/contract";
import type { Filter, RewardTerm } from "../../envs/own/hooks";

export type { Environment, Grammar, Outcome, Random, Reply } from "../../envs/contract";
export type { Drawing } from "../../envs/drawing";
export type { EpisodeRecord, Filter, GroupRecord, RewardTerm } from "../../envs/own/hooks";

export type SettingSpec = {
  readonly label?: string;
  readonly help?: string;
  /**
   * Lets it change during a run, with one base policy for all its values, so it must leave the fields and the
   * grammar alone. Otherwise each value gets a warm start of its own.
   */
  readonly live?: boolean;
} & (
  | {
      readonly type: "number" | "integer";
      readonly default: number;
      readonly min: number;
      readonly max: number;
    }
  | { readonly type: "boolean"; readonly default: boolean }
  | { readonly type: "choice"; readonly default: string; readonly choices: readonly string[] }
);

export type SettingSpecs = Readonly<Record<string, SettingSpec>>;

type ValueOf<Spec> = Spec extends { readonly choices: readonly (infer Choice)[] }
  ? Choice
  : Spec extends { readonly type: "boolean" }
    ? boolean
    : number;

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
  create(values: { readonly [Key in keyof Settings]: ValueOf<Settings[Key]> }): Environment<State>;
}

export type Value = number | boolean | string;

export interface TrainOptions<State = unknown, Settings extends SettingSpecs = SettingSpecs> {
  /** An environment of your own. Choose a built-in one with `settings: { env }`. */
  readonly env?: EnvironmentSpec<State, Settings>;
  /** By default `unstaged` with `env`, and otherwise `template-collapse`. */
  readonly preset?: string;
  /** By path, as `--set` takes them. */
  readonly settings?: Readonly<Record<string, Value>>;
  /** Settings that change from a step on, as `--at` takes them. */
  readonly changes?: readonly { readonly step: number; readonly path: string; readonly value: Value }[];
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
}
