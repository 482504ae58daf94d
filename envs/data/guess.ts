/** Which columns and which grader a file seems to want. */
import { isPattern, keyOf, numberIn, OR, plain, type Grader } from "./graders";
import {
  cellIn,
  columnKey,
  cellsOf,
  isChat,
  rowOf,
  type DataFile,
  type Role,
  type Roles,
  type Row,
} from "./rows";

/** The names that each role goes by, best first. A plural counts too. */
const NAMES: Readonly<Record<Role, string>> = {
  prompt:
    "prompt question problem instruction query input message conversation text sentence review word term item",
  answer:
    "answer reward_model.ground_truth ground_truth final_answer correct_answer expected_answer answer_key label target expected expected_output gold category kind class sentiment solution output completion response result type",
  solution:
    "solution worked_solution working reasoning rationale explanation extra_info.answer completion response",
};

const SAMPLED = 2000;
const MOST_GUESSED_CHOICES = 30;
const LONGEST_CHOICE = 40;

const spellings = (role: Role): string[] => NAMES[role].split(" ").flatMap((name) => [name, `${name}s`]);

export function goesBy(role: Role, column: string): boolean {
  return spellings(role).some((name) => columnKey(name.split(".")[0]) === columnKey(column));
}

/** Rows from all over a file, since many are sorted. */
function sampleOf({ rows }: DataFile): number[] {
  const count = Math.min(rows.length, SAMPLED);
  return Array.from({ length: count }, (_, at) => Math.floor((at * rows.length) / count));
}

/** The columns that the user has `chosen` stand. */
export function guessRoles(file: DataFile, chosen: Partial<Record<`data.${Role}`, string>>): Roles {
  const named = {
    prompt: chosen["data.prompt"],
    answer: chosen["data.answer"],
    solution: chosen["data.solution"],
  };
  const first = cellsOf(file, 0);
  const asSpelled = (name: string): string =>
    file.columns.find((each) => columnKey(each) === columnKey(name)) ?? name;
  const find = (role: Role, ...taken: (string | undefined)[]): string =>
    spellings(role)
      .filter((name) => cellIn(first, name) !== undefined)
      .map(asSpelled)
      .find((name) => !taken.some((other) => other && columnKey(other) === columnKey(name))) ?? "";

  let prompt = named.prompt ?? find("prompt", named.answer, named.solution);
  // Alpaca's files have the task in one column, and what it is about in another.
  if (!named.prompt && columnKey(prompt) === "instruction" && cellIn(first, "input") !== undefined)
    prompt += `+${asSpelled("input")}`;
  const asked = cellIn(first, prompt);
  const holdsReply =
    isChat(asked) && /^(assistant|gpt)$/.test(String(asked.at(-1)!.role ?? asked.at(-1)!.from));
  const answer = named.answer ?? (find("answer", prompt) || (holdsReply ? prompt : ""));
  const cell = cellIn(first, answer);
  const reply = String(isChat(cell) ? (cell.at(-1)!.content ?? cell.at(-1)!.value) : cell);
  const key = keyOf(reply);
  const isWorked = key !== reply && /\w/.test(reply.replace(key, "").replace(/boxed|<\/?answer>/g, ""));
  return {
    prompt,
    answer,
    solution: named.solution ?? (find("solution", prompt, answer) || (isWorked ? answer : "")),
  };
}

export function sampledRows(file: DataFile, roles: Roles): Row[] {
  return sampleOf(file).map((index) => rowOf(file, index, roles));
}

/** A few short answers that each come up several times are a choice. */
export function guessGrader(rows: readonly Row[]): Grader {
  const answers = rows.flatMap(({ answer }) => answer ?? []);
  if (answers.length > 0 && answers.every(isPattern)) return "pattern";
  const numbers = answers.filter((answer) => numberIn(answer.split(OR)[0]) !== undefined);
  if (numbers.length > answers.length / 2) return "number";
  const { size } = new Set(answers.map(plain));
  const isFew = size > 1 && size <= Math.min(MOST_GUESSED_CHOICES, answers.length / 2);
  return isFew && answers.every(({ length }) => length <= LONGEST_CHOICE) ? "choice" : "exact";
}
