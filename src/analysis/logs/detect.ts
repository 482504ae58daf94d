// What broke in a run and when: one plain rule for each kind of finding.
import { mean, median } from "simple-statistics";
import type { Finding, FindingKind } from "./finding";
import {
  ENTROPY,
  GRADIENT,
  GROUP_SPREAD,
  KL,
  labelOf,
  LENGTH,
  LOSS,
  MI,
  PROBE_ENTROPY,
  RETRIEVAL,
  REWARD,
  REWARD_SPREAD,
  SEQUENCE_ENTROPY,
  SUCCESS,
  TEXT_LENGTH,
  TIED,
  TRUNCATED,
} from "./metrics";
import { PERFORMANCE_KEYS, RULES, type Judged } from "./outcome";
import { despiked, endOf, lastOnsetOf, onsetOf, rollingMeans, startOf, tenthOf, type Series } from "./series";
import { counted, figure, listed, lowered } from "./words";

const LENGTHS = [LENGTH, TEXT_LENGTH];
const SPREADS = [GROUP_SPREAD, "rollout/in_group_std", REWARD_SPREAD];
const ENTROPIES = [ENTROPY, PROBE_ENTROPY, SEQUENCE_ENTROPY];
const MAY_BREAK = [GRADIENT, LOSS, ENTROPY, KL, REWARD];

/** Every key that the outcome and the findings read. */
export const JUDGED_KEYS: readonly string[] = [
  ...PERFORMANCE_KEYS,
  ...ENTROPIES,
  ...LENGTHS,
  ...SPREADS,
  ...MAY_BREAK,
  MI,
  RETRIEVAL,
  TIED,
  TRUNCATED,
];

export interface Evidence extends Judged {
  readonly series: Readonly<Record<string, Series | undefined>>;
  /** Whether a filter dropped groups, so that `actor/entropy` covers only the rest. */
  readonly filtered: boolean;
}

type Found = Omit<Finding, "kind"> | undefined;

/** The first of these that has enough points to show a change. */
function firstOf({ series }: Pick<Evidence, "series">, ...keys: string[]): Series | undefined {
  return keys.map((key) => series[key]).find((one) => one && one.values.length >= RULES.points);
}

/** The entropy to judge and to show. The probe's is measured less often, but covers all groups. */
export function entropyOf(evidence: Pick<Evidence, "series" | "filtered">): Series | undefined {
  return firstOf(evidence, ...(evidence.filtered ? [PROBE_ENTROPY] : []), ...ENTROPIES);
}

function change({ key }: Pick<Series, "key">, step: number, from: number, to: number): NonNullable<Found> {
  const evidence = `${labelOf(key)} ${to < from ? "fell" : "rose"} from ${figure(from)} to ${figure(to)}.`;
  return { step, key, numbers: { from, to }, evidence };
}

/** A series that ends at no more than `share` of its start, which must be over `least`. */
function shrunk(series: Series | undefined, share: number, least = 0): Found {
  if (!series) return undefined;
  const [from, to] = [startOf(series.values), endOf(series.values)];
  if (from <= least || to > share * from) return undefined;
  // Midway on a log scale, since such measures sink by degrees in sound runs too.
  const midway = Math.sqrt(from * Math.max(to, from / 20));
  return change(series, lastOnsetOf(series, midway, -1), from, to);
}

/** A share that ends at `level` or more, and at least `rise` above its start. */
function filled(series: Series | undefined, level: number, rise: number, to: number): Found {
  const from = series ? startOf(series.values) : NaN;
  if (!series || !(to >= level && to - from >= rise)) return undefined;
  return change(series, lastOnsetOf(series, (from + to) / 2, 1), from, to);
}

/** The first step at which a series stays at `held` for two steps of three, or reaches `once`. */
function surge(series: Series, from: number, held: number, once: number): Found {
  const { steps, values, peaks } = series;
  const levels = despiked(values.map(Math.abs));
  const at = peaks.findIndex((peak, index) => peak >= once || (peak >= held && levels[index] >= held));
  if (at < 0) return undefined;
  const to = Math.max(...peaks);
  const evidence = `${labelOf(series.key)} reached ${figure(to)}${values.some((value) => value <= -to) ? " in size" : ""}, against ${figure(from)} early in the run.`;
  return { step: steps[at], key: series.key, numbers: { from, to }, evidence };
}

/** Success and reward that stand still, at nothing or after a crash: with every reward the same, no group has a better reply. */
function stoodStill(evidence: Evidence): Found {
  const measures = [SUCCESS, REWARD].flatMap((key) => firstOf(evidence, key) ?? []);
  const since = measures.map(({ values }) => values.findLastIndex((value) => value !== values.at(-1)) + 1);
  const isStill = ({ values }: Series, index: number): boolean =>
    values.length - since[index] >= Math.max(10, tenthOf(values));
  if (measures.length === 0 || !measures.every(isStill)) return undefined;
  const [{ key, steps, values }] = measures;
  const level = values.at(-1)!;
  if (level > 0 && !evidence.crash) return undefined;
  const sentence = `${labelOf(key)} stays at exactly ${figure(level)} to the end, so no reply is better than another.`;
  return { step: steps[since[0]], key, numbers: { level }, evidence: sentence };
}

/** Falling entropy and tied groups come with learning too. */
const hasLearned = ({ outcome, solved }: Evidence): boolean => outcome === "improved" || solved;

const DETECTORS: Readonly<Partial<Record<FindingKind, (evidence: Evidence) => Found>>> = {
  "reward-crash": ({ crash }) => crash && change(crash, crash.step, crash.from, crash.to),

  // To twice its start and by a nat or, in a run that crashed, to three times its start.
  "entropy-explosion"(evidence) {
    const series = entropyOf(evidence);
    if (!series) return undefined;
    const [from, to] = [startOf(series.values), Math.max(...despiked(series.values))];
    const level = Math.min(Math.max(2 * from, from + 1), evidence.crash ? 3 * from : Infinity);
    return from > 0 && to >= level ? change(series, onsetOf(series, 1.5 * from, 1), from, to) : undefined;
  },

  "entropy-collapse": (evidence) =>
    hasLearned(evidence) ? undefined : shrunk(entropyOf(evidence), evidence.crash ? 1 / 3 : 1 / 5),

  "length-collapse": (evidence) => shrunk(firstOf(evidence, ...LENGTHS), 1 / 3),

  // Longer replies are often how a model learns, so they count only at the cap, or where nothing was gained.
  "length-runaway"(evidence) {
    const [cut, length] = [firstOf(evidence, TRUNCATED), firstOf(evidence, ...LENGTHS)];
    const capped = cut && filled(cut, 0.5, 0.3, endOf(cut.values));
    if (capped || !length || hasLearned(evidence)) return capped;
    const means = rollingMeans(length.values, tenthOf(length.values));
    const [from, to] = [Math.min(...means), endOf(length.values)];
    if (from <= 0 || to < 2 * from || to < 1.5 * startOf(length.values)) return undefined;
    return change(length, lastOnsetOf(length, (from + to) / 2, 1, means.indexOf(from)), from, to);
  },

  // An estimate of KL can be negative, so its size counts.
  "kl-blowup"(evidence) {
    const series = firstOf(evidence, KL);
    if (!series) return undefined;
    const from = median(series.values.slice(0, 3).map(Math.abs));
    const once = Math.max(10, 10 * from);
    return surge(series, from, hasLearned(evidence) ? once : Math.max(1, 10 * from), once);
  },

  // Sound runs have single steps at 20 times the usual norm. A step whose groups all tie has a norm of 0.
  "gradient-spike"(evidence) {
    const series = firstOf(evidence, GRADIENT);
    const moving = series?.values.filter((value) => value > 0) ?? [];
    if (!series || moving.length < RULES.points) return undefined;
    const usual = Math.max(median(moving.slice(0, RULES.points)), median(moving.slice(0, moving.length / 2)));
    return surge(series, usual, 10 * usual, 50 * usual);
  },

  "non-finite"({ series }) {
    const broken = MAY_BREAK.flatMap((key) => (series[key]?.broken ? { key, ...series[key].broken } : []));
    if (broken.length === 0) return undefined;
    const { key, first, count } = broken.reduce((earliest, one) =>
      one.first < earliest.first ? one : earliest,
    );
    const others = broken.flatMap((one) => (one.key === key ? [] : lowered(labelOf(one.key))));
    const also = others.length > 0 ? ` So were values of ${listed(others)}.` : "";
    const evidence = `${labelOf(key)} was logged as nan or inf at ${counted(count, "step")}.${also}`;
    return { step: first, key, numbers: { steps: count }, evidence };
  },

  "no-signal"(evidence) {
    if (hasLearned(evidence)) return undefined;
    const tied = firstOf(evidence, TIED);
    if (!tied) return shrunk(firstOf(evidence, ...SPREADS), 1 / 10) ?? stoodStill(evidence);
    const share = Math.max(
      mean(tied.values.slice(-tenthOf(tied.values))),
      Math.min(...tied.values.slice(-5)),
    );
    if (share < 0.9) return undefined;
    const sentence = `By the end, every reply gets the same reward in ${Math.round(100 * share)}% of groups.`;
    return { step: lastOnsetOf(tied, 0.85, 1), key: TIED, numbers: { share }, evidence: sentence };
  },

  // Where a trainer measures it. Rollouts give the same finding from their text.
  "input-independent"(evidence) {
    // Without any variety, MI is lost too, but no template is to blame.
    if (shrunk(entropyOf(evidence), 1 / 5)) return undefined;
    const mi = firstOf(evidence, MI);
    return mi ? shrunk(mi, 1 / 2, 0.1) : shrunk(firstOf(evidence, RETRIEVAL), 1 / 2, 0.25);
  },
};

export function detect(evidence: Evidence): Finding[] {
  return Object.entries(DETECTORS).flatMap(([kind, find]) => {
    const found = find(evidence);
    return found ? [{ kind: kind as FindingKind, ...found }] : [];
  });
}
