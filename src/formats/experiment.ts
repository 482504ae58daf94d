import type { Config, Overrides } from "../config";
import type { PresetName } from "../config/presets";
import type { BackendChoice } from "../messages/report";
import type { Change, RunSpec } from "../config/run";

export const MAX_ARMS = 4;
export const MAX_SEEDS = 8;
export const MAX_CHANGES = 2000;
export const MAX_NAME_LENGTH = 80;
export const MAX_QUESTIONS = 10;
export const MAX_QUESTION_LENGTH = 500;

/** What a link can lock, with the words that the Share dialog uses. */
export const CONTROLS = {
  task: "Lesson, environment and algorithm",
  remedy: "The remedy switch",
  causes: "The sliders",
  settings: "All other settings, and the seed",
  arms: "Forking and removing arms",
} as const;

export type Control = keyof typeof CONTROLS;

/** A short name for some settings, such as "Small bonus". An arm bears it while those are all that sets it apart. */
export interface Alias {
  readonly name: string;
  readonly settings: Overrides;
}

/** One line of a comparison. Arms share the starting config and the seeds, and differ in their changes. */
export interface Arm {
  /** Never reused within a run. */
  readonly id: number;
  readonly name: string;
  /** Whether the user typed the name. The lab works out any other from what differs among the arms. */
  readonly typed?: boolean;
  readonly alias?: Alias;
  /** 0 to 3, and unique among the arms. It also picks the dash pattern. */
  readonly colour: number;
  /** The arm that this one left, and the last step that the two share. */
  readonly fork?: { readonly parent: number; readonly step: number };
  /** All of its changes in order of step, inherited ones included. */
  readonly changes: readonly Change[];
}

/** All that a link holds. */
export interface Experiment {
  /** May be typed by the user. */
  readonly title: string;
  /** Names the remedy switch and the sliders. Training reads only `config`. */
  readonly preset: PresetName;
  /** Fully resolved, so that a later change of preset or default cannot alter a stored experiment. */
  readonly config: Config;
  /** Each arm runs seeds `seed` to `seed + seeds − 1`. Views show the first. */
  readonly seed: number;
  readonly seeds: number;
  readonly arms: readonly Arm[];
  /** Anything but `auto` pins it. */
  readonly backend: BackendChoice;
  readonly locked: readonly Control[];
  /** A teacher's own. The answer to number i is kept in `Answers.texts` as `question-i`, from 0. */
  readonly questions: readonly string[];
  readonly lesson?: string;
}

/** A student's work on a lesson. It is saved with the run, and never goes into a link. */
export interface Answers {
  readonly name: string;
  /** How far the lesson has come. */
  readonly position: number;
  /** Choices and typed text, under keys of the lesson's own. */
  readonly predictions: Readonly<Record<string, string>>;
  readonly texts: Readonly<Record<string, string>>;
  /** Anything else that the lesson must remember, such as what an earlier run showed. */
  readonly notes: Readonly<Record<string, string | number>>;
}

export const NO_ANSWERS: Answers = { name: "", position: 0, predictions: {}, texts: {}, notes: {} };

/** A typed name on one line, within the limit. */
export function cleanName(name: string): string {
  return name
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .slice(0, MAX_NAME_LENGTH);
}

/** The run of each of an arm's seeds. */
export function specsOf({ config, seed, seeds }: Experiment, { changes }: Arm): RunSpec[] {
  return Array.from({ length: seeds }, (_, offset) => ({ config, seed: seed + offset, changes }));
}
