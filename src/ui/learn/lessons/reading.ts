import { mean } from "simple-statistics";
import { diagnoseAt, type Diagnosis, type Failure } from "../../../analysis/diagnosis";
import type { Config } from "../../../schema/config";
import type { CreditedEpisode } from "../../../schema/messages/views";
import { formatShare, formatValue } from "../../kit/format";

/** The options chosen so far, by the id of their page. */
export type Choices = Readonly<Record<string, string>>;

/** Real episodes of one group of one update, as evidence. */
export interface Exhibit {
  readonly step: number;
  /** The group's number in slow motion, from 1. */
  readonly group: number;
  readonly episodes: readonly CreditedEpisode[];
}

/** Where a finding gets its numbers: the lab, or a test's own series. */
export interface Source {
  readonly step: number;
  readonly choices: Choices;
  readonly exhibit?: Exhibit;
  series(role: string, key: string): { readonly steps: readonly number[]; readonly mean: readonly number[] };
  /** What the chart's readout shows with the cursor at `step`. */
  readout(role: string, key: string, step: number): number | undefined;
  config(role: string): Config;
  /** The last step that an arm shares with the control. */
  forkStep(role: string): number;
}

/** Some steps in a row. Metrics of the training batch jump about, so findings quote their means. */
export interface Span {
  /** Such as "steps 41–60". A text that quotes a mean must include them, since the readout shows one step. */
  readonly words: string;
  mean(role: string, key: string): number;
}

/** A number is NaN where it was not measured, so that no comparison with it holds. */
export interface Reading extends Source {
  /** The readout at `step`, which is by default the moment's. */
  at(role: string, key: string, step?: number): number;
  /** The `count` steps up to `last`, which is by default the moment's. */
  span(count?: number, last?: number): Span;
  /** From step 0 to the moment. */
  change(role: string, key: string): Change;
  /** What the main screen says of an arm at the moment. */
  diagnosis(role: string): Diagnosis;
}

export interface Change {
  readonly from: number;
  readonly to: number;
  /** `to` over `from`. */
  readonly kept: number;
}

export function readingOf(source: Source): Reading {
  const at = (role: string, key: string, step = source.step): number =>
    source.readout(role, key, step) ?? NaN;
  return {
    ...source,
    at,
    span(count = 20, last = source.step) {
      const first = Math.max(0, last - count + 1);
      return {
        words: `steps ${first}–${last}`,
        mean(role, key) {
          const { steps, mean: values } = source.series(role, key);
          const within = values.filter(
            (value, index) => steps[index] >= first && steps[index] <= last && !Number.isNaN(value),
          );
          // An arm that ended early has no mean over steps that it never took.
          return within.length > 0 && steps.at(-1)! >= last ? mean(within) : NaN;
        },
      };
    },
    change(role, key) {
      const [from, to] = [at(role, key, 0), at(role, key)];
      return { from, to, kept: to / from };
    },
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
export function went({ from, to }: Pick<Change, "from" | "to">, format = num): string {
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
export const IDENTICAL = "rollout/identical_group_ratio";
export const KEPT = "rollout/filter_kept_ratio";
