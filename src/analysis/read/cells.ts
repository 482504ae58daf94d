// What a cell or a field says, however it was typed or saved.
import { InputError, quote } from "../../config/errors";

export type Fields = Readonly<Record<string, unknown>>;

/** The user's own choice of a column for some of our keys, and for the roles in rollouts. */
export type Mapping = Readonly<Record<string, string>>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A column's name, whatever its letter case, its padding, or what stands between its words. */
export function normalName(name: string): string {
  return name
    .trim()
    .toLowerCase()
    .replace(/\s*\/\s*/g, "/")
    .replace(/[\s-]+/g, "_");
}

export function sameColumn(one: string, other: string): boolean {
  return normalName(one) === normalName(other);
}

/** Without padding, and without the quotes that padding hides from the parser. */
export function bare(cell = ""): string {
  const text = cell.trim();
  return text[0] === '"' && text.endsWith('"') ? text.slice(1, -1).trim() : text;
}

/** A copy. A piece of a string keeps the whole of it in memory, and so a few names could keep the file. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}

/** Such as `np.float64(0.625)` or `tensor(0.625, device='cuda:0')`. */
const WRAPPED = /^[a-z][\w.]*\(([^,()]+)[^()]*\)/i;
const NOT_FINITE = /^[-+]?(nan|inf|infinity)$/i;
const NO_NUMBER = /^(none|null|no log|#?n\/?a|[-–—])$/i;
export const NUMERIC = /^[-+−]?[\d.,]*\d[\d.,]*(e[-+]?\d+)? ?%?$/i;

/** NaN for a word that says that there is no number, Infinity for "nan" and "inf", and undefined for other text. */
export function parseValue(text: string): number | undefined {
  if (text === "") return NaN;
  const plain = Number(text);
  if (!Number.isNaN(plain)) return plain;
  if (NO_NUMBER.test(text)) return NaN;
  const inner = WRAPPED.exec(text)?.[1] ?? text.split(/\s+(?![\d%])/, 1)[0];
  if (NO_NUMBER.test(inner)) return NaN;
  if (NOT_FINITE.test(inner)) return Infinity;
  const value = Number(inner.replace("−", "-").replace(/\s*%$/, "e-2"));
  return Number.isNaN(value) ? undefined : value;
}

/** Whether a value shows where it ends, and so cannot have been cut short. */
export function isClosed(text: string): boolean {
  return [WRAPPED, NO_NUMBER, NOT_FINITE].some((form) => form.test(text));
}

/** Undefined for text that is no number. pandas writes a step as `10.0`, but `1.000` could be a thousand. */
export function parseStep(text: string, line: number): number | undefined {
  if (/^\d+([.,]00?)?$/.test(text)) return Number.parseInt(text);
  if (!NUMERIC.test(text)) return undefined;
  throw new InputError(
    `Line ${line} has the step ${quote(text)}; write steps as whole numbers, without separators.`,
  );
}
