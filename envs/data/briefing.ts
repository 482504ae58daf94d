/** What a language model is told beside a row's prompt. */
import type { Example } from "../contract";
import type { Dataset } from "./dataset";
import { OR, plain, type Grader } from "./graders";
import { promptText, type Row } from "./rows";

const MOST_EXAMPLES = 12;
/** A row that stands in the prompt with its answer teaches little when it is drawn. */
const MOST_SHOWN_SHARE = 0.25;
const MOST_LETTERS = 1000;
const ROWS_TRIED = 50;
const LONGEST_TEXT = 300;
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

/** A small model keeps a reply short only once it has seen some. They are training rows, which give each answer in turn. */
export function examplesFor({ row, splits }: Dataset, grader: Grader): Example[] {
  if (grader === "pattern" || grader === "none" || splits.train === splits.heldOut) return [];
  const stride = Math.ceil(splits.train.length / ROWS_TRIED);
  const seen = new Map<string, number>();
  const found: { turn: number; example: Example }[] = [];
  for (let at = 0; at < splits.train.length; at += stride) {
    const read = row(splits.train[at]);
    const [problem, [answer]] = [promptText(read.prompt), read.answer!.split(OR)];
    // A bare number would teach it to skip the working.
    const reply = grader === "number" ? read.solution?.replace(/\s*\n\s*/g, " ") : answer;
    if (!reply) continue;
    const isShort = Math.max(problem.length, reply.length) <= LONGEST_TEXT && answer.length <= LONGEST_ANSWER;
    // Such lines would not survive in the text of `lm.examples`.
    const isPlain = !/\n\s*\n|^\s*(think|answer):/im.test(problem) && !answer.includes("\n");
    if (!isShort || !isPlain || standsAlone(read)) continue;
    const turn = seen.get(plain(answer)) ?? 0;
    seen.set(plain(answer), turn + 1);
    found.push({ turn, example: { problem, reasoning: "", answer: reply } });
  }
  let letters = 0;
  return found
    .sort((a, b) => a.turn - b.turn)
    .slice(0, Math.min(MOST_EXAMPLES, Math.ceil(splits.train.length * MOST_SHOWN_SHARE)))
    .map(({ example }) => example)
    .filter(({ problem, answer }) => (letters += problem.length + answer.length) <= MOST_LETTERS);
}
