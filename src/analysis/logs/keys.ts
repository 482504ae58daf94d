// Which keys of a log are read, and which of ours each stands for.
import { InputError, quote } from "../../config/errors";
import { NAMED_METRICS } from "../../messages/metrics";
import {
  ENTROPY,
  isOurs,
  KEPT_REWARD,
  LENGTH,
  MAPPABLE,
  REWARD,
  SUCCESS,
  TOKEN_ENTROPY,
  VAL_REWARD,
  VAL_SUCCESS,
  VALID,
} from "../diagnosis/metrics";
import { sameColumn, type Mapping } from "../read/cells";
import { LAB, TRAINERS, type Trainer } from "./trainers";

/** The lowest and the highest finite value of a key. */
export interface Range {
  low: number;
  high: number;
}

/** The logged keys whose mean is one of ours, unless it is worked out `by` something else. */
export interface Origin {
  readonly keys: readonly string[];
  readonly by?: "1 less" | "the sum of" | "the ratio of";
  /** Whose name for it that is. */
  readonly trainer?: Trainer;
  /** Whether they are of several environments or data sets. */
  readonly tagged?: boolean;
}

interface StandIn {
  readonly ours?: string;
  readonly trainer: Trainer;
  /** Whether it counts only in that trainer's logs. */
  readonly own: boolean;
  readonly name: string;
  readonly by?: Origin["by"];
  readonly pattern: RegExp;
}

/** What can be mapped beside our keys. The last two are of rollouts. */
export const ROLES: readonly string[] = ["step", "prompt", "reply"];

const OPERATOR = /^(1 −|Σ) /;
/** No vocabulary is large enough for this many nats a token. */
const MOST_ENTROPY = 15;
const WILDCARD = /(<\w+>|N$)/;
const WILDCARDS: Readonly<Record<string, string>> = {
  "<Tag>": "[^/]+",
  "<source>": ".+",
  "<format>": "[^/]*format[^/]*",
  // slime puts a data set's other numbers, and its step, beside its score.
  "<dataset>": "(?!step$|.*(?:truncated|pass@))[^/]+",
  N: "\\d+",
};

/** A key's name as a pattern, with a group for each wildcard. MLflow allows no "@", so verl writes "_at_". */
function patternOf(name: string, slash = "/"): string {
  const literal = (text: string): string =>
    text.replaceAll(".", "\\.").replace("@", "(?:@|_at_)").replaceAll("/", slash);
  return name
    .split(WILDCARD)
    .map((part, index) => (index % 2 ? `(${WILDCARDS[part]})` : literal(part)))
    .join("");
}

const STAND_INS: readonly StandIn[] = TRAINERS.flatMap((trainer) => {
  const standIn = (written: string, ours?: string, own = false): StandIn => {
    const name = written.replace(OPERATOR, "");
    const pattern = new RegExp(`^(?:train/)?${patternOf(name)}$`, "i");
    return {
      ours,
      trainer,
      own,
      name,
      by: name === written ? undefined : written[0] === "Σ" ? "the sum of" : "1 less",
      pattern,
    };
  };
  const from = (table: Trainer["keys"] = {}, own = false): StandIn[] =>
    Object.entries(table).flatMap(([ours, names]) => names.map((name) => standIn(name, ours, own)));
  return [
    ...from(trainer.keys),
    ...from(trainer.ownKeys, true),
    ...(trainer.others ?? []).map((name) => standIn(name)),
  ];
});

const ANY_STAND_IN = new RegExp(STAND_INS.map(({ pattern }) => pattern.source).join("|"), "i");
const NAMED = new Map(NAMED_METRICS.map((key) => [key.toLowerCase(), key]));
/** A longer name is no key, and the patterns need not try it. */
const LONGEST_KEY = 200;

export function isValidation(key: string): boolean {
  return /^(val|eval|test)[-/_]/i.test(key);
}

function tidy(written: string): string {
  return written
    .trim()
    .replace(/\s*\/\s*/g, "/")
    .replace(/\s+/g, "_")
    .replace(/^val_(?=env|core)/i, "val-");
}

/** A panel of Weights & Biases has these two beside each of its columns. */
export function isBound(key: string): boolean {
  return /__(MIN|MAX)$/i.test(key);
}

/** The key as we keep it, from any letter case, padding, or spaces between its words. Undefined if it is of no use. */
export function recognise(written: string, mapping: Mapping = {}): string | undefined {
  const key = tidy(written);
  const lower = key.toLowerCase();
  if (key.length > LONGEST_KEY) return undefined;
  if (isOurs(NAMED.get(lower) ?? lower)) return NAMED.get(lower) ?? lower;
  if (ANY_STAND_IN.test(key) && !isBound(key) && !/\p{Cc}/u.test(key)) return key;
  return Object.entries(mapping).some(([ours, column]) => isOurs(ours) && sameColumn(column, key))
    ? written.trim()
    : undefined;
}

/** The key that a file is named after, whose slashes have become underscores, as in TensorBoard's CSV. */
export function keyInName(name: string): string | undefined {
  if (name.length > LONGEST_KEY) return undefined;
  const exact = STAND_INS.filter((entry) => !WILDCARD.test(entry.name));
  const names = [
    ...NAMED_METRICS,
    ...[...exact, ...STAND_INS].flatMap((entry) => (entry.own ? [] : entry.name)),
  ];
  for (const known of names) {
    const found = new RegExp(`^(?:train_)?${patternOf(known, "_")}$`, "i").exec(tidy(name));
    if (!found) continue;
    const parts = known.split(WILDCARD);
    return parts.map((part, index) => (index % 2 ? found[(index + 1) / 2] : part)).join("");
  }
  return undefined;
}

/** From pairs such as `reward/mean=score`. A plain name such as `reward` or `entropy` does for our key. */
export function parseMapping(pairs: readonly string[]): Mapping {
  const entries = pairs.map((pair) => {
    const [, left, column] = /^([^=]+)=(.*\S.*)$/s.exec(pair) ?? [];
    if (!column)
      throw new InputError(`--map takes KEY=COLUMN, such as reward/mean=score; got ${quote(pair)}.`);
    const key = recognise(left) ?? left.trim().toLowerCase();
    const ours =
      ROLES.includes(key) || isOurs(key) ? key : STAND_INS.find(({ pattern }) => pattern.test(key))?.ours;
    if (ours) return [ours, column.trim()];
    throw new InputError(
      `--map knows no key ${quote(left)}. It takes ${[...MAPPABLE, ...ROLES].join(", ")}.`,
    );
  });
  return Object.fromEntries(entries);
}

/** Keys that a trainer logs only while it filters. */
const FILTER_SIGNS =
  /filter_kept_count|num_gen_batches|filter_groups\/|dynamic_filter|zero_variance_filtered/;

/** Whether the log shows that some groups were dropped before the update. */
export function showsFilter(ranges: ReadonlyMap<string, Range>): boolean {
  const kept = ranges.get("rollout/filter_kept_ratio");
  if (kept) return kept.low < 1;
  const [all, chosen] = [ranges.get("rollout/in_group_std"), ranges.get("rollout/chosen_in_group_std")];
  if (all && chosen) return all.low !== chosen.low || all.high !== chosen.high;
  return [...ranges.keys()].some((key) => FILTER_SIGNS.test(key));
}

/** Whether the update's entropy is summed over a reply, as verl's is under Dr. GRPO. */
export function isSummed(ranges: ReadonlyMap<string, Range>, keys: readonly string[] = [ENTROPY]): boolean {
  return keys.some((key) => (ranges.get(key)?.high ?? 0) > MOST_ENTROPY);
}

/** For each of our keys that a run lacks or that the user has mapped, the logged keys that stand for it. */
export function originsAmong(
  ranges: ReadonlyMap<string, Range>,
  trainer: Trainer,
  mapping: Mapping,
): Record<string, Origin> {
  const logged = [...ranges.keys()].sort();
  const origins: Record<string, Origin> = {};
  for (const [ours, column] of Object.entries(mapping)) {
    const keys = logged.filter((key) => isOurs(ours) && sameColumn(key, column));
    if (keys.length > 0) origins[ours] = { keys };
  }
  if (trainer === LAB) return origins;
  const filtered = showsFilter(ranges);
  const has = (ours: string): boolean => ours in origins || ranges.has(ours);
  const within = (keys: string[], low: number, high: number): boolean =>
    keys.every((key) => ranges.get(key)!.low >= low && ranges.get(key)!.high <= high);
  const fits = ({ ours, name }: StandIn, keys: string[]): boolean => {
    if (ours === SUCCESS || ours === VAL_SUCCESS) return within(keys, 0, 1) || name.endsWith("success");
    if (ours === VALID) return within(keys, 0, Infinity);
    if (ours === VAL_REWARD) return !keys.some((key) => origins[VAL_SUCCESS]?.keys.includes(key));
    if (name.startsWith("critic/") && ours === REWARD) return !filtered;
    if (ours === KEPT_REWARD) return !has(REWARD) || (filtered && name.startsWith("critic/"));
    // Most of RAGEN's environments log a return of 0.
    return !name.endsWith("episodic_return") || !within(keys, 0, 0);
  };
  const usable = STAND_INS.filter((entry) => entry.trainer === trainer || !entry.own);
  for (const entry of usable.toSorted(
    (a, b) => Number(b.trainer === trainer) - Number(a.trainer === trainer),
  )) {
    if (entry.ours === undefined || has(entry.ours)) continue;
    const keys = logged.filter((key) => entry.pattern.test(key));
    if (keys.length === 0 || !fits(entry, keys)) continue;
    const tagged = keys.length > 1 && WILDCARD.test(entry.name) && entry.by !== "the sum of";
    origins[entry.ours] = { keys, by: entry.by, trainer: entry.trainer, tagged };
  }
  const [entropy, length] = [ENTROPY, LENGTH].map((ours) => origins[ours]?.keys[0] ?? ours);
  if (isSummed(ranges, [entropy]) && ranges.has(length) && !has(TOKEN_ENTROPY))
    origins[TOKEN_ENTROPY] = { keys: [entropy, length], by: "the ratio of" };
  return origins;
}

/** What a trainer calls the first of these keys of ours that it can log. */
export function nameToLog(wanted: readonly string[], trainer: Trainer): string | undefined {
  if (trainer === LAB) return wanted[0];
  const names = { ...trainer.parent?.keys, ...trainer.keys, ...trainer.ownKeys };
  return wanted.flatMap((key) => names[key] ?? [])[0]?.replace(OPERATOR, "");
}
