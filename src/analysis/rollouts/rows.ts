// From the rows of a file, whatever its container, to rollouts.
import { InputError, quote } from "../../schema/errors";
import { fieldOf, requireColumns, type ColumnMap, type Columns, type Row } from "./columns";
import { isMessage, splitTranscript, textOf } from "./text";

export interface Rollout {
  readonly step: number;
  readonly prompt: string;
  readonly reply: string;
  /** NaN where there is none. */
  readonly reward: number;
  /** What tells whether a group ties: the advantage where the total reward was not saved, else the reward. */
  readonly signal: number;
}

/** What was wrong with a row. */
export type Omission = "unreadable" | "replyless" | "stepless" | "rewardless";

/** pandas writes a step as `10.0`. `1.000` could be a thousand. */
const WHOLE = /^\d+([.,]00?)?$/;
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?%?$/i;

/** A number, a truth value, either as text, or a reward for each token, which is summed. NaN otherwise. */
function numberOf(value: unknown): number {
  if (Array.isArray(value)) return value.reduce((sum: number, part) => sum + numberOf(part), 0);
  if (typeof value !== "string") return value === null || typeof value === "object" ? NaN : Number(value);
  const text = value.trim().replace(",", ".").replace("−", "-").replace(/\s+%$/, "%");
  if (/^(true|false)$/i.test(text)) return Number(text.toLowerCase() === "true");
  return DECIMAL.test(text) ? Number.parseFloat(text) / (text.endsWith("%") ? 100 : 1) : NaN;
}

/** Whether this is a value for each of several replies, and not the messages of one. */
function isList(value: unknown): value is unknown[] {
  return Array.isArray(value) && !isMessage(value[0]);
}

/** Reads the rows of one file. A row may hold one reply, a group of them, or as in ms-swift a whole step. */
export class RowReader {
  columns?: Columns;
  /** All that the first row has, of use or not. */
  names?: readonly string[];

  constructor(
    private readonly map: ColumnMap,
    /** For a file without a column of steps. */
    private readonly fileStep: number,
    private readonly add: (rollout: Rollout) => void,
    readonly omit: (why: Omission) => void,
  ) {}

  read(row: Row): void {
    // A reward function gives null for a prompt that is not its own.
    const isNumber = (column: string): boolean =>
      [row[column]].flat().every((value) => value === null || value === "" || !Number.isNaN(numberOf(value)));
    const columns = (this.columns ??= requireColumns(row, this.map, isNumber));
    this.names ??= Object.keys(row);
    const replies = fieldOf(row, columns.reply);
    if (!isList(replies)) return this.readOne(columns, (column) => fieldOf(row, column));
    for (const index of replies.keys()) {
      this.readOne(columns, (column) => {
        const value = fieldOf(row, column);
        return isList(value) && value.length === replies.length ? value[index] : value;
      });
    }
  }

  private readOne(columns: Columns, field: (column: string) => unknown): void {
    const texts = this.textsOf(
      columns.prompt === undefined ? undefined : field(columns.prompt),
      field(columns.reply),
    );
    if (!texts) return this.omit("replyless");
    const step = columns.step === undefined ? this.fileStep : this.stepOf(field(columns.step));
    if (step === undefined) return this.omit("stepless");
    const parts = columns.rewards.map((column) => numberOf(field(column))).filter(Number.isFinite);
    const reward = parts.length > 0 ? parts.reduce((sum, part) => sum + part) : NaN;
    if (columns.rewards.length > 0 && parts.length === 0) this.omit("rewardless");
    const signal = columns.advantage === undefined ? reward : numberOf(field(columns.advantage));
    this.add({ step, prompt: texts[0].trim(), reply: texts[1], reward, signal });
  }

  private textsOf(savedPrompt: unknown, savedReply: unknown): [string, string] | undefined {
    if (savedReply === undefined || savedReply === null) return undefined;
    const [prompt, reply] = [textOf(savedPrompt), textOf(savedReply)];
    if (this.columns?.prompt === undefined) return splitTranscript(savedReply);
    if (prompt.trim() === "") return undefined;
    // Some multi-turn trainers save the whole transcript in both columns, and some repeat the prompt in the reply.
    if (prompt === reply) return splitTranscript(savedReply) ?? [prompt, reply];
    return [prompt, reply.startsWith(prompt) ? reply.slice(prompt.length) : reply];
  }

  private stepOf(value: unknown): number | undefined {
    const text = String(value ?? "").trim();
    if (WHOLE.test(text)) return Number.parseInt(text);
    if (!/\d/.test(text)) return undefined;
    throw new InputError(`It has the step ${quote(text)}; write steps as whole numbers, without separators.`);
  }
}
