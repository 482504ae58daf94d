// Whether a run learned, from its success or reward alone. Every change must be large, and beyond the run's own noise.
import { mean } from "simple-statistics";
import { KEPT_REWARD, REWARD, SUCCESS, VAL_REWARD, VAL_SUCCESS, VALID, VALID_REASONING } from "./metrics";
import {
  despiked,
  jitterOf,
  lastOnsetOf,
  noiseOf,
  rollingMeans,
  stillFrom,
  tenthOf,
  type Measured,
  type Points,
  type Series,
} from "./series";

export const OUTCOMES = ["improved", "flat", "crashed", "too-short"] as const;
export type RunOutcome = (typeof OUTCOMES)[number];

/** A change in the level of one metric. */
export interface Move {
  readonly key: string;
  readonly from: number;
  readonly to: number;
}

export interface Fall extends Move {
  /** The step at which it began. */
  readonly step: number;
}

export interface Progress {
  readonly outcome: RunOutcome;
  /** What the outcome rests on. Absent if no success or reward was read. */
  readonly move?: Move;
  readonly crash?: Fall;
  /** A fall that is no crash: a smaller one, or one that a better measure does not show. */
  readonly setback?: Fall;
  /** A crash that the run came back from. */
  readonly dip?: Fall;
  /** Whether a flat run's `move` is large, but within its noise. */
  readonly unsure?: boolean;
  /** The share of valid replies, where it has fallen to half of its best. */
  readonly malformed?: Fall;
  /** Validation, where it has not risen with training. */
  readonly unmoved?: Move;
  /** Whether it ends at 0.9 or more on a measure that lies in 0 to 1. */
  readonly solved: boolean;
}

export const PERFORMANCE_KEYS: readonly string[] = [SUCCESS, REWARD, KEPT_REWARD, VAL_SUCCESS, VAL_REWARD];

/** docs/logs.md explains each. */
export const BOUNDS = {
  /** The least that can be judged, and the fewest points in which a crash counts even so. */
  steps: 20,
  points: 5,
  pointsOfCrash: 10,
  /** Shares of the best level that are lost. */
  crash: 0.5,
  setback: 0.25,
  /** A gain, as a share of the start; on a scale of 0 to 1, `gainOfShare` does too. */
  gain: 0.1,
  gainOfShare: 0.05,
  /** Success that moves by less than this has not moved. */
  leastSuccess: 0.03,
  /** Validation sets are small: one question of thirty is 0.033. */
  leastValidation: 0.05,
  /** Luck moves a score on thirty questions by no more than this. Larger swings are the model's own. */
  mostValidationNoise: 0.09,
  /** Standard errors. */
  fallBeyondNoise: 3.5,
  gainBeyondNoise: 3,
  /** Validation that stops before this share of the run is stale. */
  fresh: 0.8,
  solved: 0.9,
  /** A share of valid replies that never reached this was never learned, and cannot collapse. */
  leastValid: 0.2,
} as const;

export const isValidation = ({ key }: Points): boolean => key === VAL_SUCCESS || key === VAL_REWARD;
const leastOf = ({ key }: Points): number =>
  key === SUCCESS ? BOUNDS.leastSuccess : key === VAL_SUCCESS ? BOUNDS.leastValidation : 0;
const isShare = ({ values }: Series): boolean => values.every((value) => value >= 0 && value <= 1);
/** A score that is normalised within groups is 0 but for rounding. */
const varies = ({ values }: Series): boolean => values.some((value) => Math.abs(value - values[0]) > 1e-6);

interface Level {
  readonly mean: number;
  /** The mean, less what luck adds to the highest of many. */
  readonly sure: number;
  readonly at: number;
}

/** The best level that the values held, or opened at. The highest of k means lies about √(2 ln k) standard errors too high. */
function bestOf(values: readonly number[], widths: readonly number[], noise: number): Level {
  const levels = widths.map((wanted) => {
    const width = Math.min(wanted, values.length);
    const means = rollingMeans(values, width);
    const highest = Math.max(...means);
    const luck = Math.sqrt((2 * Math.log(1 + values.length / width)) / width) * noise;
    return { mean: highest, sure: highest - luck, at: means.indexOf(highest) };
  });
  const opening = mean(values.slice(0, 3));
  levels.push({ mean: opening, sure: opening - 2 * noise, at: 0 });
  return levels.reduce((best, level) => (level.sure > best.sure ? level : best));
}

/** One lucky batch is no level that the run held. But in a log of every tenth step, the first point is its whole start. */
function heldOf({ steps, values }: Points, noise: number): number[] {
  const held = despiked(values).map((level, index) => Math.min(level + noise, values[index]));
  return steps[1] - steps[0] >= 10 ? held.with(0, values[0]) : held;
}

/**
 * A loss of `share` of the best level that lasts to the end. The end is tried at several lengths, from a third of
 * the run down to `fewest` points. Where rewards go below 0, the loss is measured from the run's lowest level too.
 */
export function fallOf(series: Points, share: number, fewest = 2): Fall | undefined {
  const { key, steps, values } = series;
  const [tenth, third] = [tenthOf(values), Math.round(values.length / 3)];
  const mostNoise = key === VAL_SUCCESS ? BOUNDS.mostValidationNoise : Infinity;
  const noise = Math.min(noiseOf(values), mostNoise);
  const lateNoise = Math.min(Math.max(noise, jitterOf(values.slice(-20))), mostNoise);
  const widths = [tenth, isValidation(series) ? 1 : Math.min(tenth, 10)];
  const held = isValidation(series) ? values : heldOf(series, noise);
  const [lowest, highest] = [Math.min(...held), Math.max(...held)];
  const falls = [third, tenth, ...[10, 5, 3, 2, 1].filter((count) => count <= Math.max(tenth, fewest))]
    .filter((count) => count >= fewest)
    .flatMap((count) => {
      const to = Math.max(mean(values.slice(-count)), mean(values.slice(-Math.min(count, tenth))));
      // Most runs end near their highest point, and no level need be sought in those.
      if (to >= highest - share * Math.abs(highest) && highest > 0) return [];
      const best = bestOf(held.slice(0, -count), widths, noise);
      const floor = Math.min(0, to, lowest);
      const lost = best.sure - to;
      const error = (count > 20 ? noise : lateNoise) / Math.sqrt(count);
      const large = lost > share * Math.max(best.sure - floor, Math.abs(best.sure));
      const plain = lost > BOUNDS.fallBeyondNoise * error && best.mean - to >= leastOf(series);
      return large && plain ? [{ best, to, most: to + error }] : [];
    });
  if (falls.length === 0) return undefined;
  const { best, to } = falls.reduce((deepest, fall) => (fall.most < deepest.most ? fall : deepest));
  // It began with the slide that took the run a third of the way down for good.
  const level = best.mean - (best.mean - to) / 3;
  const width = Math.min(tenth, 10);
  const lastHeld = rollingMeans(values, width).findLastIndex((mean) => mean > level);
  if (values.slice(-3).every((value) => value > level)) return undefined;
  let at = steps.indexOf(lastOnsetOf(series, level, -1, Math.max(best.at, lastHeld)));
  const slides = (index: number): boolean =>
    values[index] < Math.min(values[index - 1], best.mean - 2 * noise);
  while (at > best.at + 1 && slides(at - 1)) at--;
  return { key, from: best.mean, to, step: steps[at] };
}

function moveOf({ key, values }: Series, opening: number, closing: number): Move {
  return { key, from: mean(values.slice(0, opening)), to: mean(values.slice(-closing)) };
}

/** From the first points to the last tenth, for a quick learner, or from the first third to the last, for a noisy one. */
export function gainOf(series: Series): Move | undefined {
  const { values } = series;
  const [tenth, noise] = [tenthOf(values), noiseOf(values)];
  const third = Math.max(tenth, Math.round(values.length / 3));
  const end = mean(values.slice(-tenth));
  const gains = [
    [Math.min(tenth, isValidation(series) ? 1 : 3), tenth],
    [tenth, tenth],
    [third, third],
  ].flatMap(([opening, closing]) => {
    const move = moveOf(series, opening, closing);
    const gain = move.to - move.from;
    const needed = Math.max(
      Math.min(BOUNDS.gain * Math.abs(move.from), isShare(series) ? BOUNDS.gainOfShare : Infinity),
      leastOf(series),
    );
    const sure = gain - BOUNDS.gainBeyondNoise * noise * Math.sqrt(1 / opening + 1 / closing);
    return sure > 0 && Math.min(gain, end - move.from) >= needed ? [{ move, sure }] : [];
  });
  return gains.sort((a, b) => b.sure - a.sure)[0]?.move;
}

/** Whether a measure has kept most of its best through the steps since another began to fall. */
function holdsThrough({ steps, values }: Series, fall: Fall, last: number): boolean {
  const best = Math.max(...rollingMeans(values, tenthOf(values)));
  const since = values.filter((_, index) => steps[index] >= (fall.step + last) / 2);
  return since.length > 0 && best > BOUNDS.leastSuccess && mean(since) >= (1 - BOUNDS.setback) * best;
}

/** The level at which a series ends exactly still, if that is 0 or less: the least that a reply can earn. */
function floorOf({ values }: Series): number | undefined {
  return values.at(-1)! <= 0 && stillFrom(values) !== undefined ? values.at(-1) : undefined;
}

/** A fall that is a crash whatever its size, since it has left nothing to learn from. */
function wreckOf(series: Series, malformed?: Fall): Fall | undefined {
  const { key, steps, values } = series;
  if (floorOf(series) === undefined && !malformed) return undefined;
  const since = stillFrom(values) ?? values.length;
  const width = Math.max(1, Math.min(tenthOf(values), since >> 2));
  const [from, to] = [Math.max(...rollingMeans(values, width)), mean(values.slice(-3))];
  if (malformed)
    return to <= from * (from > 0 ? BOUNDS.crash : 1) && varies(series)
      ? { key, from, to, step: malformed.step }
      : undefined;
  const held = values.slice(0, since).filter((value) => value > to);
  if (to >= 0 || held.length < Math.max(3, since / 2) || from - to < BOUNDS.gain * -to) return undefined;
  return { key, from, to, step: steps[values.findLastIndex((value) => value > from - (from - to) / 3) + 1] };
}

/** A crash of the run up to the point at which it lay furthest under its best so far. */
function dipOf(series: Series): Fall | undefined {
  let [best, deepest, end] = [-Infinity, 0, 0];
  rollingMeans(series.values, 3).forEach((level, at) => {
    best = Math.max(best, level);
    if (best - level > deepest) [deepest, end] = [best - level, at + 3];
  });
  if (end < BOUNDS.pointsOfCrash) return undefined;
  const until = { key: series.key, steps: series.steps.slice(0, end), values: series.values.slice(0, end) };
  const dip = fallOf(until, BOUNDS.crash, 3);
  return dip && dip.from - dip.to > BOUNDS.fallBeyondNoise * noiseOf(series.values) ? dip : undefined;
}

function malformedOf(all: Measured): Fall | undefined {
  const falls = [all[VALID], all[VALID_REASONING]].map((series) =>
    series && series.values.length >= BOUNDS.points ? fallOf(series, BOUNDS.crash) : undefined,
  );
  return falls.find((fall) => fall && fall.from >= BOUNDS.leastValid);
}

export function progressOf(all: Measured): Progress {
  const malformed = malformedOf(all);
  return { ...outcomeOf(all, malformed), malformed };
}

function outcomeOf(all: Measured, malformed?: Fall): Progress {
  const present = PERFORMANCE_KEYS.flatMap((key) => (all[key]?.values.length ? all[key] : []));
  if (present.length === 0) return { outcome: "too-short", solved: false };
  const first = Math.min(...present.map(({ steps }) => steps[0]));
  const last = Math.max(...present.map(({ steps }) => steps.at(-1)!));
  const enough = present.filter(({ values }) => values.length >= BOUNDS.points);
  const telling = enough.some(varies) ? enough.filter(varies) : enough;
  const training = telling.filter((series) => !isValidation(series));
  const isFresh = ({ steps }: Series): boolean => steps.at(-1)! >= first + BOUNDS.fresh * (last - first);
  const validation = telling.find(
    (series) => isValidation(series) && (isFresh(series) || training.length === 0),
  );
  const lead = training[0] ?? validation ?? present[0];
  const { values, steps } = lead;
  const level = moveOf(lead, tenthOf(values), tenthOf(values));
  const solved = isShare(lead) && level.to >= BOUNDS.solved;
  // No rule below reads a reward that has stopped being a number.
  const broken = present.find((series) => !isValidation(series) && (series.brokenToEnd?.count ?? 0) > 1);
  if (broken) {
    const crash = {
      key: broken.key,
      from: mean(broken.values.slice(-3)),
      to: NaN,
      step: broken.brokenToEnd!.first,
    };
    return { outcome: "crashed", move: crash, crash, solved: false };
  }
  const isShort = enough.length === 0 || last - first + (steps[1] - steps[0]) < BOUNDS.steps;
  if (isShort && values.length < BOUNDS.pointsOfCrash) return { outcome: "too-short", move: level, solved };

  // Validation outranks training, and success outranks reward: a fall is no crash while a better measure holds.
  const ranked = [...(validation ? [validation] : []), ...training.slice(0, 2)];
  const falls = ranked.map((series) =>
    fallOf(series, BOUNDS.crash, ranked.length === 1 && validation ? 1 : 2),
  );
  const crashes = falls.map((fall, rank) =>
    fall && !ranked.slice(0, rank).some((better) => holdsThrough(better, fall, last)) ? fall : undefined,
  );
  const wreck = wreckOf(lead, malformed);
  const isWreck = wreck && !(validation && validation !== lead && holdsThrough(validation, wreck, last));
  const crash = crashes[ranked.indexOf(lead)] ?? crashes.find(Boolean) ?? (isWreck ? wreck : undefined);
  if (crash) return { outcome: "crashed", move: crash, crash, solved: false };
  if (isShort) return { outcome: "too-short", move: level, solved };

  const validated = validation && gainOf(validation);
  // A run that climbs to a floor and stays there has only shed a penalty.
  const gain = (floorOf(lead) === undefined ? gainOf(lead) : undefined) ?? validated;
  const tenth = tenthOf(validation?.values ?? []);
  const unmoved = gain && validation && !validated ? moveOf(validation, tenth, tenth) : undefined;
  const setback = falls.find(Boolean) ?? fallOf(lead, BOUNDS.setback, 3);
  const dip = setback ? undefined : dipOf(lead);
  if (gain) return { outcome: "improved", move: gain, setback, dip, unmoved, solved };
  const large =
    Math.abs(level.to - level.from) > Math.max(BOUNDS.setback * Math.abs(level.from), BOUNDS.gainOfShare);
  const unsure = large && !setback && floorOf(lead) === undefined;
  return { outcome: "flat", move: level, setback, dip, unsure, solved };
}
