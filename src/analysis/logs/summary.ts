// The one sentence with which a report leads.
import { ADVICE } from "./advice";
import type { Finding } from "./finding";
import { labelOf } from "./metrics";
import { RULES, type Judged, type Move } from "./outcome";
import { atStep, figure, listed, lowered } from "./words";

const NAMED_FINDINGS = 2;

/** Such as "reward rose from 0.20 to 0.70". */
export function describeMove({ key, from, to }: Move, verb = to < from ? "fell" : "rose"): string {
  const name = lowered(labelOf(key));
  return figure(from) === figure(to)
    ? `${name} stayed at ${figure(to)}`
    : `${name} ${verb} from ${figure(from)} to ${figure(to)}`;
}

function describeOutcome({ outcome, move, crash }: Judged): string {
  if (!move)
    return "Whether the run learned cannot be told, since no column was recognised as reward or success";
  if (crash) return `The run crashed ${atStep(crash.step)}: ${describeMove(move)}`;
  if (outcome === "improved") return `The run improved: ${describeMove(move)}`;
  if (outcome === "flat") return `The run made no clear progress: ${describeMove(move, "went")}`;
  return `The run is too short to judge, which takes ${RULES.steps} steps and ${RULES.points} measurements of reward or success`;
}

export function summarise(judged: Judged, findings: readonly Finding[]): string {
  const kinds = Object.keys(ADVICE);
  const clauses = findings
    .filter(({ kind }) => kind !== "reward-crash")
    .sort((a, b) => kinds.indexOf(a.kind) - kinds.indexOf(b.kind))
    .slice(0, NAMED_FINDINGS)
    .sort((a, b) => a.step - b.step)
    .map(({ kind, step }) => `${ADVICE[kind].clause} ${atStep(step)}`);
  const link = judged.outcome === "crashed" || judged.outcome === "flat" ? ";" : ", but";
  return `${describeOutcome(judged)}${clauses.length > 0 ? `${link} ${listed(clauses)}` : ""}.`;
}
