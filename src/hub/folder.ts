/** The files of a model or an adapter, wherever they lie: on disk, in the browser's storage, or in a file picker. */
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import type { z } from "zod";
import { InputError, quote } from "../config/errors";

export interface StoredFile {
  readonly size: number;
  bytes(from: number, to: number): Promise<Uint8Array>;
}

export interface Folder {
  /** What messages call it. */
  readonly name: string;
  /** By path within it, with "/" between folders. Only these are ever read, whatever path a file may point to. */
  readonly files: ReadonlyMap<string, StoredFile>;
}

/** Tokenizers are the largest settings files, at about 30 MB. */
const LONGEST_TEXT = 200e6;
export const PIECE = 4 * 2 ** 20;

export async function* piecesOf(file: StoredFile): AsyncGenerator<Uint8Array> {
  for (let at = 0; at < file.size; at += PIECE) yield file.bytes(at, Math.min(at + PIECE, file.size));
}

export function sizeInWords(bytes: number): string {
  if (bytes >= 999.5e6) return `${(bytes / 1e9).toFixed(1)} GB`;
  if (bytes >= 999.5e3) return `${Math.round(bytes / 1e6)} MB`;
  return bytes >= 1e3 ? `${Math.round(bytes / 1e3)} kB` : `${bytes} bytes`;
}

export async function readText(folder: Folder, name: string): Promise<string> {
  const file = folder.files.get(name);
  if (!file) throw new InputError(`${folder.name} has no ${name}.`);
  if (file.size > LONGEST_TEXT)
    throw new InputError(`${name} of ${folder.name} is too large, at ${sizeInWords(file.size)}.`);
  return new TextDecoder().decode(await file.bytes(0, file.size));
}

export async function readJson<T>(folder: Folder, name: string, schema: z.ZodType<T>): Promise<T> {
  const text = await readText(folder, name);
  refuseLfsPointer(text, `${name} of ${folder.name}`);
  let value: unknown;
  try {
    // Python writes these three, which JSON does not have.
    value = JSON.parse(text.replace(/(?<=": )(-?Infinity|NaN)(?=,?\r?$)/gm, "null"));
  } catch {
    throw new InputError(`${name} of ${folder.name} is cut off or is not JSON.`);
  }
  return checked(value, schema, `${name} of ${folder.name}`);
}

export function checked<T>(value: unknown, schema: z.ZodType<T>, where: string): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path }] = error.issues;
  const what = path.length
    ? `${path.join(".").replace(/\p{Cc}/gu, " ")} is missing or wrong`
    : "not an object";
  throw new InputError(`${where} cannot be used: ${what}.`);
}

export function refuseLfsPointer(beginning: string, where: string): void {
  if (beginning.startsWith("version https://git-lfs"))
    throw new InputError(`${where} is a Git LFS pointer and not the file itself. Run "git lfs pull" there.`);
}

export function blaming<T>(what: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new InputError(`${what} cannot be used: ${quote((error as Error).message)}`);
  }
}

/** The start of the SHA-256 of bytes, of a text, or of other data as JSON. */
export function shortHash(value: unknown): string {
  const text = (): string => (typeof value === "string" ? value : JSON.stringify(value));
  return bytesToHex(sha256(value instanceof Uint8Array ? value : new TextEncoder().encode(text()))).slice(
    0,
    16,
  );
}
