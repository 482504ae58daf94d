// What can be told of a file before it is read, and how one that is not read is spoken of.
import { InputError } from "../../config/errors";
import { listed } from "../diagnosis/words";

const MAX_FILES = 20_000;

export function checkFileCount(count: number): void {
  if (count > MAX_FILES)
    throw new InputError(
      `There are over ${MAX_FILES.toLocaleString("en")} files, which is the limit. Choose a smaller folder.`,
    );
}

/** Within a folder, these are not looked into. */
export function isHidden(name: string): boolean {
  return name.startsWith(".") || name === "node_modules" || name === "__pycache__";
}

/** Whether a file that begins with this text is one of our run files. */
export function isRunFile(head: string): boolean {
  return /^\s*\{\s*"format"\s*:\s*"collapse-lab-run"/.test(head);
}

/** A file's name, without its folders and its extension. */
export function stemOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1).replace(/(?<=.)\.[a-z]\w{0,6}$/i, "");
}

/** What else lies in a run's folder, and need not be opened. */
const PASSED_OVER: readonly (readonly [RegExp, string])[] = [
  [/\.(safetensors|bin|pt|pth|ckpt|distcp|pkl|npy|npz|gguf|model|arrow)$/i, "weights or saved state"],
  [/\.(py|pyc|sh|sbatch|md|ya?ml|toml|jinja|lock|html?|js|ts|patch)$/i, "code, settings or notes"],
  [/\.(png|jpe?g|gif|svg|pdf|mp4)$/i, "pictures"],
  [/(^|\/)(wandb-summary\.json|(all|train|eval)_results\.json)$/, "a summary without steps"],
  [/(^|\/)[0-9a-f]{32}\/(params|tags)\//, "MLflow's settings"],
  [/\.collapse-lab$/, "what diagnose wrote"],
  [/\.(wandb|db|sqlite)$/i, "a tracker's own store; export its metrics as CSV"],
];

/** Why a file of a folder is not opened, if its name shows that it is no log. */
export function passedOver(path: string): string | undefined {
  const kind = PASSED_OVER.find(([pattern]) => pattern.test(path))?.[1];
  return kind && `By its name, it holds ${kind}.`;
}

/** The user's text, without what would steer a terminal or turn the line around. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, "\uFFFD");
}

export interface Skipped {
  readonly file: string;
  readonly reason: string;
}

/** One sentence for each reason. */
export function describeSkipped(skipped: readonly Skipped[]): string[] {
  const files = new Map<string, string[]>();
  for (const { file, reason } of skipped) {
    if (!files.has(reason)) files.set(reason, []);
    files.get(reason)!.push(JSON.stringify(file));
  }
  return [...files].map(([reason, names]) => {
    const ofEach = reason.replace(/^It /, "Each ").replace(/^By its name, it /, "By its name, each ");
    return `Skipped ${listed(names, 5)}. ${names.length > 1 ? ofEach : reason}`;
  });
}
