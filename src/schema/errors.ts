export { OwnCodeError } from "../../envs/own/guard";

/** A fault in what the user gave us. Its message is one line, and is shown as it is, without a stack. */
export class InputError extends Error {
  override name = "InputError";
}

/** The weights or a gradient have blown up. Earlier checkpoints are still good. */
export class DivergedError extends Error {
  override name = "DivergedError";
}

/** The user's own text, made safe to quote in a one-line message. */
export function quote(value: unknown): string {
  const text = typeof value === "number" ? String(value) : (JSON.stringify(value) ?? "nothing");
  return text.length > 60 ? `${text.slice(0, 57)}…` : text;
}
