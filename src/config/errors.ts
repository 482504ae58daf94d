export { OwnCodeError } from "../../envs/own/guard";

/** A fault in what the user gave us. Its message is one line, and is shown as it is, without a stack. */
export class InputError extends Error {
  override name = "InputError";
}

/** What `make` gives, or else the message of its InputError. */
export function tried<Value>(make: () => Value): { value?: Value; refusal?: string } {
  try {
    return { value: make() };
  } catch (error) {
    if (error instanceof InputError) return { refusal: error.message };
    throw error;
  }
}

/** The weights or a gradient have blown up. Earlier checkpoints are still good. */
export class DivergedError extends Error {
  override name = "DivergedError";
}

/** More of a list or object would not fit a message, and walking all of it could overflow the stack. */
const QUOTED_DEPTH = 3;
const QUOTED_ITEMS = 12;

function spelled(value: unknown, depth = 0): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  if (value === undefined) return "nothing";
  if (typeof value !== "object" || value === null) return String(value);
  if (depth === QUOTED_DEPTH) return "…";
  const entries = Object.entries(value).slice(0, QUOTED_ITEMS);
  const more = Object.keys(value).length > entries.length ? ["…"] : [];
  if (Array.isArray(value)) return `[${[...entries.map(([, item]) => spelled(item, depth + 1)), ...more]}]`;
  return `{${[...entries.map(([key, item]) => `${JSON.stringify(key)}:${spelled(item, depth + 1)}`), ...more]}}`;
}

/** Any value of the user's, made safe to quote in a one-line message. */
export function quote(value: unknown): string {
  // JSON leaves DEL and the C1 controls as they are, and a terminal obeys those too.
  const text = spelled(value).replace(
    /\p{Cc}/gu,
    (c) => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
  return text.length > 60 ? `${text.slice(0, 57)}…` : text;
}
