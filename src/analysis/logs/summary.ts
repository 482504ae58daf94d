// The one sentence with which a report leads.
import type { Diagnosis, Finding, FindingKind } from "../diagnosis";
import { labelOf } from "../diagnosis/metrics";
import { BOUNDS, type Move } from "../diagnosis/outcome";
import { atStep, listed, lowered, moved } from "../diagnosis/words";
import { ADVICE, clauseOf } from "./advice";

const NAMED_FINDINGS = 2;

/** Such as "reward rose from 0.20 to 0.70". */
export function describeMove({ key, from, to }: Move, verb?: string): string {
  return `${lowered(labelOf(key))} ${moved(from, to, verb)}`;
}

/** These spoil a run even where its reward rose, and so come first. */
const GRAVE: readonly FindingKind[] = [
  "input-independent",
  "format-collapse",
  "reward-hacking",
  "false-confidence",
  "ignores-feedback",
];

function describeOutcome({ outcome, move, crash, unsure }: Diagnosis): string {
  if (!move)
    return "whether the run learned cannot be told, since no column was recognised as reward or success";
  if (crash) return `the run crashed ${atStep(crash.step)}: ${describeMove(move)}`;
  if (outcome === "improved") return `the run improved: ${describeMove(move)}`;
  if (outcome === "flat")
    return `the run made no clear progress: ${describeMove(move, "went")}${unsure ? ", which is within its noise" : ""}`;
  return `the run is too short to judge, which takes ${BOUNDS.steps} steps and ${BOUNDS.points} measurements of reward or success`;
}

function describeFall({ setback, dip }: Diagnosis): string[] {
  if (dip) return [`${describeMove(dip)} ${atStep(dip.step)} before it came back`];
  return setback ? [`${describeMove(setback)} after step ${setback.step.toLocaleString("en")}`] : [];
}

export function summarise(verdict: Diagnosis): string {
  const { outcome, findings, setback } = verdict;
  const kinds = Object.keys(ADVICE);
  const named = findings
    .filter(({ kind }) => kind !== "reward-crash")
    .sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind))
    .slice(0, NAMED_FINDINGS);
  const rankOf = ({ kind }: Finding): number => Number(!GRAVE.includes(kind));
  const clauses = named.sort((a, b) => rankOf(a) - rankOf(b) || a.step - b.step).map(clauseOf);
  const isGrave = named.some(({ kind }) => GRAVE.includes(kind));
  const declined = outcome === "flat" && setback;
  const main = declined
    ? `the run declined from step ${setback.step.toLocaleString("en")}: ${describeMove(setback)}`
    : describeOutcome(verdict);
  const rest = listed([...(declined ? [] : describeFall(verdict)), ...clauses]);
  const link = outcome === "crashed" || outcome === "flat" ? ";" : ", but";
  const sentence =
    isGrave && link !== ";" ? `${rest}, although ${main}` : rest ? `${main}${link} ${rest}` : main;
  return `${sentence[0].toUpperCase()}${sentence.slice(1)}.`;
}
