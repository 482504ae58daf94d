import { mean } from "simple-statistics";
import { diagnoseAt, type Diagnosis, type Failure } from "../../../analysis/diagnosis";
import type { Config } from "../../../config";
import type { CreditedEpisode, EpisodeRecord } from "../../../messages/views";
import type { Focus } from "../../lab/inspect/SlowMotionDialog";
import type { Series } from "../../state/types";
import { formatShare, formatValue } from "../../kit/format";

/** The options chosen so far, by the id of their page. */
export type Choices = Readonly<Record<string, string>>;

/** Real episodes of one group of one update, as evidence. */
export interface Exhibit extends Focus {
  readonly episodes: readonly CreditedEpisode[];
}

/** The same from a step's record: all the tries at one problem. */
export interface Tries {
  readonly step: number;
  readonly episodes: readonly EpisodeRecord[];
  readonly advantages: readonly number[];
  /** Whether the filter keeps the group when it is on. */
  readonly passesFilter: boolean;
}

/** What a moment's search has found. */
export interface Found {
  readonly exhibit?: Exhibit;
  readonly tries?: Tries;
}

/** Where a finding gets its numbers: the lab, or a test's own series. */
export interface Source extends Found {
  readonly step: number;
  readonly choices: Choices;
  hasReached(role: string, step: number): boolean;
  series(role: string, key: string): Pick<Series, "steps" | "mean" | "bySeed">;
  /** What the chart's readout shows with the cursor at `step`. */
  readout(role: string, key: string, step: number): number | undefined;
  config(role: string): Config;
  /** The last step that an arm shares with the control. */
  forkStep(role: string): number;
}

/** Numbers of the arms, by role. A number is NaN where it was not measured, so that no comparison with it holds. */
interface Figures {
  at(role: string, key: string): number;
  /** An arm's number less the control's. */
  gain(role: string, key: string): number;
  /** As the charts show it, such as "70%". */
  quote(role: string, key: string): string;
  /** An arm's number and the control's, such as "2.90 against 0.70". */
  against(role: string, key: string): string;
}

/** The means over some steps in a row. Metrics of the training batch jump about, so findings quote those. */
export interface Span extends Figures {
  /** Such as "steps 41–60". A sentence that quotes a mean must include them, since the readout shows one step. */
  readonly words: string;
  bySeed(role: string, key: string): number[];
}

/** The readouts at a moment. */
export interface Reading extends Source, Figures {
  /** The `count` steps up to `last`, which is by default the moment's. */
  span(count?: number, last?: number): Span;
  /** The moment's number over that of step 0. */
  kept(role: string, key: string): number;
  /** Such as "fell from 2.63 to 1.01", since step 0 or `since`. */
  went(role: string, key: string, since?: number): string;
  /** What the main screen says of an arm at the moment. */
  diagnosis(role: string): Diagnosis;
}

/** All other metrics that lessons quote are shares. */
const formatOf = (key: string): typeof num => ([MI, ENTROPY, REWARD, COHERENCE].includes(key) ? num : pct);

function figuresOf(at: Figures["at"]): Figures {
  const quote = (role: string, key: string): string => formatOf(key)(at(role, key));
  return {
    at,
    quote,
    gain: (role, key) => at(role, key) - at("control", key),
    against: (role, key) => `${quote(role, key)} against ${quote("control", key)}`,
  };
}

export function readingOf(source: Source): Reading {
  const at = (role: string, key: string, step = source.step): number =>
    source.readout(role, key, step) ?? NaN;
  return {
    ...source,
    ...figuresOf(at),
    span(count = 20, last = source.step) {
      const first = Math.max(0, last - count + 1);
      function meanOf(role: string, steps: readonly number[], values: readonly number[]): number {
        const within = values.filter(
          (value, i) => steps[i] >= first && steps[i] <= last && !Number.isNaN(value),
        );
        // An arm that ended early has no mean over steps that it never took.
        return within.length > 0 && source.hasReached(role, last) ? mean(within) : NaN;
      }
      return {
        ...figuresOf((role, key) =>
          meanOf(role, source.series(role, key).steps, source.series(role, key).mean),
        ),
        words: `steps ${first}–${last}`,
        bySeed(role, key) {
          const { steps, bySeed } = source.series(role, key);
          return bySeed.map((values) => meanOf(role, steps, values));
        },
      };
    },
    kept: (role, key) => at(role, key) / at(role, key, 0),
    went: (role, key, since = 0) => went(at(role, key, since), at(role, key), formatOf(key)),
    diagnosis: (role) => diagnoseAt((key) => source.series(role, key), source.step),
  };
}

/** Whether the main screen names this failure for an arm. */
export function shows(run: Reading, failure: Failure, role = "control"): boolean {
  const { diagnosis, course } = run.diagnosis(role);
  return diagnosis === failure && course === "worse";
}

/** Whether the main screen names no failure for an arm, and does not warn of it either. */
export function isWell(run: Reading, role: string): boolean {
  return run.diagnosis(role).course === "steady";
}

export const num: (value: number) => string = formatValue;
export const pct: (share: number) => string = formatShare;

/** Such as "fell from 2.63 to 1.01". The verb follows the figures as they are shown. */
export function went(from: number, to: number, format = num): string {
  if (!Number.isFinite(to - from)) return "was not measured";
  if (format(from) === format(to)) return `stayed at ${format(to)}`;
  return `${to > from ? "rose" : "fell"} from ${format(from)} to ${format(to)}`;
}

export const MI = "probe/mi";
export const RETRIEVAL = "probe/retrieval";
export const ENTROPY = "probe/entropy";
export const GENERIC = "probe/generic";
export const GROUNDED = "probe/grounded";
export const SUCCESS = "val/success";
export const REWARD = "reward/mean";
export const COHERENCE = "carl/composite";
export const IDENTICAL = "rollout/identical_group_ratio";
export const KEPT = "rollout/filter_kept_ratio";
