// The one sentence with which a report leads.
import type { Diagnosis } from "../diagnosis";
import { labelOf } from "../diagnosis/metrics";
import { RULES, type Move } from "../diagnosis/outcome";
import { atStep, listed, lowered, moved } from "../diagnosis/words";
import { ADVICE } from "./advice";

const NAMED_FINDINGS = 2;

/** Such as "reward rose from 0.20 to 0.70". */
export function describeMove({ key, from, to }: Move, verb?: string): string {
  return `${lowered(labelOf(key))} ${moved(from, to, verb)}`;
}

function describeOutcome({ outcome, move, crash }: Diagnosis): string {
  if (!move)
    return "Whether the run learned cannot be told, since no column was recognised as reward or success";
  if (crash) return `The run crashed ${atStep(crash.step)}: ${describeMove(move)}`;
  if (outcome === "improved") return `The run improved: ${describeMove(move)}`;
  if (outcome === "flat") return `The run made no clear progress: ${describeMove(move, "went")}`;
  return `The run is too short to judge, which takes ${RULES.steps} steps and ${RULES.points} measurements of reward or success`;
}

export function summarise(judged: Diagnosis): string {
  const kinds = Object.keys(ADVICE);
  const clauses = judged.findings
    .filter(({ kind }) => kind !== "reward-crash")
    .sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind))
    .slice(0, NAMED_FINDINGS)
    .sort((a, b) => a.step - b.step)
    .map(({ kind, step }) => `${ADVICE[kind].clause} ${atStep(step)}`);
  const link = judged.outcome === "crashed" || judged.outcome === "flat" ? ";" : ", but";
  return `${describeOutcome(judged)}${clauses.length > 0 ? `${link} ${listed(clauses)}` : ""}.`;
}
