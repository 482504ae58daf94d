// What can be told of a file before it is read.
import { InputError } from "../../schema/errors";

const MAX_LOG_BYTES = 1e9;

export function checkLogSize(bytes: number): void {
  if (bytes > MAX_LOG_BYTES)
    throw new InputError("It is over the limit of 1 GB. Keep only its lines of metrics, as grep step does.");
}

/** Whether a file that begins with this text is one of our run files. */
export function isRunFile(head: string): boolean {
  return /^\s*\{\s*"format"\s*:\s*"collapse-lab-run"/.test(head);
}

/** The one line that says why a file gave no result. */
export function refusal(fileName: string, cause: string): string {
  return `${JSON.stringify(fileName)} cannot be diagnosed. ${cause}`;
}
