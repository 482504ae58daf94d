import { mean } from "simple-statistics";
import type { Config } from "../../schema/config";
import { formatShare, formatValue } from "../charts/format";
import { indexAt } from "../charts/lines";
import type { Choices, Exhibit } from "./lesson";

/** Where a finding gets its numbers: the lab, or a test's own series. */
export interface Source {
  readonly step: number;
  readonly choices: Choices;
  readonly exhibit?: Exhibit;
  series(role: string, key: string): { readonly steps: readonly number[]; readonly mean: readonly number[] };
  config(role: string): Config;
}

/** A number that is NaN where it was not measured, so that no comparison with it holds. */
export interface Reading extends Source {
  /** As last measured at or before `step`, which is by default the moment's. */
  at(role: string, key: string, step?: number): number;
  /** The mean over `span` steps up to `step`, for metrics of the training batch, which jump about. */
  recent(role: string, key: string, span?: number, step?: number): number;
  /** From step 0 to the moment. */
  change(role: string, key: string): Change;
}

export interface Change {
  readonly from: number;
  readonly to: number;
  /** `to` over `from`. */
  readonly kept: number;
}

export function readingOf(source: Source): Reading {
  function at(role: string, key: string, step = source.step): number {
    const series = source.series(role, key);
    return series.mean[indexAt(series.steps, step)] ?? NaN;
  }
  return {
    ...source,
    at,
    recent(role, key, span = 20, step = source.step) {
      const { steps, mean: values } = source.series(role, key);
      const window = values.slice(indexAt(steps, step - span) + 1, indexAt(steps, step) + 1);
      return window.length > 0 ? mean(window) : NaN;
    },
    change(role, key) {
      const [from, to] = [at(role, key, 0), at(role, key)];
      return { from, to, kept: to / from };
    },
  };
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
export const ENTROPY = "probe/entropy";
export const GENERIC = "probe/generic";
export const GROUNDED = "probe/grounded";
export const SUCCESS = "val/success";
export const IDENTICAL = "rollout/identical_group_ratio";
export const KEPT = "rollout/filter_kept_ratio";
