/** The form of a reply, and worked examples as the text that a user edits. */
import type { Example } from "../../../envs/contract";

export const THINK = "Think:";
export const ANSWER = "Answer:";
/** Between the actions of one answer, as in RAGEN. */
export const SEPARATOR = "||";

const NO_EXAMPLES = "none";

export function replyLines(reasoning: string, answer: string): string {
  return `${`${THINK} ${reasoning}`.trim()}\n${`${ANSWER} ${answer}`.trim()}`;
}

export function actionsOf(answer: string): string[] {
  return answer.split(SEPARATOR).flatMap((piece) => piece.trim() || []);
}

export function writeExamples(examples: readonly Example[]): string {
  const written = examples.map(
    ({ problem, reasoning, answer }) => `${problem}\n${replyLines(reasoning, answer)}`,
  );
  return written.join("\n\n") || NO_EXAMPLES;
}

/** What follows `label` at the start of a line, or nothing if the line begins otherwise. */
export function after(label: string, line: string): string | undefined {
  const trimmed = line.trim();
  if (!trimmed.toLowerCase().startsWith(label.toLowerCase())) return undefined;
  return trimmed.slice(label.length).trim();
}

/** Throws an error that says what to fix. */
export function readExamples(text: string): Example[] {
  if (text.trim().toLowerCase() === NO_EXAMPLES) return [];
  const lines = text.split(/\r\n?|\n/).filter((line) => line.trim() !== "");
  const examples: Example[] = [];
  const refuse = (fault: string): never => {
    throw new Error(`Example ${examples.length + 1} of lm.examples ${fault}.`);
  };
  while (lines.length > 0) {
    const end = lines.findIndex((line) => (after(THINK, line) ?? after(ANSWER, line)) !== undefined);
    const problem = lines.splice(0, Math.max(end, 0)).map((line) => line.trimEnd());
    const [thought, answered = ""] = lines.splice(0, 2);
    const reasoning = after(THINK, thought) ?? refuse(`has no line that begins “${THINK}”`);
    const answer =
      after(ANSWER, answered) ??
      refuse(`needs a line that begins “${ANSWER}” after its one line of reasoning`);
    if (end === 0) refuse(`has no problem before its “${THINK}”`);
    examples.push({ problem: problem.join("\n"), reasoning, answer });
  }
  return examples;
}
