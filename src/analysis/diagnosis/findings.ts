// What broke in a run and when: one plain rule for each kind of finding. docs/logs.md states each.
import { mean, median } from "simple-statistics";
import {
  blankingCost,
  describeBlanking,
  ENTROPIES,
  entropyOf,
  firstOf,
  type Evidence,
  type Finding,
  type FindingKind,
  type Found,
} from "./evidence";
import { gamed } from "./hacking";
import * as keys from "./metrics";
import { PERFORMANCE_KEYS, BOUNDS } from "./outcome";
import { holdsInTraining, regimeOf, sharesOf, THRESHOLDS } from "./regimes";
import {
  despiked,
  endOf,
  lastOnsetOf,
  onsetOf,
  rollingMeans,
  startOf,
  stillFrom,
  tenthOf,
  type Series,
} from "./series";
import { signaturesOf } from "./signatures";
import { copiesInText, templateInText, TEXT_KEYS } from "./textFindings";
import { kept, SIGNALS, went, type Trend } from "./trends";
import { atStep, counted, figure, listed, lowered, moved, percent } from "./words";

const { labelOf } = keys;
const LENGTHS = [keys.LENGTH, keys.TEXT_LENGTH];
const SPREADS = [...SIGNALS.spread, keys.REWARD_SPREAD];
const MAY_BREAK = [keys.GRADIENT, keys.LOSS, keys.ENTROPY, keys.KL, keys.REWARD];

/** Every key that the diagnosis reads. Rows may leave out all others. */
export const DIAGNOSIS_KEYS: readonly string[] = [
  ...new Set([
    ...Object.values(SIGNALS).flat(),
    ...[PERFORMANCE_KEYS, TEXT_KEYS, ENTROPIES, LENGTHS, SPREADS, MAY_BREAK].flat(),
    ...[keys.RETRIEVAL, keys.TIED, keys.TRUNCATED, keys.VALID, keys.VALID_REASONING, keys.NOISE_ONLY],
  ]),
];

/** A log may also have a key for each part of its reward. */
export function isDiagnosed(key: string): boolean {
  return DIAGNOSIS_KEYS.includes(key) || keys.rewardPartIn(key) !== undefined;
}

function change({ key }: Pick<Series, "key">, step: number, from: number, to: number): NonNullable<Found> {
  return { step, key, numbers: { from, to }, evidence: `${labelOf(key)} ${moved(from, to)}.` };
}

/** A trend's change from its start, which began when it passed half-way for good. */
function drift({ series, start, now }: Trend, evidence: string): Found {
  const step = lastOnsetOf(series, (start + Math.max(0, now)) / 2, now < start ? -1 : 1);
  return { ...change(series, step, start, now), evidence };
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

/** The first step at which a series stays at `held` for two steps of three, or reaches `once`. */
function surge(series: Series, from: number, held: number, once: number): Found {
  const { steps, values, peaks } = series;
  const levels = despiked(values.map(Math.abs));
  const at = peaks.findIndex((peak, index) => peak >= once || (peak >= held && levels[index] >= held));
  if (at < 0) return undefined;
  const over = peaks.findIndex((peak, index) => index > at && peak < held);
  const [to, most] = [Math.max(...peaks.slice(at, over < 0 ? undefined : over)), Math.max(...peaks)];
  const size = values.some((value) => value <= -to) ? " in size" : "";
  const later = most > to ? ` It reached ${figure(most)} ${atStep(steps[peaks.indexOf(most)])}.` : "";
  const evidence = `${labelOf(series.key)} reached ${figure(to)}${size}, against ${figure(from)} early in the run.${later}`;
  return { step: steps[at], key: series.key, numbers: { from, to }, evidence };
}

/** Success and reward that stand still, at nothing or after a crash: with every reward the same, no group has a better reply. */
function stoodStill(evidence: Evidence): Found {
  const measures = [keys.SUCCESS, keys.REWARD].flatMap((key) => firstOf(evidence.measured, key) ?? []);
  const since = measures.map(({ values }) => stillFrom(values));
  if (measures.length === 0 || since.includes(undefined)) return undefined;
  const [{ key, steps, values }] = measures;
  const level = values.at(-1)!;
  if (level > 0 && !evidence.crash) return undefined;
  const sentence = `${labelOf(key)} stays at exactly ${figure(level)} to the end, so no reply is better than another.`;
  return { step: steps[since[0]!], key, numbers: { level }, evidence: sentence };
}

/** Entropy that has halved while the episodes stopped differing, to no good end. */
function narrowed({ entropy, repeating, fruitless }: Evidence): Found {
  if (!entropy || !repeating || !fruitless || !(kept(entropy) <= THRESHOLDS.entropyLost)) return undefined;
  return drift(entropy, `Entropy ${went(entropy)}.`);
}

/**
 * To twice its start and by a nat or, in a run that crashed, to three times its start. Any measure of entropy will
 * do, since a probe reads only the replies that still have a reasoning.
 */
function exploded(evidence: Evidence): Found {
  const ofUpdate = firstOf(evidence.measured, keys.TOKEN_ENTROPY, keys.ENTROPY);
  for (const series of narrowed(evidence) ? [] : [ofUpdate, entropyOf(evidence)]) {
    if (!series) continue;
    const [from, to, end] = [
      startOf(series.values),
      Math.max(...despiked(series.values)),
      endOf(series.values),
    ];
    const level = Math.min(Math.max(2 * from, from + 1), evidence.crash ? 3 * from : Infinity);
    if (from <= 0 || to < level) continue;
    const after = end < 1.5 * from ? `, and ended at ${figure(end)}` : "";
    const found = change(series, onsetOf(series, 1.5 * from, 1), from, to);
    return { ...found, evidence: `${labelOf(series.key)} ${moved(from, to)}${after}.` };
  }
  return undefined;
}

/** MI that is logged, or else retrieval. Both are also lost with the last of a run's variety, which does not count. */
function lostInformation(evidence: Evidence): Found {
  const { mi, measured } = evidence;
  const place = sharesOf(evidence);
  const lost =
    mi && drift(mi, `Mutual information ${went(mi)}: the reasoning depends less on the problem than it did.`);
  if (regimeOf(place) === "Template collapse") return lost;
  if (holdsInTraining(evidence)) return undefined;
  // A fall in the last few measurements does not yet show in a mean over many steps.
  const logged = firstOf(measured, keys.MI);
  const late = logged ? shrunk(logged, 1 / 2, 0.1) : shrunk(firstOf(measured, keys.RETRIEVAL), 1 / 2, 0.25);
  const found = place[0] <= THRESHOLDS.miLost ? lost : late;
  return found && found.step < (shrunk(entropyOf(evidence), 1 / 5)?.step ?? Infinity) ? found : undefined;
}

function cutOff(cut: Series): Found {
  const [from, to] = [startOf(cut.values), endOf(cut.values)];
  if (from < 0.5) return change(cut, lastOnsetOf(cut, (from + to) / 2, 1), from, to);
  const evidence = `From the start, ${percent(from)} of replies were cut off at the cap, and ${percent(to)} by the end.`;
  return { ...change(cut, cut.steps[0], from, to), evidence };
}

/** By the rewards of saved rollouts or, in a log, by a tiny spread in groups that do not tie. */
function onlyNoise({ measured, solved, learned, move }: Evidence): Found {
  const lastThird = ({ values }: Series): number => mean(values.slice(-Math.ceil(values.length / 3)));
  const [shares, tied, spread] = [
    measured[keys.NOISE_ONLY],
    firstOf(measured, keys.TIED),
    firstOf(measured, ...SPREADS),
  ];
  if (solved) return undefined;
  if (shares?.values.length) {
    // Noise ends in ties once it has done its harm, so any third counts in a run that learned nothing.
    const thirds = rollingMeans(shares.values, Math.ceil(shares.values.length / 3));
    const share = Math.max(mean(shares.values), ...(learned ? thirds.slice(-1) : thirds));
    const step = onsetOf(shares, 0.5, 1);
    const evidence = `For a third of the run or more, the rewards in ${percent(share)} of groups differ only by a small amount, which normalisation blows up to a full advantage.`;
    return share > 0.5 ? { step, key: shares.key, numbers: { share }, evidence } : undefined;
  }
  if (!tied || !spread || !move) return undefined;
  const [share, size, small] = [
    1 - lastThird(tied),
    lastThird(spread),
    0.03 * Math.max(1, Math.abs(move.to)),
  ];
  if (share <= 0.5 || size > share * small) return undefined;
  const evidence = `Rewards differ in ${percent(share)} of groups, but their spread is only ${figure(size)}, which normalisation blows up to a full advantage.`;
  return {
    step: lastOnsetOf(spread, small, -1),
    key: spread.key,
    numbers: { share, spread: size },
    evidence,
  };
}

const RULE_OF: Readonly<Record<FindingKind, (evidence: Evidence) => Found>> = {
  "reward-crash": ({ crash }) => crash && change(crash, crash.step, crash.from, crash.to),

  "format-collapse": ({ malformed }) =>
    malformed && change(malformed, malformed.step, malformed.from, malformed.to),
  "reward-hacking": gamed,
  "noise-only-groups": onlyNoise,

  // Entropy gets one account: where it explodes and then vanishes, the explosion says both.
  "entropy-explosion": exploded,
  "entropy-collapse"(evidence) {
    const vanished = evidence.learned
      ? undefined
      : shrunk(entropyOf(evidence), evidence.crash ? 1 / 3 : 1 / 5);
    return vanished && !exploded(evidence) ? vanished : narrowed(evidence);
  },

  "length-collapse": ({ measured }) => shrunk(firstOf(measured, ...LENGTHS), 1 / 3),

  // Longer replies are often how a model learns, so they count only at the cap, or where nothing was gained.
  "length-runaway"({ measured, learned }) {
    const [cut, length] = [firstOf(measured, keys.TRUNCATED), firstOf(measured, ...LENGTHS)];
    if (cut && endOf(cut.values) >= 0.5) return cutOff(cut);
    if (!length || learned) return undefined;
    const means = rollingMeans(length.values, tenthOf(length.values));
    const [from, to] = [Math.min(...means), endOf(length.values)];
    if (from <= 0 || to < 2 * from || to < 1.5 * startOf(length.values)) return undefined;
    return change(length, lastOnsetOf(length, (from + to) / 2, 1, means.indexOf(from)), from, to);
  },

  // An estimate of KL can be negative, so its size counts.
  "kl-blowup"({ measured, learned }) {
    const series = firstOf(measured, keys.KL);
    if (!series) return undefined;
    const from = median(series.values.slice(0, 3).map(Math.abs));
    const once = Math.max(10, 10 * from);
    return surge(series, from, learned ? once : Math.max(1, 10 * from), once);
  },

  // Sound runs have single steps at 20 times the usual norm. A step whose groups all tie has a norm of 0.
  "gradient-spike"({ measured }) {
    const series = firstOf(measured, keys.GRADIENT);
    const moving = series?.values.filter((value) => value > 0) ?? [];
    if (!series || moving.length < BOUNDS.points) return undefined;
    const usual = Math.max(
      median(moving.slice(0, BOUNDS.points)),
      median(moving.slice(0, moving.length / 2)),
    );
    return surge(series, usual, 10 * usual, 50 * usual);
  },

  "non-finite"({ measured }) {
    const [earliest, ...later] = MAY_BREAK.flatMap((key) =>
      measured[key]?.broken ? { key, ...measured[key].broken } : [],
    ).sort((a, b) => a.first - b.first);
    if (!earliest) return undefined;
    const { key, first, count } = earliest;
    const others = later.map((one) => lowered(labelOf(one.key)));
    const also = others.length > 0 ? ` So were values of ${listed(others)}.` : "";
    const evidence = `${labelOf(key)} was logged as nan or inf at ${counted(count, "step")}.${also}`;
    return { step: first, key, numbers: { steps: count }, evidence };
  },

  "no-signal"(evidence) {
    const { learned, unsure, move } = evidence;
    if (learned || (unsure && move!.to > move!.from)) return undefined;
    const tied = firstOf(evidence.measured, keys.TIED);
    if (!tied) return shrunk(firstOf(evidence.measured, ...SPREADS), 1 / 10) ?? stoodStill(evidence);
    const share = Math.max(
      mean(tied.values.slice(-tenthOf(tied.values))),
      Math.min(...tied.values.slice(-5)),
    );
    if (share < 0.9) return undefined;
    const sentence = `By the end, every reply gets the same reward in ${percent(share)} of groups.`;
    return { step: lastOnsetOf(tied, 0.85, 1), key: tied.key, numbers: { share }, evidence: sentence };
  },

  "input-independent": (evidence) => templateInText(evidence.measured) ?? lostInformation(evidence),

  "identical-replies"(evidence) {
    const { identical, measured } = evidence;
    if (!identical || !narrowed(evidence)) return copiesInText(measured);
    return drift(
      identical,
      `In ${percent(identical.now)} of groups, every episode opens with the same reply.`,
    );
  },

  // Success comes by a shortcut: the replies are worth nothing to the agent, and its queries get no better.
  "ignores-feedback"(evidence) {
    const { success, blanked, selection, steps } = evidence;
    if (!success || !blanked || !selection || steps < THRESHOLDS.patience) return undefined;
    const deaf = blankingCost(evidence) <= Math.min(THRESHOLDS.slight, success.now / 2);
    if (!deaf || selection.now - selection.start > THRESHOLDS.slight) return undefined;
    return drift(blanked, describeBlanking(evidence)!);
  },

  // Certain, identical and wrong, while something other than the task keeps paying.
  "false-confidence"(evidence) {
    const { identical, success, phi, paidElsewhere } = evidence;
    const [tied, , , certain] = signaturesOf(evidence);
    if (!tied.present || !certain.present || success!.now >= 0.5 || paidElsewhere === false) return undefined;
    return identical && identical.now < THRESHOLDS.frozen ? undefined : drift(phi!, certain.evidence);
  },
};

/** By step. */
export function findingsOf(evidence: Evidence): Finding[] {
  const findings = Object.entries(RULE_OF).flatMap(([kind, rule]) => {
    const found = rule(evidence);
    return found ? [{ kind: kind as FindingKind, ...found }] : [];
  });
  return findings.sort((a, b) => a.step - b.step);
}
