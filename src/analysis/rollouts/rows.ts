// From the rows of a file, whatever its container, to rollouts.
import { bare, isFields, NUMERIC, parseStep, parseValue, type Fields, type Mapping } from "../read/cells";
import { Flaws } from "../read/flaws";
import { parseJson } from "../read/json";
import { checkWidth, fieldsOf, type RowSink } from "../read/rows";
import { fieldOf, requireColumns, type Columns } from "./columns";
import { isMessage, replyOf, splitTranscript, textOf } from "./text";

export interface Rollout {
  readonly step: number;
  readonly prompt: string;
  readonly reply: string;
  /** NaN where there is none. */
  readonly reward: number;
  /** What tells whether a group ties: the advantage where the total reward was not saved, else the reward. */
  readonly signal: number;
}

/** Stands for the step in a file without a column of steps. */
export const NO_STEP = -1;
/** ms-swift writes a whole step on one line. */
const LONGEST_LINE = 100e6;

/** A number, a truth value, either as text, or a reward for each token, which is summed. NaN otherwise. */
function numberOf(value: unknown): number {
  if (Array.isArray(value)) return value.reduce((sum: number, part) => sum + numberOf(part), 0);
  if (typeof value !== "string") return typeof value === "object" ? NaN : Number(value);
  const text = value.trim();
  if (/^(true|false)$/i.test(text)) return Number(text.toLowerCase() === "true");
  return NUMERIC.test(text) ? (parseValue(text.replace(",", ".")) ?? NaN) : NaN;
}

/** Whether this is a value for each of several replies, and not the messages of one. */
function isList(value: unknown): value is unknown[] {
  return Array.isArray(value) && !isMessage(value[0]);
}

/** Reads the rows of one file. A row may hold one reply, a group of them, or as in ms-swift a whole step. */
export class RolloutRows extends Flaws implements RowSink {
  readonly longest = LONGEST_LINE;
  columns?: Columns;
  /** All that the header or the first row has, of use or not. */
  names?: readonly string[];
  /** Why no columns have been found. */
  unmatched?: Error;
  private previous = "";

  constructor(
    file: string,
    private readonly map: Mapping,
    private readonly add: (rollout: Rollout) => void,
  ) {
    super(file);
  }

  text(line: string, ended: boolean): void {
    if (line.trim() === "") return;
    const row = parseJson(line.trim());
    if (!isFields(row)) return ended ? this.omit("is not one whole JSON object") : this.noteCut();
    // ms-swift writes its last step's lists again when training ends.
    if (line !== this.previous || !Array.isArray(row.step)) this.fields(row);
    this.previous = line;
  }

  cells(cells: string[]): void {
    const names = this.names!;
    if (names.every((name, at) => name === bare(cells[at]))) return;
    checkWidth(cells, names.length, this.line);
    if (cells.length < names.findLastIndex(Boolean)) this.omit("is cut short");
    else this.fields(fieldsOf(names, cells));
  }

  fields(row: Fields): void {
    this.names ??= Object.keys(row);
    const numbers =
      "input_1" in row ? Object.keys(row).flatMap((name) => /^input_(\d+)$/.exec(name)?.[1] ?? []) : [];
    if (numbers.length === 0) return this.readRow(row);
    for (const n of numbers)
      this.readRow({
        ...row,
        input: row[`input_${n}`],
        output: row[`output_${n}`],
        score: row[`score_${n}`],
      });
  }

  private readRow(row: Fields): void {
    // A reward function gives null for a prompt that is not its own.
    const isNumber = (column: string): boolean =>
      [row[column]].flat().every((value) => value === null || value === "" || !Number.isNaN(numberOf(value)));
    try {
      this.columns ??= requireColumns(row, this.map, isNumber);
    } catch (error) {
      // The first rows may lack a field that the others have.
      this.unmatched ??= error as Error;
      return this.omit("has no prompt or no reply");
    }
    const { columns } = this;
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
    if (!texts) return this.omit("has no prompt or no reply");
    const step =
      columns.step === undefined ? NO_STEP : parseStep(String(field(columns.step)).trim(), this.line);
    if (step === undefined) return this.omit("has no step");
    const parts = columns.rewards.map((column) => numberOf(field(column))).filter(Number.isFinite);
    const reward = parts.length > 0 ? parts.reduce((sum, part) => sum + part) : NaN;
    if (columns.rewards.length > 0 && parts.length === 0)
      this.note(
        "reward",
        (line) => `${line} has a reward that is not a finite number, so it counts only as text.`,
      );
    const signal = columns.advantage === undefined ? reward : numberOf(field(columns.advantage));
    this.add({ step, prompt: texts[0].trim(), reply: texts[1], reward, signal });
  }

  private textsOf(savedPrompt: unknown, savedReply: unknown): [string, string] | undefined {
    if (savedReply === undefined || savedReply === null || savedReply === Infinity) return undefined;
    const [prompt, reply] = [textOf(savedPrompt), replyOf(savedReply)];
    if (this.columns?.prompt === undefined) return splitTranscript(savedReply);
    if (prompt.trim() === "" || savedPrompt === Infinity) return undefined;
    // Some multi-turn trainers save the whole transcript in both columns, and some repeat the prompt in the reply.
    if (prompt === textOf(savedReply)) return splitTranscript(savedReply) ?? [prompt, reply];
    return [prompt, reply.startsWith(prompt) ? reply.slice(prompt.length) : reply];
  }

  private omit(why: string): void {
    this.note(why, (line) => `${line} ${why}, and was left out.`);
  }
}
