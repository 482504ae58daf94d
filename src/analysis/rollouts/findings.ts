// What the estimates say of a run's end.
import { mean } from "simple-statistics";
import { clamp } from "../../rl/stats";
import type { Finding } from "../logs/finding";
import type { RolloutKey, RolloutStep } from "./report";

const CHANCE = 0.5;
/** A run has collapsed once its match keeps less than this share of its best lead over chance. */
const KEPT_LEAD = 0.5;
/** Whatever the best was, a match under the first of these is little more than a guess, and one over the second is not. */
const LIMITS = [0.6, 0.7] as const;
/** Replies this similar are copies but for a few words. */
const COPIES = 0.75;
/** A last similarity under this is a recovery, and no dip. */
const RECOVERED = 0.6;
/** How many estimates in a row make a level, such as that at which a run ends. */
const LEVEL = 5;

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

/** The first estimate, since a collapse can be quick, or else the highest mean of several in a row. */
function bestOf(series: readonly Point[]): number {
  let best = series[0].value;
  for (let at = LEVEL; at <= series.length; at++) best = Math.max(best, meanOf(series.slice(at - LEVEL, at)));
  return best;
}

/**
 * Whether the run ends under the limit, interval and all. One last estimate is enough if it is clear. Otherwise
 * those before it are added, which narrows the interval, for as long as the end does not speak against it.
 */
function endsUnder(series: readonly Point[], limit: number): boolean {
  let [total, squaredMargins] = [0, 0];
  for (let length = 1; length <= series.length; length++) {
    const { value, margin } = series[series.length - length];
    total += value;
    squaredMargins += margin ** 2;
    if ((total + Math.sqrt(squaredMargins)) / length < limit) return true;
    if ((total - (length < LEVEL ? Math.sqrt(squaredMargins) : 0)) / length > limit) return false;
  }
  return false;
}

function matchFalls(steps: readonly RolloutStep[]): Finding | undefined {
  const series = seriesOf(steps, "text/match");
  if (series.length === 0) return undefined;
  const limit = clamp(CHANCE + KEPT_LEAD * (bestOf(series) - CHANCE), ...LIMITS);
  if (!endsUnder(series, limit)) return undefined;
  const onset = onsetOf(series, (value) => limit - value);
  const [from, to] = [bestOf(series.slice(0, Math.max(1, onset))), meanOf(series.slice(onset).slice(-LEVEL))];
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
  const [from, to] = [series[0].value, meanOf(series.slice(onset).slice(-LEVEL))];
  if (to < COPIES || series.at(-1)!.value < RECOVERED) return undefined;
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
