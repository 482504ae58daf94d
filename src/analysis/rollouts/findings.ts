// What the estimates say of a run's end.
import { mean, sum } from "simple-statistics";
import type { Finding } from "../logs/finding";
import type { RolloutKey, RolloutStep } from "./report";

const CHANCE = 0.5;
/** A match under this is no better than a guess, whatever the run began with. */
const NEAR_CHANCE = 0.6;
/** A run has collapsed once it keeps less than this share of its lead over chance. */
const KEPT_LEAD = 0.5;
/** Replies this similar are copies but for a few words. */
const COPIES = 0.75;
/** The start and the end of a run are each at most this many estimates. */
const EDGE = 5;

interface Point {
  /** The first step that the estimate is of. */
  readonly step: number;
  readonly value: number;
  /** How far its interval reaches above it. */
  readonly margin: number;
}

function seriesOf(steps: readonly RolloutStep[], key: RolloutKey): Point[] {
  return steps.flatMap(({ step, pooledFrom = step, values }) => {
    const value = values[key];
    if (value === undefined) return [];
    return { step: pooledFrom, value, margin: key === "text/match" ? values["text/match_high"]! - value : 0 };
  });
}

const meanOf = (points: readonly Point[]): number => mean(points.map(({ value }) => value));
const twoPlaces = (value: number): string => value.toFixed(2);

/** The first tenth of the run, which is at least its first estimate. */
function startOf(series: readonly Point[]): number {
  return meanOf(series.slice(0, Math.min(EDGE, Math.ceil(series.length / 10))));
}

/**
 * Where the run's last stretch beyond a limit begins. `excess` is positive beyond it, and the stretch is the
 * one with the largest sum, so a lone step on the other side neither ends nor starts it.
 */
function onsetOf(series: readonly Point[], excess: (value: number) => number): number {
  let [onset, best, total] = [series.length - 1, -Infinity, 0];
  for (let at = series.length - 1; at >= 0; at--) {
    total += excess(series[at].value);
    if (total > best) [onset, best] = [at, total];
  }
  return onset;
}

/** The fewest last estimates whose mean lies under the limit, interval and all. */
function endUnder(series: readonly Point[], limit: number): Point[] | undefined {
  for (let length = 1; length <= Math.min(EDGE, series.length); length++) {
    const end = series.slice(-length);
    if (end[length - 1].value - end[length - 1].margin > limit) return undefined;
    const margin = Math.sqrt(sum(end.map((point) => point.margin ** 2))) / length;
    if (meanOf(end) + margin < limit) return end;
  }
  return undefined;
}

function matchFalls(steps: readonly RolloutStep[]): Finding | undefined {
  const series = seriesOf(steps, "text/match");
  if (series.length === 0) return undefined;
  const from = startOf(series);
  const limit = Math.max(NEAR_CHANCE, CHANCE + KEPT_LEAD * (from - CHANCE));
  if (!endUnder(series, limit)) return undefined;
  const onset = onsetOf(series, (value) => limit - value);
  const to = meanOf(series.slice(onset).slice(-EDGE));
  const change =
    onset === 0 ? `is ${twoPlaces(to)} from the start` : `fell from ${twoPlaces(from)} to ${twoPlaces(to)}`;
  return {
    kind: "input-independent",
    step: series[onset].step,
    key: "text/match",
    numbers: { from, to },
    evidence: `The match between a reasoning and its own prompt, estimated from text, ${change}, where chance is 0.5.`,
  };
}

function becomesCopies(
  steps: readonly RolloutStep[],
  key: RolloutKey,
  kind: Finding["kind"],
  whose: string,
): Finding | undefined {
  const series = seriesOf(steps, key);
  if (series.length === 0) return undefined;
  const onset = onsetOf(series, (value) => value - COPIES);
  const [from, to] = [startOf(series), meanOf(series.slice(onset).slice(-EDGE))];
  if (to < COPIES) return undefined;
  const change =
    onset === 0 ? `is ${twoPlaces(to)} from the start` : `rose from ${twoPlaces(from)} to ${twoPlaces(to)}`;
  const evidence = `The similarity of replies to ${whose} ${change}, where 1 means copies.`;
  return { kind, step: series[onset].step, key, numbers: { from, to }, evidence };
}

/** With one reply a prompt there is no match, and only a template that is all of each reply can be told. */
export function findingsOf(steps: readonly RolloutStep[]): Finding[] {
  const hasMatch = steps.at(-1)?.values["text/match"] !== undefined;
  const findings = [
    matchFalls(steps) ??
      (hasMatch ? undefined : becomesCopies(steps, "text/across", "input-independent", "different prompts")),
    becomesCopies(steps, "text/within", "identical-replies", "one prompt"),
  ];
  return findings.filter((finding) => finding !== undefined);
}
