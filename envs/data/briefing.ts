/** What a language model is told beside a row's prompt. */
import type { Example } from "../contract";
import type { Dataset } from "./dataset";
import { OR, plain, type Grader } from "./graders";
import { promptText, type Row } from "./rows";

const MOST_EXAMPLES = 6;
const ROWS_TRIED = 50;
const LONGEST_PROBLEM = 300;
const LONGEST_ANSWER = 40;
const MOST_LISTED = 1000;

/** A file that has a system message, or whole conversations, says for itself how to reply. */
const standsAlone = ({ prompt }: Row): boolean => typeof prompt !== "string" && prompt.length > 1;

export function instructionFor({ row, choices }: Dataset, grader: Grader): string | undefined {
  if (standsAlone(row(0)) || grader === "pattern" || grader === "none") return undefined;
  if (grader === "number") return "Keep your working short, and end with the answer.";
  const listed = choices.join(", ");
  return listed && listed.length <= MOST_LISTED
    ? `Reply with one of: ${listed}.`
    : "Reply with the answer alone.";
}

/** A small model gives a short answer only once it has seen some. They are training rows whose answers differ. */
export function examplesFor({ row, splits }: Dataset, grader: Grader): Example[] {
  if ((grader !== "choice" && grader !== "exact") || splits.train === splits.heldOut) return [];
  const examples = new Map<string, Example>();
  const stride = Math.ceil(splits.train.length / ROWS_TRIED);
  for (let at = 0; at < splits.train.length && examples.size < MOST_EXAMPLES; at += stride) {
    const read = row(splits.train[at]);
    const [problem, [answer]] = [promptText(read.prompt), read.answer!.split(OR)];
    const isShort = problem.length <= LONGEST_PROBLEM && answer.length <= LONGEST_ANSWER;
    // Such lines would not survive in the text of `lm.examples`.
    const isPlain = !/\n\s*\n|^\s*(think|answer):/im.test(problem) && !answer.includes("\n");
    if (isShort && isPlain && !standsAlone(read) && !examples.has(plain(answer)))
      examples.set(plain(answer), { problem, reasoning: "", answer });
  }
  return [...examples.values()];
}
