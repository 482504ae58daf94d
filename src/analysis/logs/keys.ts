// Which keys of a log are read, and which of ours each can stand for.
import { describeMetric, NAMED_METRICS } from "../../schema/metrics";

interface StandIn {
  readonly ours: string;
  /** As it is written in messages. */
  readonly name: string;
  readonly pattern: RegExp;
}

const FIRST_TURN = "collapse_first_turn_sample";

/** `<Tag>` in a name is any environment's tag. */
function standIn(ours: string, name: string, pattern = name.replace("<Tag>", "[^/]+")): StandIn {
  return { ours, name, pattern: new RegExp(`^${pattern}$`, "i") };
}

/** RAGEN's and verl's names, best first. Neither `critic/score/mean` nor `actor/entropy` covers dropped groups. */
const STAND_INS: readonly StandIn[] = [
  standIn("val/success", "val-env/<Tag>/success"),
  standIn("val/success", "val-core/<source>/acc/mean@N", "val-core/.+/acc/mean@\\d+"),
  standIn("train/success", "train/<Tag>/success"),
  standIn("reward/mean", "train/<Tag>/episodic_return"),
  standIn("probe/mi", `${FIRST_TURN}/mi_seq_estimate`),
  standIn("probe/mi_ceiling", `${FIRST_TURN}/mi_upper_bound`),
  standIn("probe/entropy", `${FIRST_TURN}/conditional_entropy_est`),
  standIn("probe/retrieval", `${FIRST_TURN}/retrieval_accuracy`),
  standIn("actor/entropy", "actor/entropy_loss"),
];

/** Only our trainer logs this. Its probe is of held-out prompts, so nothing of its training batch stands for it. */
const OUR_MARK = "train/pass@G";

const NAMED = new Map(NAMED_METRICS.map((key) => [key.toLowerCase(), key]));

export function isOurs(key: string): boolean {
  return describeMetric(key).help !== "";
}

export function isValidation(key: string): boolean {
  return /^val[-/]/i.test(key);
}

/** The key as we keep it, from any letter case, padding, or spaces between its words. Undefined if it is of no use to us. */
export function recognise(written: string): string | undefined {
  const key = written.trim().replace(/\s+/g, "_").replace(/^val_/i, "val-");
  const lower = key.toLowerCase();
  if (isOurs(NAMED.get(lower) ?? lower)) return NAMED.get(lower) ?? lower;
  return STAND_INS.some(({ pattern }) => pattern.test(key)) ? key : undefined;
}

/** For each of our keys that a run lacks, the logged keys whose mean stands for it. */
export function sourcesAmong(logged: readonly string[]): Record<string, string[]> {
  const sources: Record<string, string[]> = {};
  if (logged.includes(OUR_MARK)) return sources;
  for (const { ours, pattern } of STAND_INS) {
    const found = logged.filter((key) => pattern.test(key)).sort();
    if (found.length > 0 && !logged.includes(ours)) sources[ours] ??= found;
  }
  return sources;
}

/** What the trainer that logged these keys calls one of ours. */
export function nameToLog(ours: string, logged: readonly string[]): string {
  if (logged.includes(OUR_MARK)) return ours;
  return STAND_INS.find((entry) => entry.ours === ours)?.name ?? ours;
}
