/** What a step's policy wrote, as text. It lets a slow run be read at any step without training again. */
import type { Config } from "../config";
import type { Metrics } from "./report";

export interface TurnText {
  /** The state, as its environment describes it. */
  readonly problem: string;
  readonly reasoning: string;
  readonly actions: readonly string[];
}

export interface GroupText {
  readonly outOfReach: boolean;
  /** Whether the update learned from it. */
  readonly kept: boolean;
  readonly episodes: readonly {
    readonly turns: readonly TurnText[];
    /** Penalties included. */
    readonly reward: number;
    readonly solved: boolean;
  }[];
}

/** The cross-scoring that `probe/mi` is computed from. */
export interface ProbeText {
  readonly problems: readonly string[];
  readonly rows: readonly {
    readonly problem: number;
    readonly reasoning: string;
    /** log p(this reasoning | problem j), in nats. */
    readonly logProbs: readonly number[];
  }[];
}

export interface Transcript {
  /** The training batch, which the policy wrote before the step's update. */
  readonly groups: readonly GroupText[];
  /** After the update, on the steps that probe. */
  readonly probe?: ProbeText;
}

export interface RecordedStep extends Transcript {
  readonly step: number;
  readonly metrics: Metrics;
}

/** A run that the page shows before anything is downloaded, as `public/results/PRESET.json` holds it. */
export interface RecordedRun {
  readonly preset: string;
  readonly seed: number;
  /** Each arm has every step from 0, and its `settings` on top of the preset's. */
  readonly arms: readonly {
    readonly name: string;
    readonly settings: Partial<Config>;
    readonly steps: readonly RecordedStep[];
  }[];
}

/** Under `public`. */
export const recordedRunFile = (preset: string): string => `results/${preset}.json`;
