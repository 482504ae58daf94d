/** A user's file of problems, and what each of its rows asks and expects. */
import type { ChatMessage } from "../contract";
import { shown } from "../own/guard";
import { keyOf, OR, statedIn } from "./graders";

/** The same whatever its format was. It is plain data, so it can be stored and posted to a worker. */
export interface DataFile {
  /** As the user named it. */
  readonly file: string;
  /** The number of rows and a hash of their content, as in `60-1fa9c2d1e07b5a`. */
  readonly digest: string;
  readonly columns: readonly string[];
  /** The cells of each row, as JSON in UTF-8. That takes a fraction of the memory that objects would. */
  readonly rows: readonly Uint8Array[];
  /** Where each row stands in the file, and what such a place is called there. */
  readonly lines: readonly number[];
  readonly unit: "line" | "row";
  /** The columns of a CSV file that hold only numbers, though as text, each with its decimal mark. */
  readonly numeric: Readonly<Record<string, "." | ",">>;
}

export const ROLES = ["prompt", "answer", "solution"] as const;
export type Role = (typeof ROLES)[number];
/** A column's name for each role, or "". A dot leads into a column, and a prompt may be several with + between them. */
export type Roles = Readonly<Record<Role, string>>;

export interface Row {
  /** Such as "line 7 of words.jsonl". */
  readonly place: string;
  readonly line: number;
  readonly prompt: string | readonly ChatMessage[];
  /** As it is graded: 72, where the file has some working and then "#### 72". */
  readonly answer?: string;
  /** A worked reply, which ends in the answer. */
  readonly solution?: string;
  /** All that the file has in this row. */
  readonly columns: Readonly<Record<string, unknown>>;
}

const SPEAKERS: Readonly<Record<string, ChatMessage["role"]>> = {
  system: "system",
  developer: "system",
  user: "user",
  human: "user",
  assistant: "assistant",
  gpt: "assistant",
};

const DECODER = new TextDecoder();

/** Without letter case, or what stands between its words. */
export const columnKey = (name: string): string => name.toLowerCase().replace(/[\s_-]+/g, "");

/** A number without marks between its thousands, and with a point before its decimals. */
export function withPoint(number: string, decimalMark: "." | ","): string {
  const thousands = decimalMark === "," ? /[.'\s](?=\d{3}\b)/g : /[,'\s]/g;
  return number.trim().replace(thousands, "").replace(",", ".");
}

/** A row as it was written, apart from the marks in its numbers. */
export function cellsOf({ columns, rows, numeric }: DataFile, index: number): Row["columns"] {
  const cells: (string | null)[] = JSON.parse(DECODER.decode(rows[index]));
  const named: Record<string, unknown> = {};
  for (const [at, name] of columns.entries())
    named[name] =
      cells[at] && Object.hasOwn(numeric, name) ? withPoint(cells[at], numeric[name]) : (cells[at] ?? null);
  return named;
}

/** Reward functions expect a column of numbers to hold numbers, as Hugging Face's `datasets` gives them. */
function withNumbers(cells: Row["columns"], { numeric }: DataFile): Row["columns"] {
  const typed = { ...cells };
  for (const name in numeric) typed[name] = cells[name] ? Number(cells[name]) : null;
  return typed;
}

function fieldIn(fields: unknown, name: string): unknown {
  if (typeof fields !== "object" || fields === null) return undefined;
  const key = Object.hasOwn(fields, name)
    ? name
    : Object.keys(fields).find((each) => columnKey(each) === columnKey(name));
  return key === undefined ? undefined : (fields as Row["columns"])[key];
}

/** Undefined if there is no such column. */
export function cellIn(columns: Row["columns"], name: string): unknown {
  const whole = fieldIn(columns, name);
  return whole === undefined ? name.split(".").reduce(fieldIn, columns) : whole;
}

/** The columns that a role's name stands for. */
export function partsOf(columns: Row["columns"], name: string): string[] {
  return cellIn(columns, name) === undefined ? name.split("+") : [name];
}

/** Of several texts, any one is right. */
function textOf(cell: unknown): string {
  if (typeof cell !== "object" || cell === null)
    return String(cell ?? "")
      .trim()
      .normalize();
  if (Array.isArray(cell) && (cell.length < 2 || cell.every((each) => typeof each === "string")))
    return cell.map(textOf).join(OR);
  return JSON.stringify(cell);
}

export function isChat(cell: unknown): cell is Row["columns"][] {
  return Array.isArray(cell) && (fieldIn(cell[0], "role") ?? fieldIn(cell[0], "from")) !== undefined;
}

function messageOf(saved: Row["columns"] | null): ChatMessage {
  const { role, from, content, value } = saved ?? {};
  const speaker = String(role ?? from).toLowerCase();
  if (!Object.hasOwn(SPEAKERS, speaker))
    throw new Error(`has a message from ${shown(role ?? from)}; only system, user and assistant can be read`);
  const parts = [content ?? value ?? ""].flat().map((part) => fieldIn(part, "text") ?? part);
  if (parts.some((part) => typeof part === "object")) throw new Error("has a message that is not text");
  return { role: SPEAKERS[speaker], content: textOf(parts.join("")) };
}

/** A conversation that is the prompt and the answer at once ends with its answer. */
function promptIn(columns: Row["columns"], roles: Roles): Row["prompt"] {
  const cells = partsOf(columns, roles.prompt).map((name) => cellIn(columns, name));
  if (!isChat(cells[0])) {
    // A list of options follows its question, one to a line.
    const text = cells.flat().map(textOf).filter(Boolean).join("\n");
    if (text) return text;
  } else {
    const messages = cells[0].map(messageOf);
    if (roles.answer === roles.prompt && messages.at(-1)!.role === "assistant") messages.pop();
    if (messages.at(-1)?.role !== "user")
      throw new Error("has a chat that does not end with the user's message");
    if (messages.at(-1)!.content) return messages;
  }
  throw new Error(`has no prompt in the column ${shown(roles.prompt)}`);
}

function replyIn(columns: Row["columns"], name: string): string {
  const cell = name && cellIn(columns, name);
  if (cell?.constructor === Object)
    throw new Error(
      `has an answer that is not text; name a field of it, as in ${name}.${Object.keys(cell)[0]}`,
    );
  if (!isChat(cell)) return textOf(cell);
  const { role, content } = messageOf(cell.at(-1)!);
  return role === "assistant" ? content : "";
}

/** Throws an error that names the row, if it cannot be asked. */
export function rowOf(file: DataFile, index: number, roles: Roles): Row {
  const [line, columns] = [file.lines[index], cellsOf(file, index)];
  const place = `${file.unit} ${line} of ${file.file}`;
  try {
    const answer = keyOf(replyIn(columns, roles.answer)) || undefined;
    const working = replyIn(columns, roles.solution) || undefined;
    const isOpen = working && answer && working !== answer && statedIn(working) === undefined;
    const solution = isOpen ? `${working}\nAnswer: ${answer.split(OR)[0]}` : working;
    const prompt = promptIn(columns, roles);
    return { place, line, prompt, answer, solution, columns: withNumbers(columns, file) };
  } catch (error) {
    throw faultAt(place, (error as Error).message);
  }
}

export function faultAt(place: string, fault: string): Error {
  return new Error(`${place[0].toUpperCase()}${place.slice(1)} ${fault}.`);
}

/** A prompt as one text. A lone message of the user's needs no heading. */
export function promptText(prompt: Row["prompt"]): string {
  if (typeof prompt === "string") return prompt;
  const said = prompt.filter(({ role }) => role !== "system");
  return said.map(({ role, content }) => (said.length > 1 ? `${role}: ${content}` : content)).join("\n");
}
